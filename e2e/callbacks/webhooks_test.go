package callbacks

import (
	"encoding/json"
	"fmt"
	"net/http"
	"net/mail"
	"net/url"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync/atomic"
	"syscall"
	"testing"

	"github.com/baram-dev/baram/e2e/harness"
	"github.com/baram-dev/baram/testkit/mailtest"
)

func TestRetryCallbackFiresTwiceAndFailureCallbackOnce(t *testing.T) {
	t.Parallel()
	harness.Each(t, harness.Options{}, func(t *testing.T, s *harness.Server) {
		r := listen(t, nil)
		s.Upload(r.into(`
dag_id: doomed
on_success_callback: {url: RECEIVER/dag-success}
on_failure_callback: {url: RECEIVER/dag-failure}
default_args:
  retries: 2
  retry_delay: 0
  on_success_callback: {url: RECEIVER/success}
  on_retry_callback: {url: RECEIVER/retry}
  on_failure_callback: {url: RECEIVER/failure}
tasks:
  - {task_id: exits, operator: bash, bash_command: "echo going down; exit 3"}
  - {task_id: killed, operator: bash, bash_command: "echo pid $$ waits; exec sleep 600"}
  - {task_id: never, operator: empty, upstream: [exits]}`))
		run := s.Trigger("doomed", map[string]string{"dag_run_id": "a+b:1"})
		for try := 1; try <= 3; try++ {
			var pid int
			harness.Eventually(t, "the task's process", func() bool {
				log := s.Do("GET", fmt.Sprint(run.Path, "/taskInstances/killed/logs/", try), nil, "Accept", "text/plain").Body
				if found := printedPID.FindStringSubmatch(log); found != nil {
					pid, _ = strconv.Atoi(found[1])
				}
				return pid > 1
			})
			if err := syscall.Kill(pid, syscall.SIGKILL); err != nil {
				t.Fatal(err)
			}
		}
		run.Expect("failed")
		settled(t, s)

		secret := s.Get("/webhooks/secret").String("secret")
		var got []string
		for _, m := range r.all() {
			got = append(got, fmt.Sprintln(m.Data["task_id"], m.Data["try_number"], m.Path, m.Type, m.Data["state"]))
			if !m.signedWith(t, secret) || m.Data["dag_run_id"] != run.ID || m.Data.String("error") == "" {
				t.Errorf("got %v %s", m.Header, m.Body)
			}
			page := fmt.Sprint("/grid?dag_run_id=", url.QueryEscape(run.ID), "&task_id=exits&try_number=", m.Data["try_number"])
			if link := m.Data.String("log_url"); m.Data["task_id"] == "exits" && (!strings.HasPrefix(link, s.URL+"/dags/") || !strings.HasSuffix(link, page)) {
				t.Errorf("%s is not the try's log", m.Data["log_url"])
			}
		}
		slices.Sort(got)
		const want = `<nil> <nil> /dag-failure dag_run.failed failed
exits 1 /retry task.retrying up_for_retry
exits 2 /retry task.retrying up_for_retry
exits 3 /failure task.failed failed
killed 1 /retry task.retrying up_for_retry
killed 2 /retry task.retrying up_for_retry
killed 3 /failure task.failed failed
`
		if strings.Join(got, "") != want {
			t.Errorf("got\n%s", strings.Join(got, ""))
		}
	})
}

var printedPID = regexp.MustCompile(`pid (\d+) waits`)

const trivial = "{dag_id: sales, tasks: [{task_id: load, operator: empty}]}"

func TestSubscriptionSignaturesAndRedelivery(t *testing.T) {
	t.Parallel()
	s, r := harness.Start(t, harness.Options{}), listen(t, nil)
	const own = "whsec_c2VjcmV0IG9mIHRoZSByZWNlaXZlcidzIG93bg=="
	s.Must("POST", "/connections", map[string]string{"connection_id": "ops", "conn_type": "http", "host": r.URL + "/own", "password": own})
	s.Must("POST", "/webhooks", r.into(`{"url": "RECEIVER/all", "types": ["dag_run.succeeded"], "dags": ["sal*"]}`))
	s.Upload(trivial, "{dag_id: payroll, on_success_callback: {conn_id: ops}, tasks: [{task_id: pay, operator: empty}]}")
	old := s.Get("/webhooks/secret").String("secret")

	s.Trigger("payroll", nil).Expect("success")
	if m := r.await(1)[0]; m.Path != "/own" || !m.signedWith(t, own) || m.signedWith(t, old) {
		t.Errorf("by connection: %+v", m)
	}
	s.Trigger("sales", nil).Expect("success")
	settled(t, s)
	first := r.await(2)[1]
	forged := first
	forged.Body = strings.Replace(first.Body, "sales", "Sales", 1)
	if first.Path != "/all" || !first.signedWith(t, old) || forged.signedWith(t, old) {
		t.Errorf("by subscription: %+v", first)
	}

	fresh := s.Must("POST", "/webhooks/secret/rotate", nil).String("secret")
	s.Must("POST", "/webhookDeliveries/"+first.id()+"/redeliver", nil)
	settled(t, s)
	all := r.all()
	if again := all[len(all)-1]; len(all) != 3 || again.id() != first.id() || again.Body != first.Body || !again.signedWith(t, fresh) || !again.signedWith(t, old) {
		t.Errorf("got %+v", all)
	}
}

func TestSlackAndEmailAlerts(t *testing.T) {
	t.Parallel()
	r := listen(t, nil)
	smtp, inbox := mailtest.Start(t, mailtest.StartTLS)
	account, _ := json.Marshal(map[string]any{
		"conn_type": "smtp", "host": smtp.Host, "port": smtp.Port, "login": smtp.Login, "password": smtp.Password, "extra": smtp.Extra,
	})
	s := harness.Start(t, harness.Options{Env: []string{"AIRFLOW_CONN_SMTP_DEFAULT=" + string(account), "AIRFLOW_CONN_ALERTS=" + r.URL}})
	s.Upload(`
dag_id: sales
on_failure_callback: {conn_id: alerts, format: slack, body: "<!here> {{ dag_run.conf.note }}"}
default_args: {email: [data@example.com], retries: 1, retry_delay: 0, operator: bash, bash_command: exit 3}
tasks:
  - {task_id: load, on_failure_callback: {conn_id: alerts, format: slack}}
  - {task_id: quiet, email_on_retry: false, email_on_failure: false}`)
	s.Trigger("sales", `{"dag_run_id": "nightly", "conf": {"note": "<!channel> \"서울\""}}`).Expect("failed")
	settled(t, s)

	var texts, subjects []string
	for _, m := range r.all() {
		texts = append(texts, m.Text)
	}
	slices.Sort(texts)
	if len(texts) != 2 || !strings.HasPrefix(texts[0], "*Task sales.load failed on try 2*\nRun: nightly") ||
		!strings.HasSuffix(texts[0], "&amp;task_id=load&amp;try_number=2|Log>") || texts[1] != `<!here> &lt;!channel&gt; "서울"` {
		t.Errorf("Slack got %q", texts)
	}
	for range len(inbox) {
		received := <-inbox
		parsed, err := mail.ReadMessage(strings.NewReader(string(received.Data)))
		if err != nil || !received.Encrypted || fmt.Sprint(received.To) != "[data@example.com]" {
			t.Fatalf("got %+v: %v", received, err)
		}
		subjects = append(subjects, parsed.Header.Get("Subject"))
	}
	slices.Sort(subjects)
	if !slices.Equal(subjects, []string{"[Baram] Task sales.load failed on try 1 and will be retried", "[Baram] Task sales.load failed on try 2"}) {
		t.Errorf("the mailbox got %q", subjects)
	}
}

func TestADeadReceiverDelaysNobody(t *testing.T) {
	t.Parallel()
	s, healthy := harness.Start(t, harness.Options{}), listen(t, nil)
	silent := listen(t, func(_ http.ResponseWriter, in *http.Request) { hang(t, in) })
	broken := listen(t, func(http.ResponseWriter, *http.Request) { panic(http.ErrAbortHandler) })
	const tasks = 40
	document := fmt.Sprintf("dag_id: chain\ndefault_args: {operator: bash, bash_command: 'true', on_success_callback: [{url: '%s'}, {url: '%s'}, {url: '%s'}]}\n"+
		"tasks:\n- {task_id: t0}\n", silent.URL, broken.URL, healthy.URL)
	for i := 1; i < tasks; i++ {
		document += fmt.Sprintf("- {task_id: t%d, upstream: [t%d]}\n", i, i-1)
	}
	s.Upload(document)
	s.Trigger("chain", nil).Expect("success")
	healthy.await(tasks)

	// Had anything waited for the silent receiver, all of its first tries would have come and timed out by now.
	if n := len(silent.await(1)); n >= tasks {
		t.Errorf("the silent receiver has had %d requests", n)
	}
	harness.Eventually(t, "the history", func() bool { return deliveries(s, "state=delivered") == tasks })
	if pending := deliveries(s, "state=pending"); pending != 2*tasks {
		t.Errorf("%d deliveries are pending", pending)
	}
}

func TestDeliveriesResumeAfterKill9(t *testing.T) {
	t.Parallel()
	harness.Each(t, harness.Options{}, func(t *testing.T, s *harness.Server) {
		var mended atomic.Bool
		r := listen(t, func(w http.ResponseWriter, in *http.Request) {
			switch {
			case mended.Load():
			case in.URL.Path == "/slow":
				hang(t, in)
			default:
				w.Header().Set("Retry-After", "3600")
				w.WriteHeader(http.StatusServiceUnavailable)
			}
		})
		s.Upload(r.into("{dag_id: sales, on_success_callback: [{url: 'RECEIVER/slow'}, {url: 'RECEIVER/busy'}], tasks: [{task_id: load, operator: empty}]}"))
		s.Trigger("sales", nil).Expect("success")
		before := r.await(2)
		harness.Eventually(t, "the busy answer to be stored", func() bool { return strings.Contains(s.Get("/webhookDeliveries").Body, `"last_status":503`) })

		s.Kill()
		mended.Store(true)
		s.Start()
		settled(t, s)
		secret, after := s.Get("/webhooks/secret").String("secret"), r.all()[2:]
		for _, first := range before {
			if !first.signedWith(t, secret) || !slices.ContainsFunc(after, func(m message) bool { return m.id() == first.id() && m.Body == first.Body }) {
				t.Errorf("%+v is not among %+v", first, after)
			}
		}
		if total := deliveries(s, ""); total != 2 || deliveries(s, "state=delivered") != 2 {
			t.Errorf("the history has %d deliveries", total)
		}
	})
}

func TestDeniedAddressesAreNotDialled(t *testing.T) {
	t.Parallel()
	s, r := harness.Start(t, harness.Options{Flags: []string{"--webhook-deny", "127.0.0.0/8"}}), listen(t, nil)
	s.Must("POST", "/webhooks", r.into(`{"url": "RECEIVER/s3cret", "types": ["dag_run.succeeded"]}`))
	s.Upload(trivial)
	s.Trigger("sales", nil).Expect("success")
	settled(t, s)
	history := s.Get("/webhookDeliveries?state=failed").Body
	if len(r.all()) > 0 || !strings.Contains(history, "webhook_deny") || strings.Contains(history+s.Output(), "s3cret") {
		t.Errorf("the receiver got %v, and the history is %s", r.all(), history)
	}
}
