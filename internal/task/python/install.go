package python

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
)

// installation is a new virtualenv that is being filled.
type installation struct {
	runtime *Runtime
	wanted  *requirements
	program string
	// source holds the lists and the files that they name. The installer runs there.
	source string
}

// fill builds a virtualenv, and leaves its lock in it. pins is the lock to follow, or nil to resolve afresh.
func (r *Runtime) fill(ctx context.Context, base interpreter, dir string, wanted *requirements, pins []byte) error {
	what := "the packages of " + requirementsName
	if wanted.airflow3 {
		what = "Airflow and " + what
	}
	defer progressOf(ctx).begin(what)()
	program, err := r.createVirtualenv(ctx, base, dir)
	if err != nil {
		return err
	}
	in := installation{runtime: r, wanted: wanted, program: program, source: filepath.Join(dir, "source")}
	if err := errors.Join(os.Mkdir(in.source, 0o700), addPaths(dir, base, wanted.paths)); err != nil {
		return err
	}
	if pins == nil {
		pins, err = in.resolve(ctx)
	} else {
		err = in.reproduce(ctx, parseLock(pins))
	}
	if err != nil {
		return err
	}
	return os.WriteFile(filepath.Join(dir, lockName), pins, 0o600)
}

// addPaths lets a virtualenv see the packages in other folders, after its own.
func addPaths(dir string, base interpreter, paths []string) error {
	if len(paths) == 0 {
		return nil
	}
	site := filepath.Join(dir, "lib", fmt.Sprintf("python%d.%d", base.Version[0], base.Version[1]), "site-packages")
	return os.WriteFile(filepath.Join(site, "system.pth"), []byte(strings.Join(paths, "\n")), 0o600)
}

// resolve installs what the lists allow today, and returns the lock.
func (in installation) resolve(ctx context.Context) ([]byte, error) {
	seeded, err := in.installed(ctx)
	if err != nil {
		return nil, err
	}
	if err := in.installLists(ctx, lock{}); err != nil {
		return nil, err
	}
	found, err := in.installed(ctx)
	// What a new virtualenv brings, such as pip, depends on the machine's Python.
	found = slices.DeleteFunc(found, func(line string) bool { return slices.Contains(seeded, line) })
	return []byte(in.wanted.lockHeader() + strings.Join(found, "\n") + "\n"), err
}

// reproduce installs what a lock holds. Its versions are constraints and not the requirements, so that the options, markers
// and local packages in the lists still apply.
func (in installation) reproduce(ctx context.Context, pins lock) error {
	if err := in.installLists(ctx, pins); err != nil || len(pins.links()) == 0 {
		return err
	}
	found, err := in.installed(ctx)
	moved := pins.moved(found)
	if err != nil || len(moved) == 0 {
		return err
	}
	// A link in a package's own metadata cannot be rewritten, so what it has brought is replaced. The locked commit may need
	// packages that the latest does not.
	arguments := slices.Concat([]string{"--no-deps", "--force-reinstall"}, moved, pins.missing(found))
	return in.install(ctx, in.wanted.sources(), nil, arguments)
}

func (in installation) installLists(ctx context.Context, pins lock) error {
	wanted := in.wanted
	if !wanted.has(hashOption) {
		return in.install(ctx, pins.applyTo(wanted), pins.versions(), wanted.needs)
	}
	// Once one package has a hash, pip takes none without. Such lists pin every version themselves, and Baram's own needs
	// come second, where they may change nothing that the lists have installed.
	if err := in.install(ctx, pins.applyTo(wanted), nil, nil); err != nil || len(wanted.needs) == 0 {
		return err
	}
	if len(pins) == 0 {
		var err error
		pins, err = in.installed(ctx)
		if err != nil {
			return err
		}
	}
	return in.install(ctx, wanted.sources(), pins.versions(), wanted.needs)
}

// install writes files into the source folder, and installs its requirements.txt with some more arguments.
func (in installation) install(ctx context.Context, files map[string][]byte, constraints, more []string) error {
	if err := writeFiles(in.source, files); err != nil {
		return err
	}
	arguments := slices.Concat(in.wanted.options, []string{"-r", requirementsName}, more)
	if len(constraints) > 0 {
		path := filepath.Join(filepath.Dir(in.source), "constraints.txt")
		if err := os.WriteFile(path, []byte(strings.Join(constraints, "\n")), 0o600); err != nil {
			return err
		}
		arguments = append(arguments, "-c", path)
	}
	return in.runtime.install(ctx, in.program, in.source, arguments...)
}

func (in installation) installed(ctx context.Context) (lock, error) {
	var listing strings.Builder
	err := in.runtime.command(ctx, "", &listing, in.program, "-I", "-W", "ignore", "-c", listPackages)
	return parseLock([]byte(listing.String())), err
}

// createVirtualenv returns the new interpreter.
func (r *Runtime) createVirtualenv(ctx context.Context, base interpreter, dir string) (string, error) {
	create := []string{base.Program, "-m", "venv", dir}
	if uv, err := exec.LookPath("uv"); err == nil {
		create = []string{uv, "venv", "--quiet", "--python", base.Program, dir}
	}
	if err := r.command(ctx, "", io.Discard, create...); err != nil {
		return "", fmt.Errorf("cannot make a virtualenv: %w", err)
	}
	return filepath.Join(dir, "bin", "python"), nil
}

func (r *Runtime) install(ctx context.Context, program, dir string, arguments ...string) error {
	installer := []string{program, "-m", "pip", "install", "--progress-bar=off", "--no-input", "--disable-pip-version-check"}
	if uv, err := exec.LookPath("uv"); err == nil {
		installer = []string{uv, "pip", "install", "--python", program}
	}
	output := &installerOutput{progress: progressOf(ctx)}
	if err := r.commandWith(ctx, dir, output, output, slices.Concat(installer, arguments)...); err != nil {
		return fmt.Errorf("cannot install the Python packages: %w", err)
	}
	return nil
}
