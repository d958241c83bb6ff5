"""The client: the generated operations, and what takes more than one request."""

import gzip
import logging
import os
import tempfile
import time
import uuid
from collections.abc import Callable, Iterator, Mapping
from contextlib import closing, suppress
from pathlib import Path
from typing import Any, Literal, TypeVar

import httpx
from httpx_sse import EventSource, ServerSentEvent

from baram_client import models
from baram_client.base import BaramError, path_of, query_of
from baram_client.operations import Operations

Result = TypeVar("Result")

RETRY_DELAY = 0.5
WAIT_SECONDS = 25.0  # Shorter than the idle timeouts that proxies commonly have.
BROKEN = (httpx.NetworkError, httpx.TimeoutException, httpx.RemoteProtocolError)

log = logging.getLogger("baram_client")


class PausedError(Exception):
    """Ends the wait for a run whose DAG is paused. The run stays, and goes on once the DAG is unpaused."""

    def __init__(self, run: models.DAGRun) -> None:
        super().__init__(f"the DAG {run.dag_id} is paused, so its run {run.dag_run_id} is held: unpause the DAG")
        self.run = run


class Baram(Operations):
    """A connection to one server.

    `server` has the path prefix but not /api/v1. Triggering, waiting and following go on trying for `max_outage`
    seconds while the server is away. `options` go to `httpx.Client`, such as `verify` and `timeout`.
    """

    def __init__(self, server: str, token: str | None = None, *, max_outage: float = 300, **options: Any) -> None:
        # An upload is answered once its Python files are parsed and its packages installed.
        options.setdefault("timeout", httpx.Timeout(600, connect=30))
        self.http = httpx.Client(base_url=server.rstrip("/") + "/api/v1", **options)
        self.max_outage = max_outage
        if token:
            self.http.headers["Authorization"] = f"Bearer {token}"

    def __enter__(self) -> "Baram":
        return self

    def __exit__(self, *_: object) -> None:
        self.http.close()

    def sign_in(self, username: str, password: str) -> models.AccessToken:
        """Exchanges a password for a token, and uses it from now on."""
        session = self.login(models.Credentials(username=username, password=password))
        self.http.headers["Authorization"] = f"Bearer {session.access_token}"
        return session

    def upload(
        self,
        files: Mapping[str, bytes | str],
        *,
        bundle: str | None = None,
        force: bool | None = None,
        prune: bool | None = None,
        paused: bool | None = None,
        dry_run: bool | None = None,
        airflow: int | None = None,
    ) -> models.UploadResult:
        """Uploads contents by relative path, or one archive. All or nothing: a `BaramError` lists every problem."""
        parts = [("file", (path, data.encode() if isinstance(data, str) else data)) for path, data in files.items()]
        query = dict(bundle=bundle, force=force, prune=prune, paused=paused, dry_run=dry_run, airflow=airflow)
        return models.UploadResult.model_validate_json(self._send("POST", "/dags", files=parts, query=query))

    def download(self, dag_id: str, version: int) -> bytes:
        """Returns the files of a version as a tar.gz. Uploading it makes the same version on another server."""
        archive = self._send("GET", "/dags/{dag_id}/versions/{version}/files", dag_id=dag_id, version=version)
        if not gzip.decompress(archive):  # This checks the length and the checksum.
            raise EOFError("the archive is empty")
        return archive

    def trigger(
        self, dag_id: str, *, idempotency_key: str | None = None, result: list[str] | None = None, **body: Any
    ) -> models.DAGRun:
        """Starts a run, exactly once even if the request has to be repeated. `body` is that of `TriggerDAGRun`.

        No run is made if the DAG lacks one of the tasks in `result`, whose values `wait` gives.
        """
        request, key = models.TriggerDAGRun(**body), idempotency_key or str(uuid.uuid4())
        return self._persist(lambda: self.post_dag_run(dag_id, request, wait=0, result=result, idempotency_key=key))

    def wait(
        self, dag_id: str, dag_run_id: str, *, timeout: float = float("inf"), result: list[str] | None = None
    ) -> models.DAGRun:
        """Returns a run once its state is "success" or "failed". Raises `PausedError` or `TimeoutError` otherwise.

        Its `results` has the values of the tasks in `result`.
        """
        deadline = time.monotonic() + timeout

        def ask() -> models.DAGRun:
            if (left := deadline - time.monotonic()) <= 0:
                raise TimeoutError(f"the run {dag_run_id} of {dag_id} has not ended after {timeout} seconds")
            return self.wait_dag_run(dag_id, dag_run_id, timeout=round(min(left, WAIT_SECONDS), 3), result=result)

        while (run := self._persist(ask)).state not in ("success", "failed"):
            if self._persist(lambda: self.get_dag(dag_id)).is_paused:
                raise PausedError(run)
            time.sleep(RETRY_DELAY)
        return run

    def trigger_and_wait(
        self, dag_id: str, *, timeout: float = float("inf"), result: list[str] | None = None, **body: Any
    ) -> models.DAGRun:
        """Starts a run and waits for its end. A failed run is returned, not raised: check its `state`."""
        run = self.trigger(dag_id, result=result, **body)
        return self.wait(dag_id, run.dag_run_id, timeout=timeout, result=result)

    def backup_database(self, path: str | os.PathLike[str]) -> None:
        """Saves the SQLite database as a tar.gz. The file is replaced only once the archive has proved whole."""
        with tempfile.TemporaryDirectory(dir=Path(path).parent) as folder:
            draft = Path(folder, "backup")
            draft.touch(0o600)
            with self.http.stream("POST", "/db/backup") as response, draft.open("wb") as file:
                if not response.is_success:
                    raise BaramError(response)
                file.writelines(response.iter_bytes())
                file.flush()
                os.fsync(file.fileno())
            with gzip.open(draft) as archive:
                archive.seek(0, os.SEEK_END)  # Reading to the end checks the length and the checksum.
            if not draft.stat().st_size:
                raise EOFError("the backup is empty")
            draft.replace(path)

    def follow_log(
        self, dag_id: str, dag_run_id: str, task_id: str, try_number: int = 1, *, map_index: int | None = None
    ) -> Iterator[str]:
        """Yields the text of a log from its start, as it is written, until the try is over."""
        pattern = "/dags/{dag_id}/dagRuns/{dag_run_id}/taskInstances/{task_id}/logs/{number}"
        path = path_of(pattern, dag_id=dag_id, dag_run_id=dag_run_id, task_id=task_id, number=try_number)
        for event in self._follow(path, {"follow": True, "map_index": map_index}):
            if event.event == "end":
                return
            if event.event == "log":
                yield event.json()["content"]

    def events(
        self, *, dag_id: str | None = None, dag_run_id: str | None = None, type: list[str] | None = None
    ) -> Iterator[models.Event | Literal["reset"]]:
        """Yields changes of state for ever.

        "reset" means that changes may have been missed: read the current state again. It always comes first.
        """
        started = False
        for event in self._follow("/events", {"dag_id": dag_id, "dag_run_id": dag_run_id, "type": type}):
            if event.event == "reset" or not started:  # Each connection opens with a bare id.
                yield "reset"
            elif event.data:
                yield models.Event.model_validate_json(event.data)
            started = True

    def _follow(self, path: str, query: Mapping[str, Any]) -> Iterator[ServerSentEvent]:
        """Yields server-sent events for ever, reconnecting where it left off."""
        headers = {"Accept": "text/event-stream"}

        def connect() -> httpx.Response:
            request = self.http.build_request("GET", path, params=query_of(query), headers=headers)
            response = self.http.send(request, stream=True)
            if not response.is_success:
                raise BaramError(response)
            return response

        while True:
            with closing(self._persist(connect)) as response, suppress(*BROKEN):
                for event in EventSource(response).iter_sse():
                    if event.id:
                        headers["Last-Event-ID"] = event.id
                    yield event
            time.sleep(RETRY_DELAY)

    def _persist(self, call: Callable[[], Result]) -> Result:
        """Repeats a call that is safe to repeat until the server answers it."""
        deadline = None
        while True:
            try:
                return call()
            except (BaramError, *BROKEN) as error:
                if isinstance(error, BaramError) and error.status not in (502, 503, 504):
                    raise
                if deadline is None:
                    deadline = time.monotonic() + self.max_outage
                    log.warning("the server is away; trying for up to %s seconds (%s)", self.max_outage, error)
                if time.monotonic() >= deadline:
                    raise
            time.sleep(RETRY_DELAY)
