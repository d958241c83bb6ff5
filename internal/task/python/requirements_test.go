package python_test

import (
	"crypto/sha256"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/baram-dev/baram/internal/task/python"
)

func TestRequirementsWithHashes(t *testing.T) {
	t.Parallel()
	b := newBench(t, ownFolder(t))
	name, content := wheel(t, "1.0")
	b.Uploads["wheels/"+name] = content
	b.Uploads["requirements.txt"] = "-rlists/all.txt\t# made by pip-compile"
	b.Uploads["lists/all.txt"] = fmt.Sprintf(
		"--find-links ../wheels\ntally==1.0\\\n    --hash=sha256:%x\n    # via us\n", sha256.Sum256([]byte(content)))
	b.Run(b.tasks(tallyTasks)("python")).Succeeds(t, `"1.0"`)
	holds(t, b.Uploads[python.LockFile], "\ntally==1.0\n", "\npendulum==")
}

// backend builds a wheel of the one module in its folder, and needs no other package to do so.
const backend = `
import glob, zipfile
def build_wheel(folder, *_, **__):
    name = glob.glob("lib_*.py")[0].removesuffix(".py")
    wheel, info = f"{name}-1.0-py3-none-any.whl", f"{name}-1.0.dist-info"
    with zipfile.ZipFile(f"{folder}/{wheel}", "w") as archive:
        archive.write(f"{name}.py")
        archive.writestr(f"{info}/METADATA", f"Metadata-Version: 2.1\nName: {name}\nVersion: 1.0\n" + open("needs").read())
        archive.writestr(f"{info}/WHEEL", "Wheel-Version: 1.0\nRoot-Is-Purelib: true\nTag: py3-none-any\n")
        archive.writestr(f"{info}/RECORD", "")
    return wheel`

// commit makes or changes the repository of a package, and returns the commit's id.
func commit(t *testing.T, dir, module, text, metadata string) string {
	t.Helper()
	for name, content := range map[string]string{
		"pyproject.toml": "[build-system]\nrequires = []\nbuild-backend = 'backend'\nbackend-path = ['.']\n",
		"backend.py":     backend, "needs": metadata, module + ".py": "TEXT = " + quoted(text),
	} {
		if err := os.WriteFile(filepath.Join(dir, name), []byte(content), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	git := exec.Command("sh", "-c",
		"git init -qb main && git add . && git -c user.name=a -c user.email=a@example.com commit -qm change && git rev-parse HEAD")
	git.Dir = dir
	id, err := git.Output()
	if err != nil {
		t.Fatal(err)
	}
	return strings.TrimSpace(string(id))
}

func TestABranchIsLockedToItsCommit(t *testing.T) {
	t.Parallel()
	outer, inner := t.TempDir(), t.TempDir()
	needsInner := "Requires-Dist: lib_inner @ git+file://localhost" + inner + "@main\n"
	outerID, innerID := commit(t, outer, "lib_outer", "old", needsInner), commit(t, inner, "lib_inner", "old", "")
	const body = `
import lib_outer, lib_inner
PythonOperator(task_id="task", python_callable=lambda: [lib_outer.TEXT, lib_inner.TEXT])`
	server := newBench(t, ownFolder(t))
	server.Uploads["requirements.txt"] = "lib_outer @ git+file://localhost" + outer + "@main"
	server.tasks(body)
	holds(t, server.Uploads[python.LockFile], outerID, innerID)

	commit(t, outer, "lib_outer", "new", needsInner)
	commit(t, inner, "lib_inner", "new", "")
	worker := newBench(t, ownFolder(t))
	worker.Uploads = server.Uploads
	worker.Run(worker.tasks(body)("task")).Succeeds(t, `["old","old"]`)
}

func TestAVirtualenvOperatorsOptions(t *testing.T) {
	t.Parallel()
	b := newBench(t, ownFolder(t))
	name, content := wheel(t, "5.0")
	b.Uploads["wheels/"+name] = content
	assign := b.tasks(`
links = ["--find-links", os.path.dirname(__file__) + "/wheels"]
@task.virtualenv(requirements=["tally"], pip_install_options=links, index_urls=[], system_site_packages=False, string_args=[" a "])
def alone():
    import importlib.util, tally
    return [tally.VERSION, bool(importlib.util.find_spec("jinja2")), virtualenv_string_args]
@task.external_python(python=sys.executable, skip_on_exit_code=0)
def skips():
    pass
@task.external_python(python=sys.executable, env_vars={"PYTHONPATH": os.path.dirname(pendulum.__path__[0])})
def dates(**context):
    return str(context.get("data_interval_end"))[:10]
alone(), skips(), dates()`)
	b.Run(assign("alone")).Succeeds(t, `["5.0",false,["a"]]`)
	b.Run(assign("dates")).Succeeds(t, `"2024-03-10"`)
	holds(t, b.Run(assign("skips")).Log, "The task is skipped")
}
