from datetime import datetime, timedelta

from airflow.decorators import dag
from airflow.operators.bash import BashOperator


@dag(schedule="@weekly", start_date=datetime(2024, 1, 1), catchup=False, tags=["platform"])
def cleanup(days=7):
    """Removes old files."""
    BashOperator(task_id="remove", bash_command="echo {{ params.days }}", retries=2, retry_delay=timedelta(minutes=1))


weekly = cleanup()

if __name__ == "__main__":
    weekly.cli()
