package python

import (
	"bytes"
	"cmp"
	"context"
	_ "embed" // For airflow3.txt.
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// AirflowFile is stored with an upload for Airflow 3. It lists what to install to get the Airflow that parsed the upload.
const AirflowFile = ".baram/airflow.lock"

// defaultAirflow pins the Airflow that is installed where neither the interpreter nor an upload has one.
//
//go:embed airflow3.txt
var defaultAirflow string

// anyAirflow3 allows every release that Baram can host.
const anyAirflow3 = "apache-airflow>=3.1,<4"

// Airflow3 returns the environment for the Airflow 3 upload in a folder. It is the first of these:
//   - the virtualenv of the upload's requirements.txt, with Airflow added;
//   - the configured interpreter's own, if that has the release that the upload was parsed with, or any for a new upload;
//   - one into which that release is installed.
func (r *Runtime) Airflow3(ctx context.Context, files string) (*Environment, error) {
	if e := r.remembered(files); e != nil && canHost(e.airflow.airflow()) {
		return e, nil
	}
	own, err := r.configured(ctx)
	if err != nil {
		return nil, err
	}
	stored, err := os.ReadFile(filepath.Join(files, AirflowFile))
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, err
	}
	pins := parseLock(stored)
	switch {
	case len(pins) > 0:
	case canHost(own.airflow.airflow()):
		pins = own.airflow
	default:
		pins = logicalLines(defaultAirflow)
	}
	wanted, err := readRequirements(files)
	switch {
	case err != nil:
		return nil, err
	case wanted != nil && r.options.InstallPackages:
		return r.requiredAirflow(ctx, files, wanted, pins.airflow())
	case own.airflow.airflow() == pins.airflow():
		return own, nil
	case !r.options.InstallPackages:
		return nil, lacksAirflow(own, pins.airflow())
	}
	return r.installedAirflow(ctx, own, pins)
}

func lacksAirflow(own *Environment, release string) error {
	has := "none"
	if found := own.airflow.airflow(); found != "" {
		has = found
	}
	return fmt.Errorf("these files need Airflow %s, %s has %s, and the setting install_packages is off: "+
		"run %s -m pip install apache-airflow==%s, or name another interpreter with --python", release, own.Program, has, own.Program, release)
}

// configured returns the configured interpreter with nothing added. It looks again once a package has come or gone.
func (r *Runtime) configured(ctx context.Context) (*Environment, error) {
	const key = "as configured"
	build := func(ctx context.Context) (*Environment, error) {
		found, err := r.inspect(ctx, r.options.Interpreter)
		e := &Environment{interpreter: found, airflow: found.Airflow}
		e.inspected = e.stamp()
		return e, err
	}
	e, err := r.prepare(ctx, key, build)
	if err != nil || e.inspected == e.stamp() {
		return e, err
	}
	r.mu.Lock()
	if p := r.environments[key]; p != nil && p.environment == e {
		delete(r.environments, key)
	}
	r.mu.Unlock()
	return r.prepare(ctx, key, build)
}

// requiredAirflow builds the virtualenv of an upload's lists. They get the release preferred, unless they say which they want.
func (r *Runtime) requiredAirflow(ctx context.Context, files string, wanted *requirements, preferred string) (*Environment, error) {
	pin := wanted.airflowPin()
	if pin.excludesHosting {
		return nil, fmt.Errorf("%s, and Airflow 3 files need 3.1 or later: change that line", pin)
	}
	if !wanted.airflow3 {
		wanted.addAirflow3()
		wanted.lock = nil // It was resolved without Airflow 3.
	}
	if wanted.lock == nil && !pin.limitsRelease {
		wanted.needs = []string{"apache-airflow==" + preferred}
	}
	e, err := r.virtualenv(ctx, r.options.Interpreter, wanted)
	if err == nil {
		r.remember(files, e)
	}
	return e, err
}

// installedAirflow builds a virtualenv that has the packages pinned, and behind them the configured interpreter's others.
func (r *Runtime) installedAirflow(ctx context.Context, own *Environment, pins lock) (*Environment, error) {
	list := strings.Join(pins, "\n")
	return r.prepare(ctx, digest("Airflow", list, own.inspected), func(ctx context.Context) (*Environment, error) {
		dir := r.folderFor(own.interpreter, "Airflow", list)
		links := filepath.Join(dir, "others")
		err := buildOnce(ctx, dir, func() error {
			defer progressOf(ctx).begin("Airflow " + pins.airflow())()
			program, err := r.createVirtualenv(ctx, own.interpreter, dir)
			if err == nil {
				err = os.WriteFile(filepath.Join(dir, requirementsName), []byte(list), 0o600)
			}
			if err == nil {
				err = r.install(ctx, program, dir, "-r", requirementsName)
			}
			if err != nil {
				return fmt.Errorf("%w\nThese files need Airflow %s. To supply it yourself, run %s -m pip install apache-airflow==%[2]s",
					err, pins.airflow(), own.Program)
			}
			// Unlike a plain path, this also follows the .pth files there, as of packages installed with -e.
			return addPaths(dir, own.interpreter, []string{"import os, site, sys; site.addsitedir(os.path.join(sys.prefix, 'others'))"})
		})
		if err == nil {
			err = linkOtherPackages(links, own.Sites)
		}
		e := &Environment{interpreter: own.interpreter, dir: dir, virtual: true, airflow: pins}
		e.Program, e.Sites = filepath.Join(dir, "bin", "python"), nil
		return e, err
	})
}

// linkOtherPackages fills a folder with links to all that sites hold but an Airflow, since two releases would mix their modules.
func linkOtherPackages(links string, sites []string) error {
	if err := os.MkdirAll(links, 0o700); err != nil {
		return err
	}
	old, _ := filepath.Glob(filepath.Join(links, "*"))
	for _, link := range old {
		if _, err := os.Stat(link); errors.Is(err, fs.ErrNotExist) { // The package has been removed.
			_ = os.Remove(link)
		}
	}
	for _, site := range sites {
		entries, _ := os.ReadDir(site)
		for _, entry := range entries {
			name := entry.Name()
			if name == "airflow" || name == "__pycache__" || strings.Contains(name, "apache_airflow") {
				continue
			}
			if err := os.Symlink(filepath.Join(site, name), filepath.Join(links, name)); err != nil && !errors.Is(err, fs.ErrExist) {
				return err
			}
		}
	}
	return nil
}

// canHost reports whether Baram can be the supervisor of this release of Airflow.
func canHost(release string) bool {
	numbers := releaseNumbers(release)
	return len(numbers) >= 2 && numbers[0] == 3 && numbers[1] >= 1
}

// airflow returns the release of Airflow that a lock holds, or "".
func (l lock) airflow() string {
	return cmp.Or(l.version("apache-airflow-core"), l.version("apache-airflow"))
}

func (l lock) version(name string) string {
	for _, line := range l {
		if version, found := strings.CutPrefix(line, name+"=="); found {
			return version
		}
	}
	return ""
}

// airflowPackages returns the lines of Airflow's own packages, which are its core, its task SDK and its providers.
func (l lock) airflowPackages() lock {
	return slices.DeleteFunc(slices.Clone(l), func(line string) bool { return !strings.HasPrefix(line, "apache-airflow") })
}

func (l lock) text() []byte {
	var text bytes.Buffer
	for _, line := range l {
		text.WriteString(line + "\n")
	}
	return text.Bytes()
}
