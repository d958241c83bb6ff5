"""A team's own backend, as one was written before Airflow 2.3. Each secret is a file, and each question is noted."""

import time
from pathlib import Path

from airflow.hooks.base import BaseHook
from airflow.secrets import BaseSecretsBackend


class Folder(BaseSecretsBackend):
    def __init__(self, folder, token):
        self.folder, self.token = Path(folder), token

    def read(self, kind, name):
        with open(self.folder / "asked", "a") as asked:
            print(name, file=asked)
        if name == "broken":
            raise ConnectionError(f"the safe refuses {self.token}")
        if name == "slow":
            time.sleep(3600)
        if name == "borrowed":
            return BaseHook.get_connection("stored").login
        path = self.folder / self.build_path(kind, name, sep="-")
        return path.read_text() if path.exists() else None

    def get_conn_uri(self, conn_id):
        return self.read("connection", conn_id)

    def get_variable(self, key):
        return self.read("variable", key)

    def get_config(self, key):
        return self.read("setting", key)
