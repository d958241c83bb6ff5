package kube

import (
	"encoding/base64"
	"encoding/pem"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"
)

func idToken(expiry time.Time) string {
	return "e30." + base64.RawURLEncoding.EncodeToString(fmt.Appendf(nil, `{"exp": %d}`, expiry.Unix())) + ".signature"
}

const oidcConfig = `
current-context: main
contexts: [{name: main, context: {cluster: main, user: main, namespace: tasks}}]
clusters: [{name: main, cluster: {server: %[1]q, certificate-authority-data: %[2]s}}]
users:
- name: main
  user:
    auth-provider:
      name: oidc
      config: {idp-issuer-url: %[1]q, idp-certificate-authority-data: %[2]s, client-id: %[3]s, id-token: %[4]s, refresh-token: again}
`

func TestAnExpiredOIDCTokenIsRefreshed(t *testing.T) {
	fresh := idToken(time.Now().Add(time.Hour))
	// One server stands for both the cluster and the issuer.
	server := httptest.NewTLSServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Content-Type", "application/json")
		switch {
		case r.URL.Path == "/.well-known/openid-configuration":
			fmt.Fprintf(w, `{"token_endpoint": "https://%s/token"}`, r.Host)
		case r.URL.Path == "/token" && r.FormValue("refresh_token") == "again":
			fmt.Fprintf(w, `{"access_token": "unused", "id_token": %q}`, fresh)
		case r.Header.Get("Authorization") == "Bearer "+fresh:
			fmt.Fprint(w, `{"items": [{"metadata": {"name": "one"}}]}`)
		default:
			w.WriteHeader(http.StatusUnauthorized)
		}
	}))
	defer server.Close()
	authority := base64.StdEncoding.EncodeToString(pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: server.Certificate().Raw}))
	config := func(clientID string) string {
		return fmt.Sprintf(oidcConfig, server.URL, authority, clientID, idToken(time.Now().Add(-time.Hour)))
	}
	file := filepath.Join(t.TempDir(), "config")
	if err := os.WriteFile(file, []byte(config("file")), 0o600); err != nil {
		t.Fatal(err)
	}
	for _, cluster := range []Cluster{{Config: config("text")}, {File: file}} {
		client, err := Connect(cluster)
		if err != nil {
			t.Fatal(err)
		}
		pods, err := client.Pods(t.Context(), "")
		if err != nil || len(pods) != 1 {
			t.Errorf("got %v, %v", pods, err)
		}
	}
	saved, err := os.ReadFile(file)
	if err != nil || !strings.Contains(string(saved), fresh) {
		t.Errorf("the file does not have the new token: %v", err)
	}
}
