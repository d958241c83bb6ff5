package python_test

import (
	"archive/zip"
	"bytes"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"

	"github.com/baram-dev/baram/internal/task/python"
	"github.com/baram-dev/baram/testkit/pythontest"
)

// wheel is a release of the package tally, with a program of that name.
func wheel(t *testing.T, version string) (name, content string) {
	var archive bytes.Buffer
	writer, info := zip.NewWriter(&archive), "tally-"+version+".dist-info/"
	for name, text := range map[string]string{
		"tally.py":                fmt.Sprintf("VERSION = %q\ndef main(): print('tally', VERSION)", version),
		info + "METADATA":         "Metadata-Version: 2.1\nName: tally\nVersion: " + version + "\n",
		info + "WHEEL":            "Wheel-Version: 1.0\nRoot-Is-Purelib: true\nTag: py3-none-any\n",
		info + "entry_points.txt": "[console_scripts]\ntally = tally:main\n",
		info + "RECORD":           "",
	} {
		file, _ := writer.Create(name)
		fmt.Fprint(file, text)
	}
	if err := writer.Close(); err != nil {
		t.Fatal(err)
	}
	return "tally-" + version + "-py3-none-any.whl", archive.String()
}

func ownFolder(t *testing.T) func(*python.Options) {
	dir := t.TempDir()
	return func(o *python.Options) { o.Dir = dir }
}

const tallyTasks = `
import tally
PythonOperator(task_id="python", python_callable=lambda: tally.VERSION)
BashOperator(task_id="bash", bash_command="tally")`

func TestEveryWorkerBuildsWhatTheUploadResolved(t *testing.T) {
	t.Parallel()
	index := t.TempDir()
	release := func(version string) {
		name, content := wheel(t, version)
		if err := os.WriteFile(filepath.Join(index, name), []byte(content), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	release("1.0")
	folder := ownFolder(t)
	server := newBench(t, folder)
	list := "--find-links " + index + "\ntally\n"
	server.Uploads["requirements.txt"] = list
	assign := server.tasks(tallyTasks)
	holds(t, server.Uploads[python.LockFile], "\ntally==1.0\n", "\npendulum==")
	server.Run(assign("python")).Succeeds(t, `"1.0"`)
	server.Run(assign("bash")).Succeeds(t, `"tally 1.0"`)

	release("2.0")
	worker := newBench(t, ownFolder(t))
	worker.Uploads = server.Uploads
	worker.Run(worker.tasks(tallyTasks)("python")).Succeeds(t, `"1.0"`)

	// After a restart, the same list as Windows saves it finds the same environment.
	restarted := newBench(t, folder)
	list = "# Ours\r\n" + strings.ReplaceAll(list, "\n", "  # why\r\n")
	restarted.Uploads["requirements.txt"], _ = unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(list)
	restarted.Run(restarted.tasks(tallyTasks)("python")).Succeeds(t, `"1.0"`)

	// Another team has another version beside it, from a wheel and a list within its upload.
	name, content := wheel(t, "3.0")
	server.Uploads = map[string]string{"requirements.txt": "-r more.txt", "more.txt": "./wheels/" + name, "wheels/" + name: content}
	server.Run(server.tasks(tallyTasks)("python")).Succeeds(t, `"3.0"`)
}

func TestAFailedInstallIsTheUploadsError(t *testing.T) {
	t.Parallel()
	b := newBench(t, ownFolder(t))
	b.Uploads["requirements.txt"] = "./wheels/absent-1.0-py3-none-any.whl"
	holds(t, fmt.Sprint(b.compile(inDAG("pass")).Err()), "cannot install the Python packages", "absent-1.0")
}

func TestInstallingCanBeTurnedOff(t *testing.T) {
	t.Parallel()
	bare := filepath.Join(t.TempDir(), "bare")
	if output, err := exec.Command(pythontest.Options(t).Interpreter, "-m", "venv", "--without-pip", bare).CombinedOutput(); err != nil {
		t.Fatal(err, string(output))
	}
	program := filepath.Join(bare, "bin", "python")
	b := newBench(t, ownFolder(t), func(o *python.Options) { o.Interpreter, o.InstallPackages = program, false })
	b.Uploads["requirements.txt"] = "tally"
	holds(t, fmt.Sprint(b.compile(inDAG("pass")).Err()), "lacks jinja2 or pendulum, and the setting install_packages is off")

	// With it on, the SDK gets what it needs, and the interpreter's own packages stay as they were.
	b = newBench(t, ownFolder(t), func(o *python.Options) { o.Interpreter = program })
	b.dag(inDAG("pass"))
	if exec.Command(program, "-c", "import pendulum").Run() == nil {
		t.Error("pendulum was installed into the interpreter")
	}
}

func TestAVirtualenvOfOneTask(t *testing.T) {
	t.Parallel()
	b := newBench(t, ownFolder(t))
	name, content := wheel(t, "4.0")
	b.Uploads[name] = content
	b.Run(b.tasks(`
@task.virtualenv(requirements=[os.path.dirname(__file__) + "/`+name+`"], system_site_packages=False)
def version(logical_date):
    import tally
    return [tally.VERSION, logical_date.day]
version()`)("version")).Succeeds(t, `["4.0",10]`)
}
