package python

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/baram-dev/baram/internal/text/codec"
)

const (
	requirementsName = "requirements.txt"
	lockName         = "requirements.lock"
	// LockFile is stored with an upload that has a requirements.txt, and lists the versions that were resolved for it.
	LockFile = ".baram/" + lockName
)

// requirements is all that an installer reads.
type requirements struct {
	// files holds requirements.txt and the uploaded files that it names, such as wheels and further lists.
	files map[string][]byte
	// lists names those of the files that are lists of requirements or constraints.
	lists []string
	// needs are packages that Baram adds to the lists' own.
	needs []string
	// airflow3 is set if Airflow 3 is among them.
	airflow3 bool
	// options go to the installer, and the packages in the folders of paths count as installed.
	options, paths []string

	key string
	// lock is nil unless the upload has one that was resolved for these same files.
	lock []byte
}

func (r *requirements) digestOfFiles() string {
	var parts []string
	for _, name := range slices.Sorted(maps.Keys(r.files)) {
		parts = append(parts, name, string(r.files[name]))
	}
	return digest(parts...)
}

func (r *requirements) lockHeader() string { return "# Resolved for " + r.key + "\n" }

// addAirflow3 makes the lists those of another environment, which has Airflow 3. That brings all that sdkNeeds names.
func (r *requirements) addAirflow3() {
	r.airflow3, r.needs, r.key = true, []string{anyAirflow3}, digest(r.key, "Airflow 3")
}

// readRequirements returns nil for an upload that asks for no package.
func readRequirements(dir string) (*requirements, error) {
	upload := os.DirFS(dir)
	wanted := &requirements{files: map[string][]byte{}, needs: sdkNeeds}
	err := wanted.collect(upload, requirementsName)
	if errors.Is(err, fs.ErrNotExist) || err == nil && len(wanted.files[requirementsName]) == 0 {
		return nil, nil
	}
	if err != nil {
		return nil, fmt.Errorf("read %s: %w", requirementsName, err)
	}
	wanted.key = wanted.digestOfFiles()
	if _, err := fs.Stat(upload, AirflowFile); err == nil { // The functions of its YAML DAGs run in the same virtualenv.
		wanted.addAirflow3()
	}
	if lock, _ := fs.ReadFile(upload, LockFile); bytes.HasPrefix(lock, []byte(wanted.lockHeader())) {
		wanted.lock = lock
	}
	return wanted, nil
}

var (
	lineBreak = regexp.MustCompile(`\r\n?`)
	// A comment line is never continued, whatever it ends in.
	commentLine = regexp.MustCompile(`(?m)^[ \t]*#.*$`)
	comment     = regexp.MustCompile(`(^|\s)#.*`)
	// gluedOption matches such as -rbase.txt, which pip takes and uv does not.
	gluedOption = regexp.MustCompile(`^(-[rcefi])([^\s=])`)
	// nestedList and findLinks match the options whose path is relative to the list that has them.
	nestedList = regexp.MustCompile(`^(?:-[rc]|--requirement|--constraint)[\s=]*["']?(.+?)["']?$`)
	findLinks  = regexp.MustCompile(`^(?:-f|--find-links)[\s=]*["']?(.+?)["']?$`)
	// localPackage matches the path of a package, which is relative to where the installer runs. A bare word is a package's
	// name, even if a folder has it too.
	localPackage = regexp.MustCompile(`^(?:(?:-e|--editable)[\s=]*|[^@/]*@\s*)?["']?(?:file:)?([^\[;#"']+?)\s*(?:$|[\[;#"']|\s--)`)
	hashOption   = regexp.MustCompile(`(^|\s)--(hash|require-hashes)\b`)
	// indexOption matches the lines that say where packages come from, and in which form.
	indexOption = regexp.MustCompile(`^(-i|-f|--(index-url|extra-index-url|no-index|find-links|trusted-host|pre|.*-binary)\b)`)
)

// logicalLines splits a list as pip does, and drops its comments and blank lines, so that they make no new environment.
func logicalLines(text string) (lines []string) {
	text = commentLine.ReplaceAllString(lineBreak.ReplaceAllString(text, "\n"), "")
	for line := range strings.Lines(strings.ReplaceAll(text, "\\\n", "")) {
		line = strings.TrimSpace(comment.ReplaceAllString(line, ""))
		line = gluedOption.ReplaceAllString(line, "$1 $2")
		if line != "" {
			lines = append(lines, line)
		}
	}
	return lines
}

// collect adds a list, and the uploaded files that it names.
func (r *requirements) collect(upload fs.FS, name string) error {
	content, err := fs.ReadFile(upload, name)
	if err != nil || slices.Contains(r.lists, name) {
		return err
	}
	// PowerShell writes the output of pip freeze as UTF-16.
	lines := logicalLines(string(codec.Decode(content)))
	r.files[name], r.lists = []byte(strings.Join(lines, "\n")), append(r.lists, name)
	for _, line := range lines {
		list, links, local := nestedList.FindStringSubmatch(line), findLinks.FindStringSubmatch(line), localPackage.FindStringSubmatch(line)
		switch {
		case list != nil:
			_ = r.collect(upload, path.Join(path.Dir(name), list[1])) // If it is missing, the installer will say so.
		case links != nil: // pip looks beside the list first, and then where it runs.
			r.collectTree(upload, path.Join(path.Dir(name), strings.TrimPrefix(links[1], "file:")))
			r.collectTree(upload, path.Clean(strings.TrimPrefix(links[1], "file:")))
		case local != nil && (strings.ContainsAny(local[1], "./") || strings.HasPrefix(line, "-")):
			r.collectTree(upload, path.Clean(local[1]))
		}
	}
	return nil
}

func (r *requirements) collectTree(upload fs.FS, root string) {
	_ = fs.WalkDir(upload, root, func(name string, _ fs.DirEntry, _ error) error {
		if content, err := fs.ReadFile(upload, name); err == nil && r.files[name] == nil && name != LockFile {
			r.files[name] = content
		}
		return nil
	})
}

// has reports whether any line of the lists matches.
func (r *requirements) has(pattern *regexp.Regexp) bool {
	return slices.ContainsFunc(r.lists, func(name string) bool { return pattern.Match(r.files[name]) })
}

// sources returns the lists without their packages, for a further install that must look in the same places.
func (r *requirements) sources() map[string][]byte {
	lists := map[string][]byte{}
	for _, name := range r.lists {
		lines := slices.DeleteFunc(strings.Split(string(r.files[name]), "\n"), func(line string) bool {
			nested := nestedList.FindStringSubmatch(line)
			isUploaded := nested != nil && slices.Contains(r.lists, path.Join(path.Dir(name), nested[1]))
			return !isUploaded && !indexOption.MatchString(line)
		})
		lists[name] = []byte(strings.Join(lines, "\n"))
	}
	return lists
}
