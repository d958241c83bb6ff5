package admin

import (
	"net/http"
	"testing"

	"github.com/baram-dev/baram/e2e/harness"
)

func TestLoggingOutEndsOneSessionForGood(t *testing.T) {
	harness.Each(t, harness.Options{}, func(t *testing.T, s *harness.Server) {
		logIn := func() string {
			credentials := map[string]string{"username": "admin", "password": harness.Password}
			return s.Must(http.MethodPost, "/auth/token", credentials).String("access_token")
		}
		expect := func(want int, method, path, token string) {
			t.Helper()
			if got := s.Do(method, path, nil, "Authorization", "Bearer "+token); got.Status != want {
				t.Fatalf("%s %s: got %d, want %d: %s", method, path, got.Status, want, got.Body)
			}
		}
		ended, other := logIn(), logIn()
		expect(http.StatusNoContent, http.MethodPost, "/auth/logout", ended)
		s.Stop()
		s.Start()
		expect(http.StatusUnauthorized, http.MethodGet, "/dags", ended)
		// The last character of a signature has two bits that decoding drops, so this one has the same value.
		respelt := ended[:len(ended)-1] + string(ended[len(ended)-1]+1)
		expect(http.StatusUnauthorized, http.MethodGet, "/dags", respelt)
		expect(http.StatusOK, http.MethodGet, "/dags", other)

		token := s.Must(http.MethodPost, "/tokens", `{"name": "CI", "role": "Viewer"}`).String("token")
		expect(http.StatusBadRequest, http.MethodPost, "/auth/logout", token)
		expect(http.StatusOK, http.MethodGet, "/dags", token)
	})
}
