"""Runs many triggers on one event loop. Both runtimes use it, and the other end is the Go package triggerer.

The process asks for its orders when it gets SIGURG, and reports in lines of JSON on what was its standard output.
"""

from __future__ import annotations

import asyncio
import concurrent.futures
import contextlib
import contextvars
import faulthandler
import io
import json
import logging
import mmap
import os
import signal
import sys
import threading
import traceback
from collections.abc import Callable, Iterator
from typing import Any, NoReturn, Protocol

from .. import server

# What Airflow allows a trigger's on_kill.
_ON_KILL_SECONDS = 30
# As in Airflow, a trigger runs on for a moment after its event, in which it may acknowledge a message.
_AFTER_EVENT_SECONDS = 1
_LONGEST_EVENT = 64 << 20
_LONGEST_OUTPUT = 1 << 20

# The id of the trigger whose code is running, or 0.
caller: contextvars.ContextVar[int] = contextvars.ContextVar("caller", default=0)

Order = dict[str, Any]


class Runtime(Protocol):
    """What differs between Airflow 2 and Airflow 3."""

    def greeting(self) -> Any:
        """Returns what the Go side must know of this runtime, as JSON data."""

    def build(self, order: Order) -> Any:
        """Imports the trigger's class, and makes the trigger."""

    async def prepare(self) -> None:
        """Runs in the trigger's own asyncio task, before the trigger does."""

    def describe(self, event: Any, order: Order) -> dict[str, Any]:
        """Returns an event as a triggerer.Event, or that of a watcher as the extra of an asset's event."""


class _Reports:
    """The line to the Go side. The programs that triggers start must not write to it, so they get no output."""

    def __init__(self) -> None:
        self._stream = open(os.dup(1), "wb")  # noqa: SIM115 - It lasts as long as the process.
        self._lock = threading.RLock()
        # A crash, or the end of a process that blocks, leaves the place in the code behind.
        faulthandler.enable(self._stream, all_threads=False)
        signal.signal(signal.SIGTERM, signal.SIG_DFL)
        faulthandler.register(signal.SIGTERM, self._stream, all_threads=False, chain=True)
        with open(os.devnull, "wb") as nowhere:
            os.dup2(nowhere.fileno(), 1)
            os.dup2(nowhere.fileno(), 2)

    def send(self, **report: Any) -> None:
        """Speaks for the trigger that is running."""
        line = json.dumps({"id": caller.get(), **report}, allow_nan=False)
        if len(line) > _LONGEST_EVENT:
            raise ValueError(f"the trigger's event is over {_LONGEST_EVENT >> 20} MiB: pass on where the data is")
        with self._lock:
            self._stream.write(line.encode() + b"\n")
            self._stream.flush()


class _Output(io.TextIOBase):
    """Sends what a trigger prints or logs to its own task's log."""

    encoding = "utf-8"

    def __init__(self, reports: _Reports) -> None:
        self._reports = reports

    def writable(self) -> bool:
        return True

    def write(self, text: str) -> int:
        if caller.get():
            for start in range(0, len(text), _LONGEST_OUTPUT):
                self._reports.send(output=text[start : start + _LONGEST_OUTPUT])
        return len(text)


class _SignedChannel:
    """Tells the Go side which trigger each call is for."""

    def __init__(self, channel: Any) -> None:
        self._channel = channel

    def call(self, op: str, arguments: dict[str, Any]) -> Any:
        return self._channel.call(op, {**arguments, "caller": caller.get()})


class _WatchedLoop(asyncio.SelectorEventLoop):
    """Notes in a mapped file whose step it is running, so that a trigger that blocks or crashes can be named."""

    # The places of the numbers in that file.
    TRIGGER, COUNT, IS_LOADING = range(3)

    def __init__(self, path: str) -> None:
        super().__init__()
        with open(path, "r+b") as file:
            self._step = memoryview(mmap.mmap(file.fileno(), 0)).cast("Q")

    def call_soon(self, callback: Callable[..., Any], *args: Any, context: Any = None) -> asyncio.Handle:  # type: ignore[override]
        return super().call_soon(self._run_step, callback, *args, context=context)

    def _run_step(self, callback: Callable[..., Any], *args: Any) -> None:
        self._step[self.COUNT] += 1
        self._step[self.TRIGGER] = caller.get()
        try:
            callback(*args)
        finally:
            self._step[self.TRIGGER] = 0

    @contextlib.contextmanager
    def loading(self) -> Iterator[None]:
        self._step[self.IS_LOADING] = 1
        try:
            yield
        finally:
            self._step[self.IS_LOADING] = 0

    def run_in_executor(self, executor: Any, func: Callable[..., Any], *args: Any) -> Any:  # type: ignore[override]
        """A thread of a pool works for the trigger that has given it the work."""
        if isinstance(executor, concurrent.futures.ThreadPoolExecutor | None):
            return super().run_in_executor(executor, contextvars.copy_context().run, func, *args)
        return super().run_in_executor(executor, func, *args)


@contextlib.contextmanager
def _logging_errors() -> Iterator[None]:
    """An error as a trigger ends fails nothing, but may mean that its job elsewhere runs on."""
    try:
        yield
    except Exception:
        traceback.print_exc()


class _Triggerer:
    def __init__(self, runtime: Runtime, loop: _WatchedLoop, reports: _Reports) -> None:
        self.runtime = runtime
        self.loop = loop
        self.reports = reports
        self.tasks: dict[int, asyncio.Task[None]] = {}
        # For each trigger that is being stopped, whether that is because its task is over.
        self.stopped: dict[int, bool] = {}

    async def take_orders(self) -> NoReturn:
        has_orders = asyncio.Event()
        self.loop.add_signal_handler(signal.SIGURG, has_orders.set)
        greeting = self.runtime.greeting()
        while True:
            has_orders.clear()
            orders = server.call("orders", data=greeting)
            for order in orders or ():
                self.follow(order)
            await (asyncio.sleep(0) if orders else has_orders.wait())

    def follow(self, order: Order) -> None:
        trigger_id = order["id"]
        if "start" in order:
            context = contextvars.copy_context()
            context.run(caller.set, trigger_id)
            task = self.tasks[trigger_id] = context.run(self.loop.create_task, self.run(order["start"]))
            task.add_done_callback(self.forget, context=context)
        elif trigger_id in self.tasks:
            self.stopped[trigger_id] = order.get("is_cancelled", False)
            self.tasks[trigger_id].cancel()

    def forget(self, _: asyncio.Task[None]) -> None:
        del self.tasks[caller.get()]
        self.stopped.pop(caller.get(), None)
        self.reports.send(ended=True)

    async def run(self, order: Order) -> None:
        """Only the first event that is sent counts, so a failure after it changes nothing."""
        trigger = None
        try:
            with self.loop.loading():
                trigger = self.runtime.build(order)
            await self.runtime.prepare()
            await (self.watch(trigger, order) if "watcher" in order else self.fire(trigger, order))
        except asyncio.CancelledError as error:
            await self.end_cancelled(trigger, error)
        except BaseException as error:
            if caller.get() in self.stopped:  # One that is only moving elsewhere has not failed its task.
                traceback.print_exc()
            else:
                self.fail(error)
        finally:
            if trigger is not None:
                with _logging_errors():
                    await trigger.cleanup()

    async def fire(self, trigger: Any, order: Order) -> None:
        has_fired = False
        async for event in trigger.run():
            # Many a trigger answers its own cancellation with an event that says "error".
            if has_fired or caller.get() in self.stopped:
                raise asyncio.CancelledError
            self.reports.send(event=self.runtime.describe(event, order))
            has_fired = True
            self.loop.call_later(_AFTER_EVENT_SECONDS, self.tasks[caller.get()].cancel)
        if not has_fired and caller.get() not in self.stopped:
            raise RuntimeError(f"the trigger {type(trigger).__name__} ended without an event")

    async def watch(self, trigger: Any, order: Order) -> None:
        """A watcher goes on, and may acknowledge its message, only once the asset's event is stored."""
        async for event in trigger.run():
            if caller.get() in self.stopped:  # As in fire.
                raise asyncio.CancelledError
            extra = self.runtime.describe(event, order)
            storing = asyncio.ensure_future(asyncio.to_thread(server.call, "asset_event", data=extra))
            try:
                await asyncio.shield(storing)
            finally:  # A watcher that is being stopped has still seen it.
                await asyncio.wait([storing])
        self.reports.send(event={})

    async def end_cancelled(self, trigger: Any, error: asyncio.CancelledError) -> None:
        if caller.get() not in self.stopped:  # Its own code has let a cancellation out.
            self.fail(error)
        elif self.stopped[caller.get()] and hasattr(trigger, "on_kill"):
            with _logging_errors():
                await asyncio.wait_for(trigger.on_kill(), _ON_KILL_SECONDS)

    def fail(self, error: BaseException) -> None:
        summary = traceback.format_exception_only(error)[-1].strip()
        self.reports.send(event={"failure": summary, "traceback": "".join(traceback.format_exception(error))})


def serve(job: dict[str, Any], runtime: Runtime) -> NoReturn:
    """Runs triggers until the process is ended."""
    reports = _Reports()
    output = _Output(reports)
    for handler in logging.root.handlers:
        if isinstance(handler, logging.StreamHandler) and handler.stream in (sys.stdout, sys.stderr):
            handler.setStream(output)
    sys.stdout = sys.stderr = output
    server.channel = _SignedChannel(server.channel)  # type: ignore[assignment]
    loop = _WatchedLoop(job["steps"])
    asyncio.set_event_loop(loop)
    loop.run_until_complete(_Triggerer(runtime, loop, reports).take_orders())
