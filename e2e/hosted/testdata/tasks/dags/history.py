from airflow.sdk import DAG, TaskGroup, Variable, task

with DAG("history", tags=["b", "a"]):
    with TaskGroup("group"):
        day = task(lambda ds: ds, task_id="day")()
    each = task(lambda n: n, task_id="each").expand(n=[1, 2])

    @task(multiple_outputs=False)
    def ask(ti, run_id, logical_date, prev_data_interval_start_success):
        previous = ti.get_previous_dagrun()
        own = {"dag_id": "history", "run_ids": [run_id]}
        answers = {
            "count": [
                ti.get_ti_count(**own),
                ti.get_ti_count(**own, states=["null"]),
                ti.get_ti_count(**own, map_index=1),
                ti.get_ti_count("history", task_group_id="group", states=["success"]),
                ti.get_ti_count("history", logical_dates=[logical_date], task_ids=["each"]),
            ],
            "states": ti.get_task_states(**own, task_ids=["each", "later"], task_group_id="group")[run_id],
            "runs": [ti.get_dr_count("history"), ti.get_dr_count("history", states=["success"]), ti.get_dagrun_state("history", run_id)],
            "previous": previous and [previous.run_id, previous.state, str(prev_data_interval_start_success)[:10]],
            "days": ti.xcom_pull("group.day", include_prior_dates=True),
            "newer": None,
        }
        if hasattr(Variable, "keys"):  # Since Airflow 3.3.
            instance = ti.get_previous_ti(state="success")
            answers["newer"] = [
                instance and [instance.run_id, instance.try_number],
                ti.get_dag("history").tags,
                [crumb["task_id"] for crumb in ti.get_task_breadcrumbs("history", run_id)],
                list(Variable.keys("Co")) + list(Variable.keys("co")),
            ]
        return answers

    [day, each] >> ask() >> task(lambda: 1, task_id="later")()
