package remote_test

import (
	"io"
	"testing"

	"github.com/baram-dev/baram/internal/task/protocol"
	"github.com/baram-dev/baram/internal/task/remote"
	"github.com/baram-dev/baram/testkit/runnertest"
)

func TestAListingOfRunsCrossesToTheServer(t *testing.T) {
	fromCaller, toAnswerer := io.Pipe()
	fromAnswerer, toCaller := io.Pipe()
	defer toAnswerer.Close()
	defer toCaller.Close()
	server := &runnertest.Backend{Runs: map[string]protocol.Run{"one": {ID: 1}, "two": {ID: 2}}}
	remote.Answerer{Backend: server}.Serve(fromCaller, toCaller)

	listing := protocol.RunListing{RunQuery: protocol.RunQuery{RunIDs: []string{"two"}}}
	runs, err := remote.Dial(fromAnswerer, toAnswerer, func() {}).ListRuns(t.Context(), listing)
	if err != nil || len(runs) != 1 || runs[0].ID != 2 {
		t.Errorf("got %+v, %v", runs, err)
	}
}
