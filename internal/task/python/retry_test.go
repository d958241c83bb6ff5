package python_test

import (
	"fmt"
	"testing"
)

func TestARetryPolicyMatchesTheClassOfAnException(t *testing.T) {
	t.Parallel()
	b := newBench(t)
	b.Uploads["lib.py"] = `
import json
def key(): {}["absent"]
def parse(): json.loads("")
def divide(): 1 / 0`
	const task = `operator: python, python_callable: "lib:%s", retry_policy: {rules: [
  {exception: [absent.Error, LookupError], reason: a subclass}, {exception: json.JSONDecodeError, action: fail, reason: its public name}]}`
	for function, want := range map[string]string{
		"key":    "KeyError: 'absent' (retry policy: a subclass)",
		"parse":  "(char 0) (retry policy: its public name)",
		"divide": "ZeroDivisionError",
	} {
		report := b.Run(b.Task(fmt.Sprintf(task, function)))
		report.Fails(t, want)
		holds(t, report.Log, "The retry_policy names absent.Error, which is not a class here")
		if report.NoRetry != (function == "parse") {
			t.Errorf("%s: NoRetry is %t", function, report.NoRetry)
		}
	}
}
