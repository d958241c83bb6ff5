//go:build airflow3

package airflow3_test

import (
	"encoding/json"
	"fmt"
	"maps"
	"net/http"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"
)

// How the answers of Baram and of Airflow to a part of the sequence are compared.

var (
	// incidental matches the names of members whose values two servers cannot share.
	incidental = regexp.MustCompile(`^(duration|last_parse_duration|hostname|unixname|pid|file_token|continuation_token|(next|previous)_cursor)$`)
	idName     = regexp.MustCompile(`(^|_)id$`)
	uuid       = regexp.MustCompile(`[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}`)
	// clockTime takes in the random end that Airflow gives the id of a run without a logical date.
	clockTime = regexp.MustCompile(`20(2[6-9]|[3-9]\d)-\d\d-\d\d[T ][\d:.]+(Z|[+-]\d\d:\d\d)?(_\w{8})?`)
)

// unorderedLists are those that Airflow takes from a set, or from a query without an order.
var unorderedLists = strings.Fields("producing_tasks consuming_tasks scheduled_dags aliases created_dagruns tags success")

// comparison has what differs between the two answers to a call, by path.
type comparison struct {
	call        string
	differences map[string]string
	passedOver  []string
}

func (p part) compare(t *testing.T, got, wanted []answer) {
	var comparisons []*comparison
	var passedOver []string
	for _, line := range p.lines() {
		words, _, _ := strings.Cut(line, " # ")
		verb, rest, _ := strings.Cut(words, " ")
		switch verb {
		case "", "#", "save", "until":
		case "throughout":
			passedOver = append(passedOver, strings.Fields(rest)...)
		case "differs":
			comparisons[len(comparisons)-1].excuse(t, strings.Fields(rest))
		default:
			c := &comparison{call: line, differences: map[string]string{}, passedOver: passedOver}
			c.compareAnswers(got[len(comparisons)], wanted[len(comparisons)])
			comparisons = append(comparisons, c)
		}
	}
	for _, c := range comparisons {
		for _, path := range slices.Sorted(maps.Keys(c.differences)) {
			t.Errorf("%.200s: %s %s", c.call, path, c.differences[path])
		}
	}
}

func (c *comparison) compareAnswers(got, wanted answer) {
	ours, airflows := decodeLines(got.Body), decodeLines(wanted.Body)
	_, isList := pick(ours, "detail").([]any)
	_, wantsList := pick(airflows, "detail").([]any)
	switch {
	case got.Status != wanted.Status:
		c.differences["status"] = fmt.Sprintf("is %d %.300s, and in Airflow %d %.300s", got.Status, got.Body, wanted.Status, wanted.Body)
	case got.Status < http.StatusBadRequest:
		c.compareValues("", ours, airflows)
	case isList != wantsList:
		c.differences["detail"] = fmt.Sprintf("is %.300s, and in Airflow %.300s", got.Body, wanted.Body)
	}
}

// decodeLines reads JSON, or the last line of NDJSON.
func decodeLines(body string) any {
	if json.Valid([]byte(body)) {
		return decode([]byte(body))
	}
	lines := strings.Split(strings.TrimSpace(body), "\n")
	return decode([]byte(lines[len(lines)-1]))
}

func (c *comparison) compareValues(path string, ours, airflows any) {
	name := path[strings.LastIndex(path, ".")+1:]
	if slices.Contains(c.passedOver, name) {
		return
	}
	if slices.Contains(unorderedLists, name) || name == "asset_events" && strings.Contains(c.call, "/upstreamAssetEvents") {
		sortByName(ours)
		sortByName(airflows)
	}
	own, theirs := membersOf(ours), membersOf(airflows)
	_, isObject := ours.(map[string]any)
	if own == nil || theirs == nil || !isObject && len(own) != len(theirs) {
		if got, wanted := withoutIncidentals(name, ours), withoutIncidentals(name, airflows); got != wanted {
			c.differences[path] = fmt.Sprintf("is %.300s, and in Airflow %.300s", got, wanted)
		}
		return
	}
	both := maps.Clone(own)
	maps.Copy(both, theirs)
	for key := range both {
		c.compareValues(strings.TrimPrefix(path+"."+key, "."), memberOr(own, key), memberOr(theirs, key))
	}
}

// sortByName orders a list of texts, or of objects by what names them. It leaves any other value alone.
func sortByName(list any) {
	nameOf := func(item any) string {
		if object, ok := item.(map[string]any); ok {
			return encode([]any{object["name"], object["dag_id"], object["task_id"]})
		}
		return encode(item)
	}
	items, _ := list.([]any)
	slices.SortStableFunc(items, func(a, b any) int { return strings.Compare(nameOf(a), nameOf(b)) })
}

// membersOf returns those of an object, or the items of a list by their index. It returns nil for anything else.
func membersOf(value any) map[string]any {
	items, isList := value.([]any)
	if !isList {
		members, _ := value.(map[string]any)
		return members
	}
	members := map[string]any{}
	for i, item := range items {
		members[strconv.Itoa(i)] = item
	}
	return members
}

func memberOr(members map[string]any, key string) any {
	if member, ok := members[key]; ok {
		return member
	}
	return "(absent)"
}

// withoutIncidentals writes a value without the ids and the times in it.
func withoutIncidentals(name string, value any) string {
	number, isNumber := value.(json.Number)
	if value != nil && incidental.MatchString(name) || isNumber && idName.MatchString(name) {
		return fmt.Sprintf("(%T)", value)
	}
	if isNumber {
		return strings.TrimSuffix(number.String(), ".0")
	}
	return clockTime.ReplaceAllString(uuid.ReplaceAllString(encode(value), "(uuid)"), "(time)")
}

// excuse takes away the differences at and under some paths, in which * stands for one step.
func (c *comparison) excuse(t *testing.T, paths []string) {
	for _, path := range paths {
		pattern := regexp.MustCompile("^" + strings.ReplaceAll(regexp.QuoteMeta(path), `\*`, `[^.]+`) + `(\.|$)`)
		before := len(c.differences)
		maps.DeleteFunc(c.differences, func(found, _ string) bool { return pattern.MatchString(found) })
		if len(c.differences) == before {
			t.Errorf("%.200s: %s does not differ", c.call, path)
		}
	}
}
