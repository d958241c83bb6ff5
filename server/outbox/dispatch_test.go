package outbox

import (
	"errors"
	"fmt"
	"log/slog"
	"net/http"
	"net/netip"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"gorm.io/gorm"

	"github.com/baram-dev/baram/internal/dag"
	"github.com/baram-dev/baram/models"
	"github.com/baram-dev/baram/models/record"
	"github.com/baram-dev/baram/testkit/testdb"
)

func TestRetriesUnderOneIDThenGivesUpUntilRedelivered(t *testing.T) {
	eachOutbox(t, func(t *testing.T, h *harness) {
		var seen atomic.Int32
		r := newReceiver(t, func(w http.ResponseWriter, _ *http.Request) {
			if seen.Add(1) < 6 {
				w.WriteHeader(http.StatusBadGateway)
			}
		})
		h.start()
		id := h.send(failure(&dag.Target{URL: r.URL}))
		if d := h.ends(id, record.DeliveryFailed, 3, "502 Bad Gateway"); d.LastStatus != http.StatusBadGateway {
			t.Errorf("status %d", d.LastStatus)
		}
		must(h.Redeliver(t.Context(), id))
		if d := h.ends(id, record.DeliveryDelivered, 6, ""); d.LastError != "" {
			t.Errorf("the error stays: %s", d.LastError)
		}
		first := r.next()
		for range 5 {
			if again := r.next(); again.Header.Get("Webhook-Id") != id || again.body != first.body {
				t.Errorf("a retry differs: %v %s", again.Header, again.body)
			}
		}
	})
}

func TestBackoff(t *testing.T) {
	policy, now, down := New(Config{}).retries, logicalDate, errors.New("down")
	d := policy.after(*failure(nil), down, now)
	if wait := d.NextTryAt.Sub(now); wait < time.Second || wait > 5*time.Second {
		t.Errorf("the first retry comes after %s", wait)
	}
	for d.State == record.DeliveryPending {
		now = d.NextTryAt
		d = policy.after(d, down, now)
	}
	if total := now.Sub(logicalDate); total < 24*time.Hour || total > 27*time.Hour {
		t.Errorf("gave up after %s", total)
	}
	busy := verdict(&http.Response{StatusCode: http.StatusTooManyRequests, Header: http.Header{"Retry-After": {"100"}}}, "")
	if wait := policy.after(*failure(nil), busy, now).NextTryAt.Sub(now); wait < 100*time.Second || wait > 110*time.Second {
		t.Errorf("told to wait 100 s, waits %s", wait)
	}
}

func TestRestartResumesAtOnce(t *testing.T) {
	eachOutbox(t, func(t *testing.T, h *harness) {
		var mended atomic.Bool
		r := newReceiver(t, func(w http.ResponseWriter, in *http.Request) {
			switch {
			case mended.Load():
			case in.URL.Path == "/hangs":
				<-in.Context().Done()
			default:
				w.WriteHeader(http.StatusInternalServerError)
			}
		})
		h.retries = retryPolicy{first: time.Hour, longest: time.Hour, tries: 3}
		stop := h.start()
		interrupted := h.send(failure(&dag.Target{URL: r.URL + "/hangs"}))
		r.next()
		waiting := h.send(failure(&dag.Target{URL: r.URL}))
		h.until("the first try has failed", func() bool { return h.find(waiting).Tries == 1 })
		stop()

		mended.Store(true)
		h.start()
		h.ends(interrupted, record.DeliveryDelivered, 1, "")
		h.ends(waiting, record.DeliveryDelivered, 2, "")
	})
}

func TestSlowReceiversDelayNoOther(t *testing.T) {
	eachOutbox(t, func(t *testing.T, h *harness) {
		release := make(chan struct{})
		r := newReceiver(t, func(_ http.ResponseWriter, in *http.Request) {
			if in.URL.Path != "/quick" {
				select {
				case <-release:
				case <-in.Context().Done():
				}
			}
		})
		// One receiver's backlog fills pages of the scan, and all of them together crowd the dispatcher.
		var backlog []any
		for i := range 2*scanRows + 40*perReceiver {
			backlog = append(backlog, failure(&dag.Target{URL: fmt.Sprint(r.URL, "/", max(0, i/perReceiver-2*scanRows/perReceiver))}))
		}
		h.create(backlog...)
		stop := h.start()
		for range 3 {
			h.ends(h.send(failure(&dag.Target{URL: r.URL + "/quick"})), record.DeliveryDelivered, 1, "")
		}
		if hanging := len(r.requests) - 3; hanging > crowded+40 {
			t.Errorf("%d requests are under way", hanging)
		}

		close(release)
		h.until("the backlog is gone", func() bool { return len(must(models.PendingDeliveries(h.cfg.Store.Read(t.Context()), "", 1))) == 0 })
		stop()
		if got := len(r.requests); got != len(backlog)+3 {
			t.Errorf("%d requests for %d deliveries", got, len(backlog)+3)
		}
	})
}

func TestRidesOutAFaultOfTheDatabase(t *testing.T) {
	h := newHarness(t, testdb.SQLite(t))
	rename := func(from, to string) {
		if err := h.cfg.Store.Write(t.Context(), func(tx *gorm.DB) error { return tx.Exec("ALTER TABLE " + from + " RENAME TO " + to).Error }); err != nil {
			t.Error(err)
		}
	}
	faults := make(faultLog, 100)
	h.cfg.Logger = slog.New(slog.NewTextHandler(faults, nil))
	r := newReceiver(t, func(http.ResponseWriter, *http.Request) { rename("deliveries", "away") })
	h.start()
	id := h.send(failure(&dag.Target{URL: r.URL}))
	r.next()
	<-faults
	rename("away", "deliveries")
	h.ends(id, record.DeliveryDelivered, 1, "")
	if len(r.requests) > 0 {
		t.Error("sent twice")
	}
}

type faultLog chan string

func (l faultLog) Write(line []byte) (int, error) {
	l <- string(line)
	return len(line), nil
}

func TestFailuresNeverShowTheURL(t *testing.T) {
	h := newHarness(t, testdb.SQLite(t))
	r := newReceiver(t, func(w http.ResponseWriter, in *http.Request) {
		switch in.URL.Query().Get("answer") {
		case "redirect":
			http.Redirect(w, in, "/followed/hidden", http.StatusTemporaryRedirect)
		case "gone":
			http.Error(w, in.URL.String(), http.StatusGone)
		case "hang-up":
			panic(http.ErrAbortHandler)
		}
	})
	stop := h.start()
	base := strings.Replace(r.URL, "://", "://hidden:hidden@", 1) + "/hidden?answer="
	for _, c := range []struct {
		url   string
		tries int
		want  string
	}{
		{base + "redirect", 3, "redirects are not followed"},
		{base + "gone", 1, "410 Gone"},
		{base + "hang-up", 3, "post to " + r.URL + "/***"},
	} {
		if d := h.ends(h.send(failure(&dag.Target{URL: c.url})), record.DeliveryFailed, c.tries, c.want); strings.Contains(d.LastError, "hidden") {
			t.Errorf("the history shows the URL: %s", d.LastError)
		}
	}
	stop()
	if log := h.log.String(); strings.Contains(log, "hidden") || strings.Count(log, "failed for good") != 3 {
		t.Errorf("the log:\n%s", log)
	}
	for range len(r.requests) {
		if r.next().URL.Path != "/hidden" {
			t.Error("followed a redirect")
		}
	}
}

func TestDenyListIsCheckedOnTheAddressDialled(t *testing.T) {
	h := newHarness(t, testdb.SQLite(t))
	h.client = newClient([]netip.Prefix{netip.MustParsePrefix("127.0.0.0/8"), netip.MustParsePrefix("::1/128")})
	r := newReceiver(t, nil)
	h.start()
	for _, host := range []string{"127.0.0.1", "localhost", "[::ffff:127.0.0.1]"} {
		h.ends(h.send(failure(&dag.Target{URL: strings.Replace(r.URL, "127.0.0.1", host, 1)})), record.DeliveryFailed, 1, "webhook_deny")
	}
	if len(r.requests) > 0 {
		t.Error("a request got through")
	}
}
