package escape

import (
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"
)

// runsCodeRE matches the variables of the environment that make bash, the loader or a common interpreter run code.
var runsCodeRE = regexp.MustCompile(`^(BASH_ENV|BASH_FUNC_.*|BASHOPTS|SHELLOPTS|PS4|PATH|LD_(PRELOAD|AUDIT|LIBRARY_PATH)|GCONV_PATH|` +
	`PYTHON(PATH|HOME|WARNINGS)|PERL5(OPT|LIB)|RUBYOPT|NODE_OPTIONS|(JAVA_TOOL|_JAVA|JDK_JAVA)_OPTIONS|GIT_SSH(_COMMAND)?)$`)

// CheckEnvironment refuses a command's environment if a trigger has set one of the variables that run code. That takes a
// DAG which uses a part of conf as the whole environment, and so lets the trigger choose the names.
func CheckEnvironment(env map[string]string, ctx *Context) error {
	e := newEscaper(ctx, Shell)
	for _, name := range slices.Sorted(maps.Keys(env)) {
		// A name may hold an =, and then its first part is what the command sees.
		variable, _, _ := strings.Cut(name, "=")
		if !runsCodeRE.MatchString(variable) {
			continue
		}
		trigger, err := e.trigger()
		if err != nil {
			return err
		}
		if trigger.members[member{name, env[name]}] || trigger.members[member{key: name}] {
			return fmt.Errorf("the run's trigger or an answer sets %.80q, a variable that can make the command run other code; "+
				"list in env the variables that these may set", variable)
		}
	}
	return nil
}
