"""What a team that comes from Airflow has: the kubernetes package's models, and the provider's operator."""

from airflow import DAG
from airflow.operators.bash import BashOperator
from airflow.providers.cncf.kubernetes.operators.pod import KubernetesPodOperator
from kubernetes.client import models as k8s

node = k8s.V1EnvVarSource(field_ref=k8s.V1ObjectFieldSelector(field_path="spec.nodeName"))
container = k8s.V1Container(name="base", env=[k8s.V1EnvVar(name="NODE", value_from=node)])

with DAG("pods", schedule=None):
    BashOperator(
        task_id="shaped",
        bash_command="echo $NODE",
        executor_config={"pod_override": k8s.V1Pod(spec=k8s.V1PodSpec(containers=[container]))},
    )
    KubernetesPodOperator(
        task_id="provider",
        executor="LocalExecutor",
        namespace="{{ dag_run.conf.namespace }}",
        image="busybox:local",
        cmds=["echo", "from {{ task.task_id }}"],
        startup_timeout_seconds=120,
    )
