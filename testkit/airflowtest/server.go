package airflowtest

import (
	"crypto/rand"
	"fmt"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"syscall"
	"testing"
	"time"

	"github.com/baram-dev/baram/testkit/testdb"
)

// Password is that of the user admin.
const Password = "a-password-for-tests"

const startPatience = 5 * time.Minute

// Server is a real Airflow 3 on loopback: its API server, and a scheduler with LocalExecutor.
type Server struct {
	URL string

	t    testing.TB
	bin  string
	home string
	env  []string
}

// Serve starts the Airflow of an interpreter, on SQLite unless a setting says otherwise, and stops it with the test. It parses
// the folder's files once, so that no DAG processor competes with the tasks. A setting is written as CORE__PARALLELISM=32.
func Serve(t testing.TB, interpreter, dagsFolder string, settings ...string) *Server {
	t.Helper()
	port := testdb.FreePort(t)
	s := &Server{URL: fmt.Sprint("http://127.0.0.1:", port), t: t, bin: filepath.Dir(interpreter), home: t.TempDir()}
	passwords := filepath.Join(s.home, "passwords.json")
	if err := os.WriteFile(passwords, fmt.Appendf(nil, `{"admin": %q}`, Password), 0o600); err != nil {
		t.Fatal(err)
	}
	defaults := []string{
		"CORE__DAGS_FOLDER=" + dagsFolder, "CORE__LOAD_EXAMPLES=false", "CORE__DAGBAG_IMPORT_TIMEOUT=300", "CORE__PARALLELISM=2",
		"CORE__SIMPLE_AUTH_MANAGER_USERS=admin:admin", "CORE__SIMPLE_AUTH_MANAGER_PASSWORDS_FILE=" + passwords,
		"API__HOST=127.0.0.1", fmt.Sprint("API__PORT=", port), "API__BASE_URL=" + s.URL,
		"API_AUTH__JWT_SECRET=" + rand.Text() + rand.Text() + rand.Text(), "WORKERS__EXECUTION_API_TIMEOUT=120",
	}
	s.env = []string{"PATH=" + s.bin + ":" + os.Getenv("PATH"), "HOME=" + s.home, "AIRFLOW_HOME=" + s.home}
	for _, setting := range append(defaults, settings...) {
		s.env = append(s.env, "AIRFLOW__"+setting)
	}

	s.Run("db", "migrate")
	s.Run("dags", "reserialize")
	s.start("api-server")
	s.start("scheduler", "--skip-serve-logs")
	s.awaitAPI()
	return s
}

// Run runs one of Airflow's commands to its end, and returns what it has printed.
func (s *Server) Run(args ...string) string {
	s.t.Helper()
	output, err := s.command(args).CombinedOutput()
	if err != nil {
		s.t.Fatalf("airflow %v: %v\n%s", args, err, output)
	}
	return string(output)
}

func (s *Server) command(args []string) *exec.Cmd {
	cmd := exec.Command(filepath.Join(s.bin, "airflow"), args...)
	cmd.Env = s.env
	return cmd
}

func (s *Server) start(args ...string) {
	s.t.Helper()
	log, err := os.Create(filepath.Join(s.home, args[0]+".log"))
	if err != nil {
		s.t.Fatal(err)
	}
	defer log.Close()
	cmd := s.command(args)
	cmd.Stdout, cmd.Stderr, cmd.SysProcAttr = log, log, &syscall.SysProcAttr{Setpgid: true}
	if err := cmd.Start(); err != nil {
		s.t.Fatal(err)
	}
	s.t.Cleanup(func() {
		_ = syscall.Kill(-cmd.Process.Pid, syscall.SIGKILL)
		_ = cmd.Wait()
	})
}

func (s *Server) awaitAPI() {
	s.t.Helper()
	for deadline := time.Now().Add(startPatience); time.Now().Before(deadline); time.Sleep(200 * time.Millisecond) {
		if answer, err := http.Get(s.URL + "/api/v2/version"); err == nil {
			_ = answer.Body.Close()
			return
		}
	}
	log, _ := os.ReadFile(filepath.Join(s.home, "api-server.log"))
	s.t.Fatalf("Airflow's API server does not answer:\n%s", log)
}
