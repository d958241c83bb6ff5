"""One load for each region, with a label for each, and a summary that reads the results as a lazy sequence."""

from airflow.sdk import DAG, get_current_context, task


@task
def regions():
    return ["emea", "apac", "amer"]


@task(map_index_template="{{ region }}")
def say_load(path, table):
    get_current_context()["region"] = path.rsplit("/", 1)[1]
    return f"{path} into {table}"


@task
def say_summary(loads, ti=None):
    return {
        "count": len(loads),
        "last": loads[-1],
        "rest": list(loads[1:]),
        "reversed": list(loads[::-1]),
        "chosen": ti.xcom_pull(task_ids="say_load", map_indexes=[2, 0]),
    }


with DAG("mapped_regions"):
    say_summary(say_load.partial(table="sales").expand(path=regions().map(lambda region: f"exports/{region}")))
