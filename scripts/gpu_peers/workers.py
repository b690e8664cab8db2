"""Runs peers in other processes, so that they compile side by side and a crash costs only one peer."""

import multiprocessing
import os
from collections.abc import Callable
from concurrent.futures import Future, ProcessPoolExecutor
from concurrent.futures.process import BrokenProcessPool
from typing import ParamSpec, TypeVar

from . import measure

TIMEOUT_SECONDS = 30

Arguments = ParamSpec("Arguments")
Result = TypeVar("Result")


class WorkerError(Exception):
    """A call in a worker has failed, crashed or hung."""


class Worker:
    """A process with a CUDA context, which takes calls one after another. A new process replaces a broken one."""

    def __init__(self) -> None:
        self.start()

    def start(self) -> None:
        self.executor = ProcessPoolExecutor(1, multiprocessing.get_context("spawn"), measure.start)
        self.pid = self.executor.submit(os.getpid)

    def stop(self) -> None:
        """Kills the process, which may be hanging."""
        if not self.pid.exception():
            for process in multiprocessing.active_children():
                if process.pid == self.pid.result():
                    process.kill()
        self.executor.shutdown(cancel_futures=True)

    def restart(self) -> None:
        self.stop()
        self.start()

    def submit(
        self, function: Callable[Arguments, Result], *args: Arguments.args, **kwargs: Arguments.kwargs
    ) -> Future[Result]:
        try:
            return self.executor.submit(function, *args, **kwargs)
        except BrokenProcessPool:  # The process has been killed while it was idle.
            self.restart()
            return self.executor.submit(function, *args, **kwargs)

    def call(self, function: Callable[Arguments, Result], *args: Arguments.args, **kwargs: Arguments.kwargs) -> Result:
        future = self.submit(function, *args, **kwargs)
        try:
            return self.wait(future)
        except WorkerError:
            if not self.wait(self.executor.submit(measure.context_works)):
                self.restart()
            raise

    def wait(self, future: Future[Result]) -> Result:
        try:
            return future.result(TIMEOUT_SECONDS)
        except (BrokenProcessPool, TimeoutError) as error:
            self.restart()
            raise WorkerError(f"its process has crashed or hung ({type(error).__name__})") from error
        except Exception as error:  # Each library has errors of its own.
            raise WorkerError(f"{type(error).__name__}: {str(error).strip()[:600]}") from error
