package python

import (
	"maps"
	"net/url"
	"os"
	"regexp"
	"slices"
	"strings"
)

// lock has a line for each package: name==version, or for one that came from a link, "name @ link". There the version says
// too little, so the link names a commit or has a hash.
type lock []string

// listPackages prints the lock of the virtualenv that runs it. PEP 610 defines direct_url.json.
const listPackages = `
import json, re, subprocess, sys, sysconfig
from importlib.metadata import distributions
from urllib.parse import unquote, urlparse

def git(folder, *words):
    return subprocess.check_output(["git", "-C", folder, *words], text=True).strip()

def link(origin):
    url, vcs, fragment = origin.get("url", ""), origin.get("vcs_info"), []
    folder, subdirectory = unquote(urlparse(url).path), origin.get("subdirectory")
    sha256 = origin.get("archive_info", {}).get("hashes", {}).get("sha256")
    if vcs:
        url = f"{vcs['vcs']}+{url}@{vcs['commit_id']}"
    elif "dir_info" in origin and folder.startswith(sys.prefix + "/src/"):  # The clone that pip makes for -e git+...
        url = f"git+{git(folder, 'remote', 'get-url', 'origin')}@{git(folder, 'rev-parse', 'HEAD')}"
        subdirectory = git(folder, "rev-parse", "--show-prefix").rstrip("/")
    elif sha256 and not url.startswith("file:"):
        fragment.append(f"sha256={sha256}")
    else:
        return None
    if subdirectory:
        fragment.append(f"subdirectory={subdirectory}")
    url = re.sub(r"^((?!git\+ssh)[^/]*//)[^/]*@", r"\1", url)  # Everyone who sees the DAG can read the lock.
    return "#".join([url, "&".join(fragment)]).rstrip("#")

lines = set()
for package in distributions(path=[sysconfig.get_path("purelib"), sysconfig.get_path("platlib")]):
    name = package.metadata["Name"].lower().replace("_", "-")
    found = link(json.loads(package.read_text("direct_url.json") or "{}"))
    lines.add(f"{name} @ {found}" if found else f"{name}=={package.version}")
print("\n".join(sorted(lines)))`

func parseLock(content []byte) lock { return logicalLines(string(content)) }

func isLink(line string) bool { return strings.Contains(line, " @ ") }

func (l lock) versions() []string { return slices.DeleteFunc(slices.Clone(l), isLink) }

func (l lock) links() []string {
	return slices.DeleteFunc(slices.Clone(l), func(line string) bool { return !isLink(line) })
}

// moved returns the links of the lock whose packages have been installed from another commit or archive.
func (l lock) moved(installed lock) (moved []string) {
	for _, line := range l.links() {
		name, locked, _ := strings.Cut(line, " @ ")
		for _, other := range installed.links() {
			found, isSamePackage := strings.CutPrefix(other, name+" @ ")
			if isSamePackage && parseLink(found).revision != parseLink(locked).revision {
				moved = append(moved, line)
			}
		}
	}
	return moved
}

// missing returns the lines of the lock whose packages are not installed at all.
func (l lock) missing(installed lock) []string {
	names := map[string]bool{}
	for _, line := range installed {
		names[packageName.FindString(line)] = true
	}
	return slices.DeleteFunc(slices.Clone(l), func(line string) bool { return names[packageName.FindString(line)] })
}

// applyTo returns the files with each link in their lists held to its commit or hash. A constraint cannot do that, since an
// installer takes two links for one package as a conflict.
func (l lock) applyTo(wanted *requirements) map[string][]byte {
	revisions := map[string]string{}
	for _, line := range l.links() {
		_, text, _ := strings.Cut(line, " @ ")
		locked := parseLink(text)
		revisions[locked.source()] = locked.revision
	}
	files := maps.Clone(wanted.files)
	for _, name := range wanted.lists {
		files[name] = anyLink.ReplaceAllFunc(files[name], func(text []byte) []byte {
			written := parseLink(string(text))
			if revision, isLocked := revisions[written.source()]; isLocked {
				return []byte(written.at(revision))
			}
			return text
		})
	}
	return files
}

var (
	packageName = regexp.MustCompile(`^[^= ]+`)
	anyLink     = regexp.MustCompile(`[a-z+]+://[^\s"']*[^\s"';]`)
	vcsLink     = regexp.MustCompile(`\b(git|hg|svn|bzr)\+[a-z]+://`)
	// linkParts are the scheme, the login, the host, the path and the fragment.
	linkParts = regexp.MustCompile(`^([a-z+]+://)?([^/#]*@)?([^/#]*)([^#]*)#?(.*)$`)
)

// link is the URL of a repository or an archive, as pip takes it.
type link struct {
	scheme, login, place, fragment string
	// revision is a repository's branch, tag or commit, or an archive's SHA-256.
	revision string
}

func parseLink(text string) link {
	parts := linkParts.FindStringSubmatch(text)
	l := link{scheme: parts[1], login: parts[2], place: parts[3] + parts[4], fragment: parts[5]}
	at := strings.LastIndex(l.place, "@")
	switch {
	case !vcsLink.MatchString(l.scheme):
		l.revision = l.option("sha256")
	case at >= 0:
		l.place, l.revision = l.place[:at], l.place[at+1:]
	}
	return l
}

func (l link) option(name string) string {
	options, _ := url.ParseQuery(l.fragment)
	return options.Get(name)
}

// source is the same for all links to one package. As in pip, a link may hold environment variables.
func (l link) source() string { return os.ExpandEnv(l.scheme+l.place) + "#" + l.option("subdirectory") }

// at returns the link as it was written, but for another revision.
func (l link) at(revision string) string {
	address, fragment := l.scheme+l.login+l.place, l.fragment
	switch {
	case vcsLink.MatchString(l.scheme):
		address += "@" + revision
	case l.revision == "":
		fragment = strings.TrimSuffix("sha256="+revision+"&"+fragment, "&")
	}
	return strings.TrimSuffix(address+"#"+fragment, "#")
}
