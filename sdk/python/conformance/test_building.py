"""The same lines build the same DAG on the SDK and in Airflow 2.11, or fail on both."""

import inspect
import json
import subprocess
import sys
from pathlib import Path

import pytest

PRELUDE = """
import copy, pendulum
from datetime import datetime, timedelta
from airflow import DAG, Dataset
from airflow.decorators import dag, setup, task, task_group, teardown
from airflow.decorators.setup_teardown import context_wrapper
from airflow.models import BaseOperator, Param
from airflow.models.baseoperator import chain, chain_linear
from airflow.operators.bash import BashOperator
from airflow.utils.dag_cycle_tester import check_cycle
from airflow.utils.edgemodifier import Label
from airflow.utils.task_group import TaskGroup

START = datetime(2024, 1, 1)
SEOUL = pendulum.datetime(2024, 1, 1, tz="Asia/Seoul")

def make(**arguments):
    return DAG("d", **{"schedule": None, **arguments})

def op(task_id, **arguments):
    return BashOperator(task_id=task_id, **{"bash_command": "true", **arguments})

def ops(names):
    return [op(name) for name in names]

@task
def work(x=None, y=None): ...

class Spy(BaseOperator):
    def __init__(self, table="none", **kwargs):
        self.given = kwargs
        super().__init__(**kwargs)
        self.table = table
    def execute(self, context):
        return self.table
"""


def build(prelude, lines, arguments):
    """Runs the lines in an open DAG `d`, and describes it with what they leave in `seen`."""
    scope = {}
    exec(prelude, scope)
    try:
        with eval(f"make({arguments})", scope) as dag:
            scope["d"] = dag
            exec(lines, scope)
        dag.validate()
        scope["check_cycle"](dag)
    except Exception as error:
        return {"error": f"{type(error).__name__}: {error}"}

    def of_task(task):
        names = """owner retries retry_delay pool queue is_setup is_teardown on_failure_fail_dagrun start_date end_date
            depends_on_past execution_timeout max_active_tis_per_dag label priority_weight_total task_type"""
        return {
            **{name: str(getattr(task, name)) for name in names.split()},
            "trigger_rule": str(task.trigger_rule),
            "upstream": sorted(task.upstream_task_ids),
            "params": task.params.dump(),
            "group": task.task_group.group_id,
        }

    return {
        "tasks": {task.task_id: of_task(task) for task in dag.tasks},
        "order": [task.task_id for task in dag.topological_sort()],
        "dates": [str(dag.start_date), str(dag.end_date), dag.timezone.name],
        "limits": [dag.max_active_runs, dag.max_active_tasks, dag.max_consecutive_failed_dag_runs],
        "seen": repr(scope.get("seen")),
    }


IN_GROUP = "with TaskGroup('g') as g:\n    b, c, e = ops('bce'); b >> e; c >> e\na, z = ops('az')\n"
SETUP = "s, t = ops('st'); t.as_teardown(setups=s)\n"

# Lines, or lines and the DAG's arguments.
ACCEPTED = {
    "a label into a group": IN_GROUP + "a >> Label('x') >> b",
    "a label out of a group": IN_GROUP + "b >> Label('x') >> z",
    "a label backwards": IN_GROUP + "b << Label('x') << a; z << Label('y') << c",
    "a label between groups": IN_GROUP + "a >> Label('x') >> g >> Label('y') >> z",
    "a label to a list": "a, b, c = ops('abc'); a >> Label('x') >> [b, c]; seen = d.get_edge_info('a', 'c')",
    "labels in a chain": "a, b, c, e = ops('abce'); chain(a, [Label('x'), Label('y')], [b, c], e)",
    "a label between outputs": "with TaskGroup('g'):\n    b = work(); c = work()\nwork() >> Label('x') >> c",
    "an empty list in chain_linear": "a, b, c = ops('abc'); chain_linear(a, [], b, c)",
    "an empty group": "a, z = ops('az'); a >> TaskGroup('g') >> z",
    "groups in order": IN_GROUP + "with TaskGroup('h') as h:\n    op('k')\nz >> h >> g >> a",
    "a group's relatives": IN_GROUP + "a >> g >> z; seen = g.upstream_task_ids, g.downstream_task_ids, g.has_task(b)",
    "a group that ends in a teardown": "with TaskGroup('g') as g:\n    "
    + SETUP
    + "    s >> op('w') >> t\ng >> op('z')",
    "a group of setup and teardown alone": "with TaskGroup('g') as g:\n    " + SETUP + "g >> op('z')",
    "a teardown's block": SETUP + "with t:\n    op('a') >> op('b')",
    "a setup's block": SETUP + "with s:\n    op('a'); op('b')",
    "nested blocks": SETUP + "with t:\n    op('a')\n    with op('u').as_teardown(setups=op('v')):\n        op('b')",
    "a block of several": SETUP + "u = op('u').as_teardown(setups=s)\nwith context_wrapper([t, u]):\n    op('a')",
    "roles set on outputs": "s, t = work(), work(); s.is_setup = True; t.is_teardown = True; s >> t",
    "a teardown that fails the run": "teardown(on_failure_fail_dagrun=True)(task(task_id='t')(lambda: 1))()",
    "a mapped group's argument": "task_group(group_id='g')(lambda x: work(1) >> work(x)).expand(x=work())",
    "a group used twice": "f = task_group(group_id='g')(lambda: work()); f() >> f()",
    "a group that is also outermost": """
f = task_group(group_id='g')(lambda: work()); f(); f()
with TaskGroup('outer'):
    f()""",
    "a group's id by position": "@task_group('other')\ndef load(): work()\nload()",
    "an output in a plain argument": "Spy.partial(task_id='m', table=work()).expand(params=[{}])",
    "partial in a group": "with TaskGroup('g'):\n    p = Spy.partial(task_id='m')\np.expand(table=['a'])",
    "a change to a mapped task": """
m = Spy.partial(task_id='m', retries=1).expand(table=['a'])
m.retries = 4; m.partial_kwargs['pool'] = 'p'
one = m.unmap({'table': 'a'}); seen = one.retries, one.pool, one.table, one.dag_id, m.partial_kwargs['retries']""",
    "an instance in a group": (
        """
with TaskGroup('g', default_args={'table': 'of_group'}):
    m = Spy.partial(task_id='m').expand(params=[{'b': 2}])
one = m.unmap({'params': {'b': 2}}); seen = one.task_id, one.table, one.owner, one.params""",
        "default_args={'owner': 'me'}, params={'a': 1}",
    ),
    "default_args for a function": ("seen = work(y=1).operator.op_kwargs", "default_args={'x': 7, 'y': 8}"),
    "what a subclass is given": (
        "given = Spy(task_id='a').given; seen = given['default_args'], given['params']",
        "default_args={'table': 't', 'other': 1}, params={'a': 1}",
    ),
    "the order of params": (
        """
op('a', params={'x': 'task', 'y': 'task'}, default_args={'params': {'y': 'own'}})
with TaskGroup('g', default_args={'params': {'x': 'group'}}):
    op('b', params={'x': 'task'}); op('c'); BaseOperator(task_id='e', params={'x': 'task'})""",
        "params={'x': 'dag', 'z': 'dag'}, default_args={'params': {'z': 'shared'}}",
    ),
    "default_args are copied": """
shared = {'email': ['a']}; other = make(default_args=shared); shared['email'].append('b')
seen = other.default_args""",
    "the zone of default_args": ("op('a')", "start_date=START, default_args={'start_date': SEOUL}"),
    "an end with no zone": (
        "op('a', end_date=datetime(2024, 3, 1))",
        "start_date=SEOUL, end_date=datetime(2024, 6, 1)",
    ),
    "dates as text": ("op('a')", "default_args={'start_date': '2024-01-01', 'end_date': '2024-02-01'}"),
    "old names": ("op('a', trigger_rule='dummy', task_concurrency=2)", "concurrency=3, max_active_tasks=5"),
    "assigned limits": "d.concurrency = 2; d.max_active_runs = 3",
    "arguments by position": "seen = DAG('e', 'text', None, start_date=START).description",
    "the DAG's own decorator": "d.task(task_id='a', retries=2)(lambda: 1)()",
    "equal and copied": """
a = op('a'); twin = copy.deepcopy(a); ready = a.prepare_for_execution(); ready.bash_command = 'other'
seen = a == twin, hash(a) == hash(twin), a == op('b'), a.output == a.output, a.bash_command, twin.dag is d""",
    "lineage signs": "a, b = ops('ab'); a > Dataset('x'); a | b; seen = len(a.outlets), b.inlets",
    "a dict of unknown types": """
def f() -> 'dict[str, Missing]': ...
def g() -> 'dict[str, int]': ...
seen = task(f).multiple_outputs, task(g).multiple_outputs""",
    "the order of conditions": """
seen = []
made = task.run_if(lambda _: seen.append(2) or (True, None))(task(pre_execute=lambda _: seen.append(1))(work.function))
made().operator._pre_execute_hook({})""",
    "params as objects": (
        "seen = [(k, p.value) for k, p in d.params.items()], d.params == {'a': 1}",
        "params={'a': 1}",
    ),
    "the tree": "a, b, c = ops('abc'); a >> [c, b]; seen = d.get_tree_view()",
}

# Lines or lines and arguments, and words of the SDK's error.
REJECTED = {
    "missing the start_date": ("", "schedule='@daily'"),
    "at most one of": ("", "schedule='@daily', schedule_interval='@daily', start_date=START"),
    "allowed_run_types": ("", "allowed_run_types=['manual']"),
    "'catchup' has an invalid type": ("", "catchup='False'"),
    "'dagrun_timeout' has an invalid type": ("", "dagrun_timeout=60"),
    "needs a valid default": ("", "schedule='@daily', start_date=START, params={'a': Param()}"),
    "with fail_stop": ("op('a', trigger_rule='all_done')", "fail_stop=True"),
    "Use keyword arguments": "BaseOperator('a')",
    "missing keyword argument 'bash_command'": "BashOperator(task_id='a')",
    "no argument named colour": "op('a', colour=1)",
    "'execution_timeout' has an invalid type": "op('a', execution_timeout=5)",
    "'depends_on_past' has an invalid type": "op('a', depends_on_past='False')",
    "cannot be less than 1": "op('a', pool_slots=0)",
    "cannot be 'sometimes'": "op('a', trigger_rule='sometimes')",
    "only Airflow 3 has": "op('a', trigger_rule='all_done_min_one_success')",
    "joined with >>": "op('a') > op('b')",
    "Cycle detected": "a, b = ops('ab'); a >> b >> a",
    "follows a setup": "op('s').as_setup() >> op('a', trigger_rule='all_done')",
    "both a setup and a teardown": "op('a').as_setup().as_teardown()",
    "is a teardown": "teardown(task(trigger_rule='all_done')(work.function))()",
    "not a group's id": "TaskGroup('a.b')",
    "group_display_name": "TaskGroup('a', group_display_name='A')",
    "nothing to join": "chain_linear(ops('ab'))",
    "partial() got an unexpected": "Spy.partial(task_id='a', colour=1).expand(table=[1])",
    "expand() got an unexpected": "Spy.partial(task_id='a').expand(colour=[1])",
    "unmappable argument: retries": "Spy.partial(task_id='a').expand(retries=[1])",
    "already specified argument: table": "Spy.partial(task_id='a', table=1).expand_kwargs([{}]).unmap({'table': 2})",
    "SLAs are unsupported": "Spy.partial(task_id='a', sla=timedelta(1)).expand(table=[1])",
    "custom key": "work.expand(x=work()['rows'])",
    "list of dicts": "work.expand_kwargs([1])",
    "missing a required argument: 'x'": "task(task_id='a')(lambda x: 1)()",
    "can't have a default": "task(task_id='a')(lambda ds='today': 1)()",
    "context variable ds": "task(task_id='a')(lambda ds: 1).expand(ds=[1])",
    "write @dag()": "dag(lambda: 1)()",
    "outside TaskInstance": "Spy(task_id='a', allow_nested_operators=False).execute({})",
}


def on_both(airflow2, case):
    lines, arguments = (case, "") if isinstance(case, str) else case
    return airflow2.both(build, PRELUDE, lines, arguments)


@pytest.mark.parametrize("name", ACCEPTED)
def test_the_same_dag_is_built(airflow2, name):
    ours, theirs = on_both(airflow2, ACCEPTED[name])
    assert "error" not in theirs
    assert ours == theirs


@pytest.mark.parametrize("words", REJECTED)
def test_what_airflow_rejects_is_rejected(airflow2, words):
    ours, theirs = on_both(airflow2, REJECTED[words])
    assert "error" in theirs
    assert words in ours.get("error", "")


SETTINGS = {
    "CORE__DEFAULT_TASK_RETRIES": "3",
    "CORE__DEFAULT_TASK_RETRY_DELAY": "7",
    "CORE__DEFAULT_TASK_EXECUTION_TIMEOUT": "90",
    "CORE__DEFAULT_TASK_WEIGHT_RULE": "upstream",
    "CORE__MAX_ACTIVE_RUNS_PER_DAG": "2",
    "CORE__MAX_ACTIVE_TASKS_PER_DAG": "5",
    "CORE__MAX_CONSECUTIVE_FAILED_DAG_RUNS_PER_DAG": "4",
    "OPERATORS__DEFAULT_OWNER": "data",
    "OPERATORS__DEFAULT_QUEUE": "heavy",
    "OPERATORS__ALLOW_ILLEGAL_ARGUMENTS": "True",
    "EMAIL__DEFAULT_EMAIL_ON_FAILURE": "False",
    "EMAIL__DEFAULT_EMAIL_ON_RETRY": "False",
}


def test_defaults_come_from_the_settings(airflow2):
    lines = "a = op('a', colour=1); a >> Spy.partial(task_id='m').expand(table=[1])\n"
    lines += "seen = a.email_on_failure, a.email_on_retry"
    program = f"import json\n{inspect.getsource(build)}\nprint(json.dumps(build({PRELUDE!r}, {lines!r}, '')))"
    environment = {**airflow2.environment, **{f"AIRFLOW__{name}": value for name, value in SETTINGS.items()}}

    def run(python, first=""):
        command = [python, "-W", "ignore", "-c", first + program]
        return json.loads(subprocess.check_output(command, env=environment, cwd=Path(__file__).parents[1]))

    ours = run(sys.executable, "import baram_sdk; baram_sdk.install()\n")
    assert ours == run(airflow2.python)
    assert ours["tasks"]["m"]["owner"] == "data"


def test_helpers_give_airflows_values(airflow2):
    def values():
        from datetime import datetime, timedelta

        from airflow.utils import dates, helpers
        from airflow.utils.state import State
        from airflow.utils.trigger_rule import TriggerRule
        from airflow.utils.types import DagRunType

        start, day = datetime(2024, 1, 30), timedelta(days=1)
        ranges = ({"end_date": datetime(2024, 2, 2)}, {"num": 2}, {"num": -2})
        sets = "finished unfinished failed_states success_states task_states dag_states finished_dr_states"
        return {
            "ranges": [list(map(str, dates.date_range(start, delta=day, **given))) for given in ranges],
            "parts": [list(part) for part in helpers.partition(bool, [0, 1, 2])],
            "flat": helpers.as_flattened_list([[1], [2, 3]]),
            "reduced": helpers.reduce_in_chunks(lambda sums, chunk: [*sums, sum(chunk)], [1, 2, 3], [], 2),
            "states": {name: sorted(map(str, getattr(State, name))) for name in sets.split()},
            "colours": {str(state): [State.color(state), State.color_fg(state)] for state in State.task_states},
            "rules": sorted(map(str, TriggerRule.all_triggers())),
            "type": str(DagRunType.from_run_id(DagRunType.SCHEDULED.generate_run_id(start))),
        }

    ours, theirs = airflow2.both(values)
    assert ours == theirs
