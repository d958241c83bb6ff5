package bundle

import "slices"

// Outside is what a Python file has read or changed outside its upload as it loaded.
type Outside struct {
	// Reads is empty for a file that gives the same DAGs at every parse.
	Reads []Read
	// Changes have yet to be made, since the upload may be a dry run or be refused.
	Changes []VariableChange `json:"-"`
	// Stamps is for whoever wraps a PythonParser, to say in which state the reads found the variables and connections.
	Stamps map[Read]string `json:"-"`
}

// Read is one use of the world outside an upload.
type Read struct {
	// Kind is one of those in the SDK's runtime/reads.py. Name is the variable's key, the file's path and so on, or empty.
	Kind, Name string
	// File and Line are its place in the upload, if that is known. Phrase then says it all in words.
	File   string
	Line   int
	Phrase string
}

// The kinds of read that the server tells apart.
const (
	ReadOfClock      = "clock"
	ReadOfVariable   = "variable"
	ReadOfConnection = "connection"
	ChangeOfVariable = "variable_change"
)

// VariableChange sets a variable, or deletes it.
type VariableChange struct {
	Key, Value, Description string
	IsDeletion              bool
}

// mayListDAGs leaves out what any helper may read, such as the clock and the environment.
func (r Read) mayListDAGs() bool {
	return slices.Contains([]string{ReadOfVariable, ReadOfConnection, "file", "network", "process"}, r.Kind)
}
