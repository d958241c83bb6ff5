package python

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/baram-dev/baram/internal/task/process"
)

// sdkNeeds is what the SDK itself imports, as in sdk/python/pyproject.toml.
var sdkNeeds = []string{"jinja2>=3.0", "pendulum>=2.1"}

const (
	installTimeout    = 30 * time.Minute
	rememberedUploads = 1000
)

// Environment is an interpreter together with the packages that it sees.
type Environment struct {
	interpreter
	// dir is the folder that Baram has built for it, if any. It is a virtualenv, or else holds only sdkNeeds.
	dir     string
	virtual bool
	// lock is the content of LockFile for a virtualenv.
	lock []byte
	// airflow pins the Airflow that it has, if any.
	airflow lock
	// inspected is the stamp of the configured interpreter when its packages were listed.
	inspected string
}

// interpreter is what a Python says of itself.
type interpreter struct {
	// Program is the real file, where the setting may name a slow shim.
	Program  string   `json:"program"`
	Version  []int    `json:"version"`
	Sites    []string `json:"sites"`
	HasNeeds bool     `json:"has_needs"`
	HasPip   bool     `json:"has_pip"`
	// Airflow has a line for each of Airflow's own packages.
	Airflow lock `json:"airflow"`
}

// probe runs on any version, so that an old one gets a clear error.
const probe = `
import glob, json, os, site, sys
try:
    from importlib.util import find_spec
except ImportError:
    find_spec = lambda name: None
airflow = {}
for folder in reversed([folder for folder in sys.path if folder]):
    for path in glob.glob(os.path.join(folder, "apache_airflow*.dist-info")):
        name, _, version = os.path.basename(path)[:-len(".dist-info")].partition("-")
        airflow[name.replace("_", "-")] = version
print("\n" + json.dumps({
    "airflow": sorted("%s==%s" % package for package in airflow.items()),
    "program": sys.executable, "version": sys.version_info[:3],
    "sites": site.getsitepackages() + [site.getusersitepackages()],
    "has_pip": bool(find_spec("pip")), "has_needs": bool(find_spec("jinja2") and find_spec("pendulum"))}))`

// preparation is one environment being found or built. Whoever wants the same meanwhile waits for it.
type preparation struct {
	done        chan struct{}
	environment *Environment
	err         error
	progress    progress
}

// prepare goes on after ctx ends, or a task with a short timeout would never get past its worker's first install.
// A failure is not remembered.
func (r *Runtime) prepare(ctx context.Context, key string, build func(context.Context) (*Environment, error)) (*Environment, error) {
	r.mu.Lock()
	p := r.environments[key]
	if p != nil && p.environment != nil && p.environment.dir != "" && !markUsed(p.environment.dir) {
		p = nil // The folder has been removed.
	}
	if p == nil && r.life.Err() != nil {
		r.mu.Unlock()
		return nil, errClosed
	}
	if p == nil {
		p = &preparation{done: make(chan struct{})}
		r.environments[key] = p
		r.background.Go(func() {
			ctx, cancel := context.WithTimeoutCause(r.life, installTimeout, fmt.Errorf("installing took more than %s", installTimeout))
			defer cancel()
			environment, err := build(context.WithValue(ctx, progressKey{}, &p.progress))
			r.mu.Lock()
			defer r.mu.Unlock()
			p.environment, p.err = environment, err
			if err != nil {
				delete(r.environments, key)
			}
			close(p.done)
		})
	}
	r.mu.Unlock()
	defer p.progress.listen(ctx)()
	select {
	case <-p.done:
		return p.environment, p.err
	case <-ctx.Done():
		return nil, context.Cause(ctx)
	}
}

// Environment returns the environment for the upload in a folder: the one that its requirements.txt describes, or else
// the configured interpreter's own. The folder's content must never change.
func (r *Runtime) Environment(ctx context.Context, files string) (*Environment, error) {
	if e := r.remembered(files); e != nil {
		return e, nil
	}
	wanted, err := readRequirements(files)
	if err != nil {
		return nil, err
	}
	if wanted == nil || !r.options.InstallPackages {
		return r.prepare(ctx, "", r.plainEnvironment)
	}
	e, err := r.virtualenv(ctx, r.options.Interpreter, wanted)
	if err == nil {
		r.remember(files, e)
	}
	return e, err
}

// remembered returns the virtualenv that the upload in a folder has had before, or nil.
func (r *Runtime) remembered(files string) *Environment {
	r.mu.Lock()
	e := r.byUpload[files]
	r.mu.Unlock()
	if e == nil || !markUsed(e.dir) {
		return nil
	}
	return e
}

func (r *Runtime) remember(files string, e *Environment) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if len(r.byUpload) >= rememberedUploads {
		clear(r.byUpload)
	}
	r.byUpload[files] = e
}

// plainEnvironment leaves the interpreter's packages alone, and supplies what the SDK lacks from a folder beside it.
func (r *Runtime) plainEnvironment(ctx context.Context) (*Environment, error) {
	found, err := r.inspect(ctx, r.options.Interpreter)
	if err != nil || found.HasNeeds {
		return &Environment{interpreter: found}, err
	}
	if !r.options.InstallPackages {
		return nil, fmt.Errorf("%s lacks jinja2 or pendulum, and the setting install_packages is off: install them for it", found.Program)
	}
	dir := r.folderFor(found, sdkNeeds...)
	return &Environment{interpreter: found, dir: dir}, buildOnce(ctx, dir, func() error {
		program := found.Program
		if !found.HasPip { // A new virtualenv has it.
			installer := filepath.Join(dir, ".installer")
			program, err = r.createVirtualenv(ctx, found, installer)
			if err != nil {
				return err
			}
		}
		return r.install(ctx, program, "", append([]string{"--target", dir}, sdkNeeds...)...)
	})
}

func (r *Runtime) virtualenv(ctx context.Context, program string, wanted *requirements) (*Environment, error) {
	if !r.options.InstallPackages {
		return nil, errors.New("a virtualenv cannot be built, because the setting install_packages is off")
	}
	// Without a lock, any resolution will do. With one, that same folder serves if it happens to match.
	key := digest(program, wanted.key)
	build := func(pins []byte) func(context.Context) (*Environment, error) {
		return func(ctx context.Context) (*Environment, error) {
			base, err := r.inspect(ctx, program)
			if err != nil {
				return nil, err
			}
			dir := r.folderFor(base, wanted.key)
			if wanted.has(vcsLink) { // Under the plain key, a folder may have a lock that holds no links.
				dir = r.folderFor(base, wanted.key, "links")
			}
			if resolved, _ := os.ReadFile(filepath.Join(dir, lockName)); pins != nil && !bytes.Equal(resolved, pins) {
				dir = r.folderFor(base, wanted.key, string(pins))
			}
			if err := buildOnce(ctx, dir, func() error { return r.fill(ctx, base, dir, wanted, pins) }); err != nil {
				return nil, err
			}
			e := &Environment{interpreter: base, dir: dir, virtual: true}
			e.Program, e.Sites = filepath.Join(dir, "bin", "python"), nil
			e.lock, err = os.ReadFile(filepath.Join(dir, lockName))
			if wanted.airflow3 {
				e.airflow = parseLock(e.lock).airflowPackages()
			}
			return e, err
		}
	}
	if wanted.lock == nil {
		return r.prepare(ctx, key, build(nil))
	}
	r.mu.Lock()
	var same *Environment
	if p := r.environments[key]; p != nil {
		same = p.environment
	}
	r.mu.Unlock()
	if same != nil && bytes.Equal(same.lock, wanted.lock) && markUsed(same.dir) {
		return same, nil // Its interpreter is warm from the upload.
	}
	return r.prepare(ctx, key+digest(string(wanted.lock)), build(wanted.lock))
}

func (r *Runtime) folderFor(base interpreter, parts ...string) string {
	return filepath.Join(r.options.Dir, "env-"+digest(append([]string{base.Program, fmt.Sprint(base.Version)}, parts...)...))
}

func (r *Runtime) inspect(ctx context.Context, name string) (found interpreter, err error) {
	program, err := exec.LookPath(name)
	if err == nil {
		program, err = filepath.Abs(program)
	}
	if errors.Is(err, os.ErrPermission) {
		return found, fmt.Errorf("this task's user may not run the interpreter %s: name one that it can with --python", name)
	}
	if err != nil {
		return found, fmt.Errorf("there is no interpreter %q: install Python 3.10 or later, or name it with --python", name)
	}
	var output bytes.Buffer
	if err := r.command(ctx, "", &output, program, "-c", probe); err != nil {
		return found, fmt.Errorf("%s does not work as a Python interpreter: %w", name, err)
	}
	text := bytes.TrimSpace(output.Bytes())
	if json.Unmarshal(text[bytes.LastIndexByte(text, '\n')+1:], &found) != nil || len(found.Version) < 2 {
		return found, fmt.Errorf("%s is not a Python interpreter: name one with --python", name)
	}
	if slices.Compare(found.Version, []int{3, 10}) < 0 {
		return found, fmt.Errorf("%s is Python %d.%d: name 3.10 or later with --python", name, found.Version[0], found.Version[1])
	}
	return found, nil
}

// command runs a program to its end. Its error has the program's own last words.
func (r *Runtime) command(ctx context.Context, dir string, output io.Writer, words ...string) error {
	var last tail
	return r.commandWith(ctx, dir, io.MultiWriter(output, &last), &last, words...)
}

// commandWith is command for a caller who picks the last words out of the output.
func (r *Runtime) commandWith(ctx context.Context, dir string, output io.Writer, last fmt.Stringer, words ...string) error {
	if dir == "" {
		dir = r.processes.Home()
	}
	p, err := r.processes.Start(process.Command{Path: words[0], Args: words[1:], Dir: dir, Env: process.Environ(), Output: output})
	if err != nil {
		return err
	}
	exit, err := p.Wait(ctx)
	if err == nil && exit.Code != 0 {
		err = fmt.Errorf("%s %s:\n%s", filepath.Base(words[0]), exit, last)
	}
	return err
}

// stamp changes when a package is installed or removed, which a warm interpreter would not notice.
func (e *Environment) stamp() string {
	var times []string
	for _, site := range e.Sites {
		if info, err := os.Stat(site); err == nil {
			times = append(times, info.ModTime().String())
		}
	}
	return strings.Join(times, " ")
}
