//go:build airflow3

package answers_test

import (
	"net/http"
	"strings"
	"testing"

	"github.com/baram-dev/baram/e2e/harness"
	"github.com/baram-dev/baram/testkit/airflowtest"
)

const airflow3DAGs = `
from airflow.providers.standard.operators.bash import BashOperator
from airflow.providers.standard.operators.hitl import HITLEntryOperator
from airflow.sdk import DAG, Param, task


class OwnBash(BashOperator):
    """Runs on Airflow's SDK, whereas Go may run a plain BashOperator."""


class AskTwice(HITLEntryOperator):
    def execute_complete(self, context, event):
        if context["ti"].xcom_pull(self.task_id, key="first") is None:
            context["ti"].xcom_push("first", event["params_input"]["note"])
            self.subject = "Second?"
            self.execute(context)
        return super().execute_complete(context, event)


FORM = "ti.xcom_pull('ask').params_input"

with DAG("form"):
    ask = HITLEntryOperator(
        task_id="ask",
        subject="Go on?",
        params={
            "note": Param("", type="string"),
            "listed": Param("true", enum=["true", "echo $((3+3))"]),
            "preset": Param("echo $((4+4))", type="string"),
            "overridden": Param("true", type="string"),
        },
    )

    @task
    def shout(answer):
        return [answer["params_input"]["note"].upper()]

    @task.bash
    def built(answer):
        return f'echo "{answer["params_input"]["note"]}"'

    ask >> BashOperator(task_id="plain", bash_command='echo "{{ %s.note }}"' % FORM)
    ask >> OwnBash(task_id="hosted", bash_command='echo "{{ %s.note }}"' % FORM)
    ask >> OwnBash(task_id="listed", bash_command="{{ %s.listed }}" % FORM)
    ask >> OwnBash(task_id="preset", bash_command="{{ %s.preset }}" % FORM)
    ask >> OwnBash(task_id="overridden", bash_command="{{ %s.overridden }}" % FORM)
    shout(ask.output) >> OwnBash(task_id="relayed", bash_command="echo \"{{ ti.xcom_pull('shout')[0] }}\"")
    built(ask.output)

with DAG("formless"):
    ask = HITLEntryOperator(task_id="ask", subject="Go on?")
    ask >> OwnBash(task_id="key", bash_command='echo "{{ %s | first }}"' % FORM)

with DAG("twice"):
    ask = AskTwice(task_id="ask", subject="First?", params={"note": Param("", type="string")})
    ask >> OwnBash(task_id="first", bash_command="echo \"{{ ti.xcom_pull('ask', key='first') }}\"") >> OwnBash(
        task_id="copy", bash_command="echo \"{{ ti.xcom_pull('first') }}\""
    )
`

func TestAnAnswerStaysTextOnAirflow3(t *testing.T) {
	t.Parallel()
	s := harness.Start(t, harness.Options{Flags: []string{"--python", airflowtest.Python(t)}})
	if reply := s.TryUpload("airflow=3", map[string]string{"forms.py": airflow3DAGs}); reply.Status != http.StatusOK {
		t.Fatalf("upload: %s", reply.Body)
	}

	// Airflow makes a conf's value the default of the field with its name. That does not make it the author's.
	form := s.Trigger("form", `{"conf": {"overridden": "echo $((9+9))"}}`)
	answer(s, form, "ask", "OK", harness.Object{"note": typed, "listed": "echo $((3+3))"})
	form.Wait()
	wantResults(t, form, map[string]string{
		"plain": typed, "hosted": typed, "relayed": strings.ToUpper(typed), "listed": "6", "preset": "8",
	})
	wantRefusals(t, form, map[string]string{
		"built":      `params_input["note"] of the answer to the task "ask", which comes from a person`,
		"overridden": `conf["overridden"]`,
	})

	formless := s.Trigger("formless", nil)
	answer(s, formless, "ask", "OK", harness.Object{typed: 1})
	formless.Wait()
	wantResults(t, formless, map[string]string{"key": typed})

	twice := s.Trigger("twice", nil)
	answerBoth := func(first string) {
		answer(s, twice, "ask", "OK", harness.Object{"note": first})
		harness.Eventually(t, "the second question", func() bool {
			return s.Get(twice.Path+"/taskInstances/ask/approval").String("subject") == "Second?"
		})
		answer(s, twice, "ask", "OK", harness.Object{"note": "harmless"})
		twice.Wait()
	}
	answerBoth(typed)
	wantResults(t, twice, map[string]string{"first": typed, "copy": typed})

	// The earlier answer is still known once the try that got it has been cleared.
	clearTask(s, twice, "ask")
	answerBoth("harmless")
	clearTask(s, twice, "copy")
	twice.Wait()
	wantResults(t, twice, map[string]string{"copy": typed})
}
