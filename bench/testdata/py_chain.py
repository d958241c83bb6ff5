from airflow.providers.standard.operators.python import PythonOperator
from airflow.sdk import DAG, chain


def fibo(n):
    return n if n < 2 else fibo(n - 1) + fibo(n - 2)


with DAG("py_chain", schedule=None, max_active_tasks=32, is_paused_upon_creation=False):
    chain(*(PythonOperator(task_id=f"t{i}", python_callable=fibo, op_args=[10]) for i in range(40)))
