"""Operators whose services do not run on loopback."""

from names import KubernetesPodOperator

from airflow import DAG
from airflow.decorators import task
from airflow.example_dags.libs.helper import print_stuff
from airflow.providers.apache.spark.operators.spark_submit import SparkSubmitOperator
from airflow.providers.docker.operators.docker import DockerOperator
from airflow.providers.google.cloud.operators.bigquery import BigQueryInsertJobOperator
from airflow.providers.google.cloud.operators.kubernetes_engine import GKEStartPodOperator
from airflow.providers.google.cloud.sensors.gcs import GCSObjectExistenceSensor
from airflow.providers.ssh.operators.ssh import SSHOperator


def work():
    print_stuff()  # Airflow's own examples import their helpers from its package.


with DAG("load", schedule=None):
    BigQueryInsertJobOperator(task_id="bigquery", configuration={"query": {"query": "select 1"}})
    GCSObjectExistenceSensor(task_id="gcs", bucket="lake", object="{{ ds }}")
    GKEStartPodOperator(task_id="gke", location="here", cluster_name="main", image="busybox", name="pod")
    DockerOperator.partial(task_id="docker", image="busybox").expand(command=["true", "false"])
    SSHOperator(task_id="ssh", ssh_conn_id="ssh_default", command="uptime")
    SparkSubmitOperator(task_id="spark", application="job.py")
    KubernetesPodOperator(task_id="pod", image="busybox", arguments=["{{ ds }}"], env_vars={"A": "1"})
    task.docker(task_id="in_docker", image="python")(work)()
    task.kubernetes(task_id="in_pod", image="python")(work)()
