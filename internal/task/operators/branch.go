package operators

import (
	"context"
	"encoding/json"
	"slices"
	"strings"
	"unicode"
)

func branch(ctx context.Context, l *Launch) (json.RawMessage, error) {
	var args struct {
		Follow texts `json:"follow"`
	}
	if err := l.Render(ctx, &args); err != nil {
		return nil, err
	}
	// No id holds any of these characters, so this reads names with commas and a list as a template prints it.
	ids := strings.FieldsFunc(strings.Join(args.Follow, " "), func(r rune) bool {
		return unicode.IsSpace(r) || strings.ContainsRune(`,'"[]()`, r)
	})
	ids = slices.DeleteFunc(ids, func(id string) bool { return id == "None" && l.DAG.Task(id) == nil })
	if err := l.Follow(ids); err != nil || len(ids) == 0 {
		return nil, err
	}
	if len(ids) == 1 && isString(l.args["follow"]) {
		return encode(ids[0]), nil
	}
	return encode(ids), nil
}

// Follow skips the direct downstream tasks that do not lie on the way of these tasks and groups.
func (l *Launch) Follow(ids []string) (err error) {
	l.Skip, err = l.DAG.BranchSkips(l.TaskID, ids)
	if err != nil {
		return err
	}
	l.Logf("Following %v, and skipping %v", ids, l.Skip)
	return nil
}
