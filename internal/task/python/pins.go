package python

import (
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

// airflowPin is what the lists of an upload say of Airflow's release.
type airflowPin struct {
	// major is 2 or 3 if the lists allow only that, and file and line are then the requirement that says so.
	major      int
	file, line string
	// limitsRelease is set if they rule out any release, and excludesHosting if they rule out all from 3.1 on.
	limitsRelease, excludesHosting bool
}

var (
	// airflowRequirement matches a requirement of Airflow or of a part that only Airflow 3 has, and takes the part and the rest.
	airflowRequirement = regexp.MustCompile(
		`(?i)^apache[-_.]+airflow(?:[-_.]+(core|task[-_.]+sdk))?\s*(?:\[[^\]]*\])?\s*($|[(<>=!~;@].*|--.*)`)
	versionClause = regexp.MustCompile(`(===?|~=|!=|<=?|>=?)\s*v?(\d+(?:\.\d+)*)(\.\*)?`)
	leadingNumber = regexp.MustCompile(`^\d+(\.\d+)*`)
)

// airflowPin reads the lists' own lines. What a provider pulls in is not among them.
func (r *requirements) airflowPin() airflowPin {
	var pin airflowPin
	for _, name := range r.lists {
		for line := range strings.SplitSeq(string(r.files[name]), "\n") {
			match := airflowRequirement.FindStringSubmatch(line)
			if match == nil {
				continue
			}
			found := pinOf(strings.ToLower(match[1]), match[2])
			pin.limitsRelease = pin.limitsRelease || found.limitsRelease
			if found.major == 0 {
				continue
			}
			if pin.major != 0 && pin.major != found.major { // Markers choose between them, so the lists do not say.
				return airflowPin{limitsRelease: true}
			}
			if !pin.excludesHosting {
				pin.major, pin.excludesHosting = found.major, found.excludesHosting
				pin.file = name
				pin.line, _, _ = strings.Cut(line, " --")
			}
		}
	}
	return pin
}

// pinOf reads what follows the name of apache-airflow, or of its part "core" or "task-sdk".
func pinOf(part, rest string) airflowPin {
	if strings.HasPrefix(rest, "@") { // A link does not say which release it leads to.
		pin := airflowPin{limitsRelease: true}
		if part != "" {
			pin.major = 3
		}
		return pin
	}
	rest, _, _ = strings.Cut(rest, ";")
	rest, _, _ = strings.Cut(rest, "--")
	clauses := versionClause.FindAllStringSubmatch(rest, -1)
	pin := airflowPin{limitsRelease: len(clauses) > 0}
	if strings.HasPrefix(part, "task") { // Its release 1.N belongs to Airflow 3.N.
		pin.major, pin.excludesHosting = 3, !allowsAny(clauses, 1, 1)
		return pin
	}
	allows2, allows3 := part == "" && (allowsAny(clauses, 1, 0) || allowsAny(clauses, 2, 0)), allowsAny(clauses, 3, 0)
	switch {
	case allows2 && !allows3:
		pin.major = 2
	case allows3 && !allows2:
		pin.major = 3
	}
	pin.excludesHosting = !allowsAny(clauses, 3, 1)
	return pin
}

// allowsAny reports whether some release with this major number, and at least this minor one, meets every clause.
func allowsAny(clauses [][]string, major, leastMinor int) bool {
	const most = 30
	for minor := leastMinor; minor < most; minor++ {
		for patch := range most {
			release := []int{major, minor, patch}
			if !slices.ContainsFunc(clauses, func(clause []string) bool { return !meets(release, clause) }) {
				return true
			}
		}
	}
	return false
}

// meets applies one match of versionClause, by the rules of PEP 440.
func meets(release []int, clause []string) bool {
	operator, written, isPrefix := clause[1], releaseNumbers(clause[2]), clause[3] != ""
	if len(written) == 0 { // Its number is too long for any release.
		return false
	}
	written = written[:min(len(written), len(release))]
	order := slices.Compare(release, append(slices.Clone(written), 0, 0)[:len(release)])
	equal := order == 0 || isPrefix && slices.Equal(release[:len(written)], written)
	switch operator {
	case "==", "===":
		return equal
	case "!=":
		return !equal
	case "~=":
		fixed := len(written) - 1
		return order >= 0 && slices.Equal(release[:fixed], written[:fixed])
	case "<":
		return order < 0
	case "<=":
		return order <= 0
	case ">":
		return order > 0
	}
	return order >= 0
}

// releaseNumbers returns 3, 1 and 0 for 3.1.0rc1.
func releaseNumbers(release string) (numbers []int) {
	for part := range strings.SplitSeq(leadingNumber.FindString(release), ".") {
		if number, err := strconv.Atoi(part); err == nil {
			numbers = append(numbers, number)
		}
	}
	return numbers
}

func (p airflowPin) String() string { return fmt.Sprintf("%s has %s", p.file, p.line) }
