package harness

import (
	"sync"
	"testing"
)

// Together runs subtests all at once, and returns when they have ended. It is for those that mostly wait, since
// t.Parallel runs only as many as there are cores.
func Together(t *testing.T, tests map[string]func(t *testing.T)) {
	var all sync.WaitGroup
	for name, test := range tests {
		all.Go(func() { t.Run(name, test) })
	}
	all.Wait()
}
