package escape

import (
	"path"
	"regexp"
	"slices"
	"strings"
)

// interpreter is a program that takes code among its arguments or on its standard input.
type interpreter struct {
	mode Mode
	// options lists the options whose value is code.
	options string
	// operands says which other arguments are code, and valued has the letters of the options to pass on the way to them.
	operands operands
	valued   string
	// runsFile tells that the first operand names a file of code, and that the arguments after it are that code's own.
	runsFile bool
}

type operands int

const (
	noOperand operands = iota
	firstOperand
	lastOperand
	allOperands      // They are joined with spaces.
	allAfterHost     // The same, but for the first.
	eachAfterAddress // Each but the first is code by itself.
)

// interpreters has all but the shells, whose -c is no option with a value.
var interpreters = map[string]interpreter{
	"eval":    {mode: Shell, operands: allOperands},
	"watch":   {mode: Shell, operands: allOperands, valued: "n"},
	"trap":    {mode: Shell, operands: firstOperand},
	"ssh":     {mode: Shell, operands: allAfterHost, valued: "BbcDEeFIiJLlmOoPpQRSWw"},
	"su":      {mode: Shell, options: "-c --command"},
	"runuser": {mode: Shell, options: "-c --command"},
	"flock":   {mode: Shell, options: "-c --command"},
	"script":  {mode: Shell, options: "-c --command"},
	"gcloud":  {mode: Shell, options: "--command"},

	"psql":              {mode: PostgreSQL, options: "-c --command"},
	"mysql":             {mode: MySQL, options: "-e --execute"},
	"mariadb":           {mode: MySQL, options: "-e --execute"},
	"sqlite3":           {mode: SQLite, options: "-cmd", operands: eachAfterAddress},
	"duckdb":            {mode: PostgreSQL, options: "-c -s -cmd", operands: eachAfterAddress},
	"bq":                {mode: BackslashSQL, operands: lastOperand},
	"hive":              {mode: BackslashSQL, options: "-e"},
	"beeline":           {mode: BackslashSQL, options: "-e"},
	"spark-sql":         {mode: BackslashSQL, options: "-e"},
	"impala-shell":      {mode: BackslashSQL, options: "-q --query"},
	"clickhouse-client": {mode: BackslashSQL, options: "-q --query"},
	"snowsql":           {mode: OtherSQL, options: "-q --query"},
	"sqlcmd":            {mode: SQLite, options: "-q -Q"},
	"trino":             {mode: OtherSQL, options: "--execute"},
	"presto":            {mode: OtherSQL, options: "--execute"},
	"sqlplus":           {mode: OtherSQL},

	"python":  {mode: Python, options: "-c", runsFile: true, valued: "WX"},
	"node":    {mode: otherCode, options: "-e -p --eval --print", runsFile: true},
	"perl":    {mode: otherCode, options: "-e -E", runsFile: true},
	"ruby":    {mode: otherCode, options: "-e", runsFile: true},
	"php":     {mode: otherCode, options: "-r", runsFile: true},
	"Rscript": {mode: otherCode, options: "-e", runsFile: true},
	"awk":     {mode: otherCode, operands: firstOperand, valued: "Fv"},
	"gawk":    {mode: otherCode, operands: firstOperand, valued: "Fv"},
}

// launchers run a command that comes somewhere among their arguments, and pass their standard input on to it.
var launchers = []string{
	"docker", "docker-compose", "podman", "kubectl", "oc", "find", "chroot", "nsenter", "gosu", "sshpass", "conda", "poetry", "uv", "ssh",
}

var (
	pythonRE  = regexp.MustCompile(`^python[\d.]*$`)
	clusterRE = regexp.MustCompile(`^-[A-Za-z0-9]{1,4}$`)
)

// code is some of a command's words, which a second interpreter reads as one text.
type code struct {
	mode       Mode
	start, end int // Indexes of the words.
	option     int // How many bytes of the first word are the option's name, as in --command=TEXT.
}

// reading is what the interpreter in a command reads.
type reading struct {
	codes []code
	input Mode // The language of its standard input; Text if it reads no code there.
	host  int  // The index of ssh's destination, or 0.
}

func (r reading) isCode(word int) bool {
	return slices.ContainsFunc(r.codes, func(c code) bool { return c.start <= word && word < c.end })
}

// findReading looks for an interpreter as the command's program, or else among its arguments, as in docker exec db psql -c.
func (c command) findReading() reading {
	if c.at >= len(c.words) || c.name == "echo" || c.name == "printf" {
		return reading{}
	}
	own, isInterpreter := c.readingAt(c.at)
	launches := slices.Contains(launchers, c.name)
	if isInterpreter && !launches {
		return own
	}
	for i := c.at + 1; i < len(c.words); i++ {
		if previous := c.words[i-1]; previous == "--name" || previous == "--link" || previous == "--network" {
			continue
		}
		inner, found := c.readingAt(i)
		switch byOption := interpreters[path.Base(c.words[i])].operands == noOperand; {
		case !found || c.namesInterpreter(i+1): // The first may be an image's name.
		case isInterpreter: // The remote shell reads all the words, so only the input is left to decide.
			own.input = inner.input
			return own
		case launches, byOption && len(inner.codes) > 0:
			return inner
		}
	}
	return own
}

func (c command) namesInterpreter(at int) bool {
	if at >= len(c.words) {
		return false
	}
	name := path.Base(c.words[at])
	_, known := interpreters[name]
	return known || slices.Contains(shells, name) || pythonRE.MatchString(name)
}

// readingAt takes the word at an index for the name of a program, and tells whether that is an interpreter.
func (c command) readingAt(at int) (reading, bool) {
	name := path.Base(c.words[at])
	if slices.Contains(shells, name) {
		script, inline, fromInput := c.shellArguments(at)
		switch {
		case inline && script < len(c.words):
			return reading{codes: []code{{mode: Shell, start: script, end: script + 1}}}, true
		case fromInput:
			return reading{input: Shell}, true
		}
		return reading{}, true
	}
	if pythonRE.MatchString(name) {
		name = "python"
	}
	program, known := interpreters[name]
	if !known || name == "bq" && !slices.Contains(c.words, "query") {
		return reading{}, false
	}

	first := c.firstOperand(at+1, program.valued)
	r := reading{codes: c.optionCodes(at, first, program)}
	add := func(start, end int) {
		if start < end && end <= len(c.words) {
			r.codes = append(r.codes, code{mode: program.mode, start: start, end: end})
		}
	}
	switch program.operands {
	case firstOperand:
		if !slices.Contains(c.words[at:first], "-f") { // With -f, awk has its program in a file.
			add(first, first+1)
		}
	case lastOperand:
		if last := len(c.words) - 1; last > first && !strings.HasPrefix(c.words[last], "--") {
			add(last, last+1)
		}
	case allOperands:
		add(first, len(c.words))
	case allAfterHost:
		r.host = first
		add(c.firstOperand(first+1, program.valued), len(c.words))
	case eachAfterAddress:
		for i := first + 1; i < len(c.words); i++ {
			if !r.isCode(i) && !strings.HasPrefix(c.words[i], "-") && !strings.HasPrefix(c.words[i-1], "-") {
				add(i, i+1)
			}
		}
	}
	hasFile := program.runsFile && first < len(c.words) && c.words[first] != "-"
	if len(r.codes) == 0 && !hasFile && program.operands != firstOperand && name != "gcloud" {
		r.input = program.mode
	}
	return r, true
}

// shellArguments reads the arguments of the shell at an index. script is the index of its file, or with -c of its text.
func (c command) shellArguments(at int) (script int, inline, fromInput bool) {
	script = c.firstOperand(at+1, "oO")
	has := func(letter string) bool {
		return slices.ContainsFunc(c.words[at:script], func(word string) bool {
			return strings.HasPrefix(word, "-") && !strings.HasPrefix(word, "--") && strings.Contains(word, letter)
		})
	}
	return script, has("c"), script == len(c.words) || has("s") || c.words[script] == "-"
}

// firstOperand returns the index of the first word from i on that is neither an option nor an option's value.
func (c command) firstOperand(i int, valued string) int {
	for ; i < len(c.words); i++ {
		word := c.words[i]
		if len(word) < 2 || word[0] != '-' {
			return i
		}
		// In a cluster such as -tp, the first letter that takes a value has the rest of the word, or else the next word.
		if word[1] != '-' && strings.IndexAny(word, valued) == len(word)-1 {
			i++
		}
	}
	return len(c.words)
}

// optionCodes finds the values of the options that give a program code.
func (c command) optionCodes(at, firstOperand int, program interpreter) []code {
	end := len(c.words)
	if program.runsFile {
		end = firstOperand
	}
	var codes []code
	for i := at + 1; i < end; i++ {
		word := c.words[i]
		for option := range strings.FieldsSeq(program.options) {
			isShort := len(option) == 2
			isNext := word == option || isShort && clusterRE.MatchString(word) && strings.HasSuffix(word, option[1:])
			if !isShort {
				option += "="
			}
			if isNext && i+1 < len(c.words) {
				codes = append(codes, code{mode: program.mode, start: i + 1, end: i + 2})
				i++
				break
			}
			if !isNext && strings.HasPrefix(word, option) && !clusterRE.MatchString(word) {
				codes = append(codes, code{mode: program.mode, start: i, end: i + 1, option: len(option)})
				break
			}
		}
	}
	return codes
}
