package jinja

import "cmp"

const (
	maxSteps   = 5_000_000 // About a second of work.
	maxMemory  = 256 << 20 // All that a session allocates, freed or not.
	maxString  = 32 << 20
	maxDepth   = 1000 // Of evaluation, and of the values that are walked.
	maxNesting = 250  // Of the source.
	maxTokens  = 500_000
	maxRange   = 100_000 // As in Jinja's sandbox.
	maxIntBits = 14_000  // About the 4,300 digits that Python agrees to print.

	valueSize    = 32 // What one item of a list is charged.
	entrySize    = 128
	bytesPerStep = 64 // Scanning text is charged at this rate.
)

// Session holds the names and the budget of one or more renders, which run one at a time.
type Session struct {
	// Lookup supplies a top-level name. It is asked once for each name.
	Lookup func(s *Session, name string) (Value, bool)
	// MaxOutput bounds the output of each render, in bytes.
	MaxOutput int
	// MaxSteps, if set, lowers the bound on the session's work.
	MaxSteps int

	env                  *Env
	names                map[string]Value
	steps, memory, depth int
	offset               int  // What is being evaluated, for errors.
	mutated              bool // See marks.go.
}

func (s *Session) step(n int) {
	s.steps += n
	if limit := cmp.Or(s.MaxSteps, maxSteps); s.steps > limit {
		Fail("the template takes more than %d steps; move this work into the task", limit)
	}
}

// scan charges for reading n bytes of text.
func (s *Session) scan(n int) { s.step(1 + n/bytesPerStep) }

// reserve charges for count things of one size. It comes before the allocation.
func (s *Session) reserve(count, size int) {
	if count <= 0 || size <= 0 {
		return
	}
	if count > (maxMemory-s.memory)/size {
		Fail("the template needs more than %d MiB of memory; move this work into the task", maxMemory>>20)
	}
	s.memory += count * size
}

// ReserveText charges for a string of count times size bytes, before it is made.
func (s *Session) ReserveText(count, size int) {
	if size > 0 && count > maxString/size {
		Fail("a string would be longer than %d MiB; move this work into the task", maxString>>20)
	}
	s.reserve(count, size)
}

// enter and leave bracket each level of a recursion.
func (s *Session) enter() {
	s.step(1)
	s.depth++
	if s.depth > maxDepth {
		Fail("nested more than %d deep: a macro calls itself without end, or a value holds itself", maxDepth)
	}
}

func (s *Session) leave() { s.depth-- }

// scope holds the variables of a template, a loop's pass, a macro's call or a with block.
type scope struct {
	parent *scope
	vars   map[string]Value
}

func (sc *scope) set(name string, v Value) {
	if sc.vars == nil {
		sc.vars = map[string]Value{}
	}
	sc.vars[name] = v
}

func (s *Session) resolve(name string, sc *scope) Value {
	for ; sc != nil; sc = sc.parent {
		if v, ok := sc.vars[name]; ok {
			return v
		}
	}
	if v, ok := s.names[name]; ok {
		return v
	}
	if v, ok := s.Lookup(s, name); ok {
		if s.names == nil {
			s.names = map[string]Value{}
		}
		s.names[name] = v
		return v
	}
	if f, ok := globals[name]; ok {
		return Value{v: &function{name: name, builtin: f}}
	}
	return Undefined("%s is undefined", name)
}
