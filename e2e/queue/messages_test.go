package queue

import (
	"context"
	"fmt"
	"net/http"
	"slices"
	"strings"
	"testing"

	"github.com/baram-dev/baram/e2e/harness"
	"github.com/baram-dev/baram/executors/queue/broker"
	"github.com/baram-dev/baram/internal/task/protocol"
	"github.com/baram-dev/baram/testkit/testbroker"
)

// connect returns a connection that ends with the test, or when that has waited for too long.
func connect(t *testing.T, url string) broker.Conn {
	t.Helper()
	dial, err := broker.New(url, nil)
	must(t, err)
	conn, err := dial(t.Context())
	must(t, err)
	ctx, cancel := context.WithTimeout(t.Context(), harness.Patience)
	t.Cleanup(cancel)
	context.AfterFunc(ctx, conn.Close)
	return conn
}

func depth(t *testing.T, conn broker.Conn, queue string) int {
	t.Helper()
	count, err := conn.Depth(t.Context(), queue)
	must(t, err)
	return count
}

// awaitAtLeast is for a queue that a server fills, since that repeats a message whose claim is slow.
func awaitAtLeast(t *testing.T, conn broker.Conn, queue string, want int) {
	t.Helper()
	harness.Eventually(t, fmt.Sprint(want, " messages or more"), func() bool { return depth(t, conn, queue) >= want })
}

// awaitDepth waits, since RabbitMQ's count is 0 while a queue is slow to answer.
func awaitDepth(t *testing.T, conn broker.Conn, queue string, want int) {
	t.Helper()
	harness.Eventually(t, fmt.Sprint(want, " messages"), func() bool { return depth(t, conn, queue) == want })
}

func take(t *testing.T, conn broker.Conn, queues ...string) protocol.Ref {
	t.Helper()
	taken, err := conn.Take(t.Context(), queues, 1)
	must(t, err)
	equal(t, len(taken), 1)
	return taken[0]
}

func refs(id string, count int) (all []protocol.Ref) {
	for round := range count {
		all = append(all, protocol.Ref{AttemptID: id, Round: round + 1})
	}
	return all
}

// The executor's search for lost messages rests on all of this.
func queuesKeepTheirOrder(t *testing.T, b *testbroker.Broker) {
	url, long := b.NewURL(t), strings.Repeat("é", 250)
	sender, taker := connect(t, url), connect(t, url)
	must(t, sender.Send(t.Context(), "a", refs("a", 3)))
	must(t, sender.Send(t.Context(), long, refs("b", 3)))
	for round := 1; round <= 2; round++ {
		taken := map[protocol.Ref]bool{take(t, taker, "a", long): true, take(t, taker, "a", long): true}
		equal(t, taken, map[protocol.Ref]bool{{AttemptID: "a", Round: round}: true, {AttemptID: "b", Round: round}: true})
		awaitDepth(t, sender, "a", 3-round)
	}
	must(t, sender.Purge(t.Context(), "a"))
	awaitDepth(t, sender, "a", 0)
	awaitDepth(t, sender, long, 1)

	// A taker that waits on two queues when both fill up leaves what it has no room for. RabbitMQ promises only
	// that what it takes back goes near the head.
	for _, most := range []int{1, 1, 2, 3, 4, 5} {
		first := make(chan []protocol.Ref, 1)
		go func() {
			taken, _ := taker.Take(t.Context(), []string{"x", "y"}, most) // An error comes with no messages.
			first <- taken
		}()
		awaitDepth(t, sender, "x", 0)
		awaitDepth(t, sender, "y", 0)
		must(t, sender.Send(t.Context(), "x", refs("x", 3)))
		must(t, sender.Send(t.Context(), "y", refs("y", 3)))
		taken := <-first
		if len(taken) == 0 || len(taken) > most {
			t.Fatalf("a taker with room for %d got %v", most, taken)
		}
		for _, queue := range []string{"x", "y"} {
			left, got := map[protocol.Ref]bool{}, map[protocol.Ref]bool{}
			for _, ref := range refs(queue, 3) {
				if !slices.Contains(taken, ref) {
					left[ref] = true
				}
			}
			awaitDepth(t, sender, queue, len(left))
			for range len(left) {
				got[take(t, sender, queue)] = true
			}
			equal(t, got, left)
		}
	}
}

func lostAndRepeatedMessagesDoNoHarm(t *testing.T, b *testbroker.Broker) {
	s, g := install(t, b), newGate(t)
	conn := connect(t, s.url)
	s.Upload(g.dag("d", defaults(3)...), g.dag("cancelled", defaults(8)...))
	cancelled := s.Trigger("cancelled", nil)
	awaitAtLeast(t, conn, "default", 8)
	s.Must(http.MethodPost, cancelled.Path+"/cancel", nil)
	awaitDepth(t, conn, "default", 0)

	run := s.Trigger("d", nil)
	awaitAtLeast(t, conn, "default", 3)
	dropped := take(t, conn, "default") // As by a worker that dies before its claim.
	s.AwaitOutput("sent again")
	awaitAtLeast(t, conn, "default", 3)
	must(t, conn.Send(t.Context(), "default", []protocol.Ref{dropped, {AttemptID: "unknown", Round: 1}, {}}))
	s.startWorker()
	g.awaitStarts(3)
	awaitDepth(t, conn, "default", 0)
	g.open()
	run.Expect("success")
	g.startedOnce(3)
}
