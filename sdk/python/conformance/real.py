"""One process of a real Airflow 2, which runs the functions that the tests send it."""

import inspect
import json
import os
import subprocess
import sys
import textwrap
import traceback


class RealAirflow:
    def __init__(self, python, home):
        self.python = python
        self.environment = {name: value for name, value in os.environ.items() if not name.startswith("AIRFLOW")}
        self.environment.update(AIRFLOW_HOME=str(home), AIRFLOW__CORE__LOAD_EXAMPLES="False")
        self._process = subprocess.Popen(
            [python, "-I", "-W", "ignore", __file__],
            cwd=home,
            env=self.environment,
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            text=True,
        )

    def call(self, function, *arguments):
        """Returns what the function returns in Airflow. It must import what it uses, and take and give JSON data."""
        source = textwrap.dedent(inspect.getsource(function))
        request = {"source": source, "name": function.__name__, "arguments": arguments}
        print(json.dumps(request), file=self._process.stdin, flush=True)
        line = self._process.stdout.readline()
        assert line, "the process of the real Airflow has ended"
        reply = json.loads(line)
        assert "error" not in reply, f"in the real Airflow:\n{reply['error']}"
        return reply["value"]

    def both(self, function, *arguments):
        """Returns what the function returns on the SDK, and what it returns in Airflow."""
        return json.loads(json.dumps(function(*arguments))), self.call(function, *arguments)

    def close(self):
        self._process.communicate()


def _serve():
    replies = os.fdopen(os.dup(1), "w")
    os.dup2(2, 1)  # Airflow logs to the standard output.
    for line in sys.stdin:
        request = json.loads(line)
        names = {"__name__": "conformance"}
        try:
            exec(request["source"], names)
            reply = json.dumps({"value": names[request["name"]](*request["arguments"])})
        except BaseException:
            reply = json.dumps({"error": traceback.format_exc()})
        print(reply, file=replies, flush=True)


if __name__ == "__main__":
    _serve()
