"""Measures and prints the GPU table.

One thing runs on the GPU at a time. Each row times the viewer and then its peers. Those of CuPy and torch.compile
are timed whenever other cores have compiled them. A row is logged as it grows. An interrupted run prints what it has.
"""

import contextlib
import math
import os
import re
import signal
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path

from programs import ProgramError

from . import measure, npp
from .compilers import CompilerPool
from .measure import Job
from .peer import COMPILING_LIBRARIES
from .rows import SCALING, Row, all_rows
from .targets import Figures, PeerTime
from .torch_peers import NOT_TRIED
from .viewer import Bench, Viewer, write_inputs
from .workers import Worker, WorkerError

START = time.monotonic()


def log(message: str) -> None:
    print(f"{time.monotonic() - START:5.1f} s  {message}", flush=True)


class Comparison:
    """A row, and what has been measured of it so far."""

    def __init__(self, row: Row, viewer: Viewer) -> None:
        assert row.bench.source
        self.row = row
        self.viewer = viewer
        self.source = viewer.folder / row.bench.source.value
        self.has_run = False  # whether the viewer has had its turn
        self.failure = "NOT RUN"  # why the viewer has no time that counts, or empty
        self.best: dict[str, PeerTime] = {}

        jobs = [Job(row.name, peer, self.source) for peer in row.peers]
        self.compiled_jobs = [job for job in jobs if job.peer.library in COMPILING_LIBRARIES]
        self.other_jobs = [job for job in jobs if job.peer.library not in COMPILING_LIBRARIES]
        self.left_out = {job.peer.name: "the run has ended before its turn" for job in jobs}  # the reasons, by peer

    def time_viewer(self, worker: Worker) -> None:
        """Exits if the viewer fails and has not worked for any row yet."""
        self.has_run = True
        try:
            timed = self.viewer.run(self.row.bench)
            log(f"{self.row.name}: the viewer takes {timed.milliseconds:.4f} ms ({timed.launches})")
            distance = 0.0
            if self.row.reference:
                distance = worker.call(measure.distance_from_reference, self.row.reference, self.source, timed.result)
        except (ProgramError, WorkerError) as error:
            if not self.viewer.timed:
                raise SystemExit(f"peers: {error}") from error
            log(f"{self.row.name}: {error}")
            self.failure = "FAILED"
            return
        self.failure = "" if distance <= self.row.tolerance else f"WRONG by {distance:.2g}"

    def time_peer(self, job: Job, worker: Worker) -> None:
        if self.failure:
            return
        peer = job.peer
        best = self.best.get(peer.library, PeerTime(math.inf, ""))
        try:
            outcome = worker.call(measure.measure, job, self.viewer.run(self.row.bench).result, best.milliseconds)
        except WorkerError as error:
            self.leave_out(job, str(error))
            return

        agrees = outcome.max_difference <= self.row.tolerance
        if peer.caveat:
            agrees = outcome.mean_difference <= peer.caveat.mean_tolerance
        difference = f"by {outcome.max_difference:.2g}, {outcome.mean_difference:.2g} on average"
        log(f"{job.row}: {peer.name} takes {outcome.milliseconds:.4f} ms, {'off' if agrees else 'WRONG'} {difference}")
        if agrees:
            del self.left_out[peer.name]
            self.best[peer.library] = min(best, PeerTime(outcome.milliseconds, peer.name))
        else:
            self.left_out[peer.name] = f"it takes {outcome.milliseconds:.3f} ms, but differs {difference}"

    def leave_out(self, job: Job, reason: str) -> None:
        log(f"{job.row}: {job.peer.name} is left out: {reason}")
        self.left_out[job.peer.name] = reason.splitlines()[0]

    def notes(self) -> list[str]:
        reasons = {} if self.failure else self.left_out
        return [f"- {self.row.name}: {peer} is left out: {reason}." for peer, reason in reasons.items()]

    def figures(self) -> Figures:
        return Figures(self.viewer.run(self.row.bench).milliseconds, self.best)

    def is_complete(self) -> bool:
        """Reports whether the viewer's result is correct, and some peer agrees with it."""
        return not self.failure and self.figures().strongest() is not None

    def markdown(self) -> str:
        if self.failure:
            return f"| {self.row.name} | {self.failure} | | | |"

        figures = self.figures()
        peer = "none agrees |"
        if strongest := figures.strongest():
            peer = f"{strongest.milliseconds:.3f}, {strongest.name} | {strongest.milliseconds / figures.ours:.2f}x"
        try:
            targets = "; ".join(target.judge(figures, self.viewer) for target in self.row.targets)
        except ProgramError:
            targets = "NO TIME for the smaller radius"
        return f"| {self.row.name} | {figures.ours:.3f} | {peer} | {targets} |"


def scaling_table(viewer: Viewer) -> Iterator[str]:
    """Yields the lines of a table that shows how the cost of a pixel changes with the picture's size."""
    yield "\n| Nanoseconds for 1000 pixels | 1080p | 4K | 8K |\n|---|---|---|---|"
    for name, bench in SCALING.items():
        cells = [name]
        for width, height in (1920, 1080), (3840, 2160), (7680, 4320):
            sized = bench if width == 3840 else Bench(f"{bench.flags} --size {width}x{height}", source=None, frames=50)
            try:
                cells.append(f"{viewer.run(sized).milliseconds * 1e9 / (width * height):.1f}")
            except ProgramError as error:
                log(f"{name}: {error}")
                cells.append("FAILED")
        yield f"| {' | '.join(cells)} |"


def describe_peers(worker: Worker) -> str:
    description = worker.call(measure.versions)
    with contextlib.suppress(WorkerError):  # Each of NPP's peers gives the reason.
        description += f", NPP {worker.call(npp.version)}"
    return description


def start_compilers(comparisons: list[Comparison], workers: list[Worker]) -> CompilerPool:
    by_name = {comparison.row.name: comparison for comparison in comparisons}

    def time_job(job: Job, worker: Worker) -> bool:
        comparison = by_name[job.row]
        if comparison.has_run:
            comparison.time_peer(job, worker)
            log(comparison.markdown())
        return comparison.has_run

    def on_compiled(job: Job, seconds: float) -> None:
        log(f"{job.row}: {job.peer.name} has compiled in {seconds:.1f} s")

    jobs = [job for comparison in comparisons for job in comparison.compiled_jobs]
    pool = CompilerPool(workers, jobs, time_job, on_compiled, lambda job, why: by_name[job.row].leave_out(job, why))
    pool.advance()
    return pool


def measure_rows(comparisons: list[Comparison], worker: Worker, compilers: CompilerPool) -> None:
    for comparison in comparisons:
        comparison.time_viewer(worker)
        for job in comparison.other_jobs:
            compilers.advance()
            comparison.time_peer(job, worker)
        log(comparison.markdown())
        compilers.advance()

    while not compilers.is_done():
        time.sleep(0.1)
        compilers.advance()


def interrupt_once(_signal: int, _frame: object) -> None:
    """Ignores the signals that follow, because `timeout` sends one to the process and another to its group."""
    signal.signal(signal.SIGTERM, signal.SIG_IGN)
    raise KeyboardInterrupt


def run(program: Path, sample: Path, only: str) -> int:
    """Measures the rows whose names match the regular expression `only`, prints them, and returns the exit status."""
    rows = [row for row in all_rows() if re.search(only, row.name)]
    if not rows:
        raise SystemExit(f"no row matches {only!r}")

    signal.signal(signal.SIGTERM, interrupt_once)
    with contextlib.ExitStack() as stack:
        viewer = Viewer(program, Path(stack.enter_context(tempfile.TemporaryDirectory())))
        comparisons = [Comparison(row, viewer) for row in rows]

        compiled_jobs = sum(len(comparison.compiled_jobs) for comparison in comparisons)
        spare_cores = max(len(os.sched_getaffinity(0)) - 3, 1)
        workers = [Worker() for _ in range(1 + min(spare_cores, compiled_jobs))]
        for worker in workers:
            stack.callback(worker.stop)
        write_inputs(sample, viewer.folder)
        machine = describe_peers(workers[0])

        scaling: list[str] = []
        with contextlib.suppress(KeyboardInterrupt):
            measure_rows(comparisons, workers[0], start_compilers(comparisons, workers[1:]))
            scaling = [] if only else list(scaling_table(viewer))

        print(f"\nThe viewer on {viewer.route}. Peers on {machine}.\n")
        print("| 4K RGBA, floats unless said | Ours, ms | Strongest peer, ms | Our speed | Target |")
        print("|---|---|---|---|---|")
        print(*(comparison.markdown() for comparison in comparisons), *scaling, sep="\n")
        notes = [note for comparison in comparisons for note in comparison.notes()]
        print(f"\n- {NOT_TRIED}", *notes, sep="\n", flush=True)
        return 0 if all(comparison.is_complete() for comparison in comparisons) else 1
