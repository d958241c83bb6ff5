//go:build providers

package python_test

import (
	"cmp"
	"net/http"
	"net/http/httptest"
	"os"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/baram-dev/baram/internal/dag"
	"github.com/baram-dev/baram/testkit/testdb"
)

const (
	warehouseURI = "postgres://etl:kept-far-away@db.example.com:5432/sales"
	vaultToken   = "token-of-the-test"
)

func TestProvidersAirflowAndASecretsBackendWrittenForIt(t *testing.T) { testBackendOnAirflow3(t) }

func TestProvidersSecretsBackendsOfAWS(t *testing.T) {
	t.Setenv("AWS_EC2_METADATA_DISABLED", "true")
	endpoint := "http://" + startMoto(t)
	call := func(service, target, body string) {
		post(t, endpoint, body, "X-Amz-Target", target, "Content-Type", "application/x-amz-json-1.1",
			"Authorization", "AWS4-HMAC-SHA256 Credential=test-key/20240310/us-east-1/"+service+"/aws4_request")
	}
	for name, value := range map[string]string{"variables/stage": "prod", "connections/warehouse": warehouseURI} {
		call("secretsmanager", "secretsmanager.CreateSecret", `{"Name": "airflow/`+name+`", "SecretString": "`+value+`"}`)
		call("ssm", "AmazonSSM.PutParameter", `{"Name": "/airflow/`+name+`", "Type": "SecureString", "Value": "`+value+`"}`)
	}
	arguments := map[string]any{
		"endpoint_url": endpoint, "region_name": "us-east-1", "aws_access_key_id": "test-key", "aws_secret_access_key": "test-secret",
	}
	const module = "airflow.providers.amazon.aws.secrets."
	for _, class := range []string{"secrets_manager.SecretsManagerBackend", "systems_manager.SystemsManagerParameterStoreBackend"} {
		t.Run(class, func(t *testing.T) { servesEveryKindOfTask(t, newBackendBench(t, module+class, arguments)) })
	}

	// moto cannot be made to answer like this, which the provider's class takes for a missing secret.
	failing := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		http.Error(w, `{"__type": "DecryptionFailure", "Message": "the key is disabled"}`, http.StatusBadRequest)
	}))
	defer failing.Close()
	arguments["endpoint_url"] = failing.URL
	b := newBackendBench(t, module+"secrets_manager.SecretsManagerBackend", arguments)
	b.Variables["stage"] = "database"
	b.Run(b.Task(echoing("{{ var.value.stage }}"))).Fails(t, "DecryptionFailure: the key is disabled")
}

func TestProvidersSecretsBackendOfVault(t *testing.T) {
	const class = "airflow.providers.hashicorp.secrets.vault.VaultBackend"
	address := "127.0.0.1:" + strconv.Itoa(testdb.FreePort(t))
	vault := testdb.Need(t, cmp.Or(os.Getenv("BARAM_TEST_VAULT"), "vault"))
	settings := writeFile(t, t.TempDir(), "vault.hcl", "disable_clustering = true\n") // That would take a second port.
	serve(t, address, vault, "server", "-config="+settings,
		"-dev", "-dev-no-store-token", "-dev-root-token-id="+vaultToken, "-dev-listen-address="+address)
	secrets := "http://" + address + "/v1/secret/data/"
	post(t, secrets+"variables/stage", `{"data": {"value": "prod"}}`, "X-Vault-Token", vaultToken)
	post(t, secrets+"connections/warehouse", `{"data": {"conn_uri": "`+warehouseURI+`"}}`, "X-Vault-Token", vaultToken)
	arguments := map[string]any{"url": "http://" + address, "token": vaultToken, "mount_point": "secret"}
	servesEveryKindOfTask(t, newBackendBench(t, class, arguments))

	arguments["token"] = "a-token-that-has-expired"
	b := newBackendBench(t, class, arguments)
	b.Variables["stage"] = "database"
	b.Run(b.Task(echoing("{{ var.value.stage }}"))).Fails(t, `VaultBackend failed to give the variable "stage"`)
}

func servesEveryKindOfTask(t *testing.T, b *bench) {
	b.parser.Timeout = 10 * time.Minute // The first import of a package compiles it.
	b.Variables["stage"], b.Variables["stored"] = "database", "database"
	const want = `"prod database db.example.com"`
	b.Run(b.Task(echoing("{{ var.value.stage }} {{ var.value.stored }} {{ conn.warehouse.host }}"))).Succeeds(t, want)

	const body = `
@task
def read():
    warehouse = BaseHook.get_connection("warehouse")
    print("password:", warehouse.password)
    return " ".join([Variable.get("stage"), Variable.get("stored"), warehouse.host])
read()`
	t.Setenv("AIRFLOW__CORE__DAGBAG_IMPORT_TIMEOUT", "600")
	for airflow, source := range map[int]string{
		2: inDAG("from airflow.hooks.base import BaseHook" + body),
		3: "from airflow.sdk import DAG, BaseHook, Variable, task\nwith DAG('test'):" + strings.ReplaceAll(body, "\n", "\n    "),
	} {
		b.airflow = airflow
		clear(b.Uploads)
		report := b.Run(b.Assign(string(dag.Encode(b.dag(source))), "read"))
		report.Succeeds(t, want)
		holds(t, report.Log, "password: ***")
	}
}

// post repeats its request until that is accepted, since a server may listen before it is ready. headers are names and values.
func post(t *testing.T, url, body string, headers ...string) {
	t.Helper()
	var outcome any
	for deadline := time.Now().Add(2 * time.Minute); time.Now().Before(deadline); time.Sleep(50 * time.Millisecond) {
		request, err := http.NewRequestWithContext(t.Context(), http.MethodPost, url, strings.NewReader(body))
		if err != nil {
			t.Fatal(err)
		}
		for i := 0; i < len(headers); i += 2 {
			request.Header.Set(headers[i], headers[i+1])
		}
		response, err := http.DefaultClient.Do(request)
		if err != nil {
			outcome = err
			continue
		}
		_ = response.Body.Close()
		if response.StatusCode == http.StatusOK {
			return
		}
		outcome = response.Status
	}
	t.Fatalf("POST %s: %v", url, outcome)
}
