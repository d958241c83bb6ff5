package taskcontext

import (
	"context"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/baram-dev/baram/internal/task/protocol"
	"github.com/baram-dev/baram/internal/templates/escape"
)

// Beyond these, a DAG's code counts as incomplete.
const (
	mostCodeFiles = 200
	mostCodeBytes = 4 << 20
)

var (
	wordRE   = regexp.MustCompile(`[\pL\d_]+`)
	importRE = regexp.MustCompile(`(?m)(?:^|[;:])[ \t]*(?:from +(\w+)[\w.]* +import\b|import +([\w., ]+))`)
	// computedRE matches the ways to use a file without naming it.
	computedRE = regexp.MustCompile(`\b(exec|eval|open|read_text|listdir|iterdir|walk|__import__|import_module)\(|\.r?glob\(|` +
		`[}'"]\.(sql|sh|bash|hql|j2)\b|%s\.(sql|sh|bash|hql|j2)\b`)

	// unawareModules know nothing of a run, or read its conf only as the DAG's own text tells them to.
	unawareModules = strings.Fields(`__future__ airflow base64 collections contextlib copy csv dataclasses datetime decimal enum
		functools hashlib io itertools json logging math os pathlib pprint random re shlex shutil string subprocess sys tempfile
		textwrap time typing urllib uuid zoneinfo boto3 dateutil kubernetes numpy pandas pendulum psycopg2 requests sqlalchemy yaml`)
)

// readCode returns a DAG's file, and each uploaded file whose name or Python package it mentions, and so on from those.
func readCode(ctx context.Context, source protocol.Source, a protocol.Assignment) (escape.DAGCode, error) {
	files, err := source.Files(ctx, a.Fileset)
	if err != nil {
		return escape.DAGCode{}, unlessMissing(err)
	}
	byWord := map[string][]protocol.File{}
	var queue []protocol.File
	for _, file := range files {
		for _, word := range namesOf(file.Path) {
			byWord[word] = append(byWord[word], file)
		}
		if file.Path == a.Fileloc {
			queue = append(queue, file)
		}
	}

	var text strings.Builder
	complete, read := len(queue) > 0, map[string]bool{}
	for ; len(queue) > 0; queue = queue[1:] {
		file := queue[0]
		if read[file.Path] {
			continue
		}
		if len(read) == mostCodeFiles || text.Len() > mostCodeBytes {
			return escape.DAGCode{Text: text.String()}, nil
		}
		read[file.Path] = true
		content, err := source.Blob(ctx, file.Hash)
		if err != nil {
			return escape.DAGCode{}, err
		}
		text.Write(content)
		text.WriteByte('\n')
		for _, word := range wordRE.FindAllString(string(content), -1) {
			if len(byWord[word]) > 0 {
				queue = append(queue, byWord[word]...)
				byWord[word] = nil // The key stays, since the module is an uploaded one.
			}
		}
		if path.Ext(file.Path) == ".py" && usesOtherCode(string(content), byWord) {
			complete = false
		}
	}
	return escape.DAGCode{Text: text.String(), Complete: complete}, nil
}

// namesOf returns the words by which another file may refer to a file: the first of its name, and for a module its packages.
func namesOf(file string) []string {
	names := []string{wordRE.FindString(path.Base(file))}
	if path.Ext(file) == ".py" && strings.Contains(file, "/") {
		names = append(names, strings.Split(path.Dir(file), "/")...)
	}
	if slices.Contains(names, "plugins") { // A plugin's macros go by a name that it gives itself.
		names = append(names, "macros")
	}
	return names
}

// usesOtherCode tells whether Python's source loads something that cannot be followed to an uploaded file.
func usesOtherCode(source string, uploaded map[string][]protocol.File) bool {
	for _, match := range importRE.FindAllStringSubmatch(source, -1) {
		for imported := range strings.SplitSeq(match[1]+match[2], ",") {
			module := wordRE.FindString(imported)
			_, isUploaded := uploaded[module]
			if !isUploaded && !slices.Contains(unawareModules, module) {
				return true
			}
		}
	}
	return computedRE.MatchString(source)
}
