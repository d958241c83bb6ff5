// Package clients tests each client as its users get it, and other people's tools, against a real server. The tests
// themselves are written in each language. `make tools` installs what they need.
package clients

import (
	"os"
	"os/exec"
	"path/filepath"
	"testing"

	"github.com/baram-dev/baram/cmd/baram/config"
	"github.com/baram-dev/baram/e2e/harness"
	"github.com/baram-dev/baram/testkit/testdb"
)

// project is a folder outside the checkout, with the DAGs of testdata and a server of its own.
type project struct {
	t   *testing.T
	dir string
	env []string
}

func newProject(t *testing.T, options harness.Options) *project {
	t.Parallel()
	server := harness.Start(t, options)
	_, token, err := config.FindLocal(server.DataDir)
	if err != nil {
		t.Fatal(err)
	}
	p := &project{t, t.TempDir(), []string{"BARAM_SERVER=" + server.URL, "BARAM_PASSWORD=" + harness.Password, "BARAM_TOKEN=" + token}}
	p.copy("testdata/greet.yaml", "testdata/held.yaml")
	return p
}

func (p *project) copy(paths ...string) {
	p.t.Helper()
	for _, path := range paths {
		p.run("cp", harness.Root("clients", path), ".")
	}
}

func (p *project) run(program string, args ...string) {
	p.t.Helper()
	cmd := exec.CommandContext(p.t.Context(), program, args...)
	cmd.Dir, cmd.Env = p.dir, append(os.Environ(), p.env...)
	if output, err := cmd.CombinedOutput(); err != nil {
		p.t.Fatalf("%s: %v\n%s", cmd, err, output)
	}
}

func (p *project) only(pattern string) string {
	p.t.Helper()
	found, _ := filepath.Glob(filepath.Join(p.dir, pattern))
	if len(found) != 1 {
		p.t.Fatalf("%s matches %v", pattern, found)
	}
	return found[0]
}

func python(t *testing.T) string { return testdb.Need(t, harness.Root(".tools/clients/bin/python")) }

func TestGo(t *testing.T) {
	p := newProject(t, harness.Options{})
	p.copy("testdata/go/client_test.go", "../go.sum")
	p.run("go", "mod", "init", "example.com/pipeline")
	p.run("go", "mod", "edit", "-require=github.com/baram-dev/baram@v0.0.0", "-replace=github.com/baram-dev/baram="+harness.Root())
	p.run("go", "test", "-mod=mod", "-timeout=2m", ".")
}

func TestTypeScript(t *testing.T) {
	modules := harness.Root("clients/typescript/node_modules")
	tsc := testdb.Need(t, filepath.Join(modules, ".bin/tsc"))
	p := newProject(t, harness.Options{})
	p.copy("typescript/test/client.test.ts")
	p.run("npm", "pack", harness.Root("clients/typescript"))
	p.run("npm", "init", "--yes", "--init-type=module")
	p.run("npm", "install", "--prefer-offline", "--no-audit", p.only("*.tgz"))
	p.run(tsc, "--strict", "--skipLibCheck", "--target", "es2022", "--module", "nodenext",
		"--typeRoots", filepath.Join(modules, "@types"), "--types", "node", "client.test.ts")
	p.run("node", "--test", "--test-timeout=120000", "client.test.js")
}

func TestPython(t *testing.T) {
	python := python(t)
	p := newProject(t, harness.Options{})
	p.copy("python/tests/test_client.py")
	p.run(python, "-m", "build", "--no-isolation", "--outdir", ".", harness.Root("clients/python"))
	p.run(python, "-m", "pip", "install", "--no-deps", "--target", "site", p.only("*.whl"))
	p.only("site/baram_client/py.typed")
	p.env = append(p.env, "PYTHONPATH=site")
	p.run(python, "-m", "pytest", "-q", "test_client.py")
}

// withABrokenFile gives a server an import error.
func withABrokenFile(t *testing.T) harness.Options {
	folder := t.TempDir()
	if err := os.WriteFile(filepath.Join(folder, "broken.yaml"), []byte("dag_id: broken\ntasks: 1"), 0o600); err != nil {
		t.Fatal(err)
	}
	return harness.Options{Flags: []string{"--dags-folder", folder}}
}

func TestAirflowsClient(t *testing.T) {
	python := python(t)
	p := newProject(t, withABrokenFile(t))
	p.run(python, "-m", "pytest", "-q", "--tb=short", harness.Root("clients/compat/test_airflow_client.py"))
}

func TestSchemathesis(t *testing.T) {
	t.Parallel()
	python := python(t)
	for _, version := range []string{"v1", "v2"} {
		t.Run(version, func(t *testing.T) {
			p := newProject(t, harness.Options{})
			p.env = append(p.env, "PYTHONHASHSEED=0", "FUZZ_API="+version)
			p.run(python, "-m", "pytest", "-q", "--tb=short", harness.Root("clients/compat/test_schemathesis.py"))
		})
	}
}
