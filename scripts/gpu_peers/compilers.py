"""Compiles the peers of CuPy and torch.compile on the spare cores, while other things are timed on the GPU."""

import time
from collections import deque
from collections.abc import Callable
from concurrent.futures import Future
from dataclasses import dataclass, field

from . import measure
from .measure import Job
from .workers import Worker, WorkerError

LIMIT_SECONDS = 120


@dataclass
class Compiler:
    """A worker, with the job that it is compiling and the jobs that wait in it to be timed."""

    worker: Worker
    job: Job | None = None
    compiling: Future[float] | None = None
    started: float = 0
    compiled: list[Job] = field(default_factory=list)


class CompilerPool:
    """Hands out jobs in their order. Nothing happens between the calls of `advance` but the compiling itself."""

    def __init__(
        self,
        workers: list[Worker],
        jobs: list[Job],
        time_job: Callable[[Job, Worker], bool],
        on_compiled: Callable[[Job, float], None],
        on_failed: Callable[[Job, str], None],
    ) -> None:
        """time_job returns False if the job's turn has not come yet. on_compiled gets the compiler's seconds."""
        self.compilers = [Compiler(worker) for worker in workers]
        self.waiting = deque(jobs)
        self.time_job = time_job
        self.on_compiled = on_compiled
        self.on_failed = on_failed

    def is_done(self) -> bool:
        return not self.waiting and not any(compiler.job or compiler.compiled for compiler in self.compilers)

    def advance(self) -> None:
        """Has each idle worker time what it has compiled, and then start on the next job."""
        for compiler in self.compilers:
            self.collect(compiler)
            if compiler.job:
                continue

            compiler.compiled = [job for job in compiler.compiled if not self.time_job(job, compiler.worker)]
            if self.waiting:
                compiler.job = self.waiting.popleft()
                compiler.compiling = compiler.worker.submit(measure.prepare, compiler.job)
                compiler.started = time.monotonic()

    def collect(self, compiler: Compiler) -> None:
        """Ends the compiler's job if it is done or past the limit."""
        job = compiler.job
        if not job or not compiler.compiling:
            return

        if compiler.compiling.done():
            compiler.job = None
            try:
                self.on_compiled(job, compiler.worker.wait(compiler.compiling))
                compiler.compiled.append(job)
            except WorkerError as error:
                self.on_failed(job, str(error))
        elif time.monotonic() - compiler.started > LIMIT_SECONDS:
            compiler.job = None
            compiler.worker.restart()
            self.waiting.extend(compiler.compiled)
            compiler.compiled = []
            self.on_failed(job, f"it takes over {LIMIT_SECONDS} s to compile")
