import json
import os
from pathlib import Path

from airflow.sdk.bases.xcom import BaseXCom
from airflow.secrets import BaseSecretsBackend


class Files(BaseXCom):
    """Stores only where a value is."""

    @staticmethod
    def serialize_value(value, *, key=None, task_id=None, map_index=None, **_):
        path = Path(os.environ["NOTES"], f"{task_id}.{map_index}.{key}.json")
        path.write_text(json.dumps(value))
        return path.name

    @staticmethod
    def deserialize_value(result):
        return json.loads(Path(os.environ["NOTES"], result.value).read_text())


class Vault(BaseSecretsBackend):
    def __init__(self, stage):
        self.stage = stage

    def get_variable(self, key, team_name=None):
        return self.stage if key == "env_name" else None

    def get_conn_value(self, conn_id, team_name=None):
        return "postgres://reader:from-the-vault@db" if conn_id == "warehouse" else None
