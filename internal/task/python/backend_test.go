package python_test

import (
	"encoding/json"
	"os"
	"path/filepath"
	"testing"

	"github.com/baram-dev/baram/internal/task/python"
)

// newBackendBench is a bench whose machine has a secrets backend.
func newBackendBench(t *testing.T, class string, arguments map[string]any, change ...func(*python.Options)) *bench {
	t.Helper()
	encoded, err := json.Marshal(arguments)
	if err != nil {
		t.Fatal(err)
	}
	t.Setenv("AIRFLOW__SECRETS__BACKEND", class)
	t.Setenv("AIRFLOW__SECRETS__BACKEND_KWARGS", string(encoded))
	t.Setenv("AIRFLOW__SECRETS__LOOKUP_TIMEOUT", "600")
	b := newBench(t, change...)
	b.Runner.Python, b.parser.Secrets = b.runtime, b.runtime.Search(b.Backend)
	return b
}

func writeFile(t *testing.T, folder, name, content string) string {
	t.Helper()
	path := filepath.Join(folder, name)
	if err := os.WriteFile(path, []byte(content), 0o600); err != nil {
		t.Fatal(err)
	}
	return path
}

func echoing(template string) string { return `operator: bash, bash_command: "echo ` + template + `"` }

func TestTheBackendOfLocalFiles(t *testing.T) {
	folder := t.TempDir()
	b := newBackendBench(t, "airflow.secrets.local_filesystem.LocalFilesystemBackend", map[string]any{
		"variables_file_path":   writeFile(t, folder, "v.json", `{"count": 3, "empty": "", "login": {"password": "in-an-object"}}`),
		"connections_file_path": writeFile(t, folder, "c.env", "crm=https://ana:secret@crm.example.com:8443"),
	})
	b.Variables["empty"] = "database"
	assign := b.tasks(`
@task
def read():
    print("login:", Variable.get("login"))
    return [Variable.get("count") + 1, Variable.get("empty"), list(Variable.get("login"))]
read()
task(task_id="update")(lambda: Variable.update("count", 4))()`)
	report := b.Run(assign("read"))
	report.Succeeds(t, `[4,"",["password"]]`)
	holds(t, report.Log, "login: {'password': '***'}")
	b.Run(assign("update")).Fails(t, "AttributeError: Variable count does not exist in the Database")

	b.Run(b.Task(echoing("{{ var.value.count }}{{ var.value.empty }} {{ conn.crm.port }}"))).Succeeds(t, `"3 8443"`)
	b.Run(b.Task(echoing("{{ var.value.login }}"))).Fails(t, "it is neither text nor a number")

	writeFile(t, folder, "v.json", `{"count": `)
	b.Run(assign("read")).Fails(t, `LocalFilesystemBackend failed to give the variable "login": AirflowException: cannot read`)
}
