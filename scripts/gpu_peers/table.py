"""Measures and prints the GPU table.

One thing runs on the GPU at a time: first the viewer for every row, then the peers that need no compiler, and last
those of torch.compile, which other cores have compiled meanwhile.
"""

import contextlib
import itertools
import math
import os
import re
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path

from programs import ProgramError

from . import measure, npp
from .measure import Job
from .peer import TORCH_COMPILE
from .rows import SCALING, Row, all_rows
from .targets import Figures, PeerTime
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
        self.failure = ""  # why the viewer has no time that counts
        self.best: dict[str, PeerTime] = {}

        jobs = [Job(row.name, peer, self.source) for peer in row.peers]
        self.compiled_jobs = [job for job in jobs if job.peer.library == TORCH_COMPILE]
        self.other_jobs = [job for job in jobs if job.peer.library != TORCH_COMPILE]

    def time_viewer(self, worker: Worker) -> None:
        try:
            timed = self.viewer.run(self.row.bench)
            log(f"{self.row.name}: the viewer takes {timed.milliseconds:.4f} ms ({timed.launches})")
            if not self.row.reference:
                return
            distance = worker.call(measure.distance_from_reference, self.row.reference, self.source, timed.result)
        except (ProgramError, WorkerError) as error:
            log(f"{self.row.name}: {error}")
            self.failure = "FAILED"
            return
        if not distance <= self.row.tolerance:  # This is also true for NaN.
            self.failure = f"WRONG by {distance:.2g}"

    def time_peer(self, job: Job, worker: Worker) -> None:
        if self.failure:
            return
        peer = job.peer
        best = self.best.get(peer.library, PeerTime(math.inf, ""))
        try:
            outcome = worker.call(measure.measure, job, self.viewer.run(self.row.bench).result, best.milliseconds)
        except WorkerError as error:
            log(f"{job.row}: {peer.name} fails: {error}")
            return

        agrees = outcome.max_difference <= self.row.tolerance
        if peer.caveat:
            agrees = outcome.mean_difference <= peer.caveat.mean_tolerance
        difference = f"by {outcome.max_difference:.2g}, {outcome.mean_difference:.2g} on average"
        log(f"{job.row}: {peer.name} takes {outcome.milliseconds:.4f} ms, {'off' if agrees else 'WRONG'} {difference}")
        if agrees:
            self.best[peer.library] = min(best, PeerTime(outcome.milliseconds, peer.name))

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


def time_compiled_peers(comparisons: list[Comparison], compilers: dict[tuple[str, str], Worker]) -> None:
    for comparison in comparisons:
        for job in comparison.compiled_jobs:
            try:
                compilers[job.key].wait_until_prepared(job)
            except WorkerError as error:
                log(f"{job.row}: {job.peer.name} does not compile: {error}")
                continue
            comparison.time_peer(job, compilers[job.key])


def run(program: Path, sample: Path, only: str) -> int:
    """Measures the rows whose names match the regular expression `only`, prints them, and returns the exit status."""
    rows = [row for row in all_rows() if re.search(only, row.name)]
    if not rows:
        raise SystemExit(f"no row matches {only!r}")

    with contextlib.ExitStack() as stack:
        viewer = Viewer(program, Path(stack.enter_context(tempfile.TemporaryDirectory())))
        comparisons = [Comparison(row, viewer) for row in rows]
        compiled_jobs = [job for comparison in comparisons for job in comparison.compiled_jobs]

        spare_cores = max(len(os.sched_getaffinity(0)) - 3, 1)
        workers = [Worker() for _ in range(1 + min(spare_cores, len(compiled_jobs)))]
        for started in workers:
            stack.callback(started.stop)
        worker, *spare_workers = workers
        write_inputs(sample, viewer.folder)
        machine = describe_peers(worker)

        compilers = dict(zip((job.key for job in compiled_jobs), itertools.cycle(spare_workers)))
        for job in compiled_jobs:
            compilers[job.key].prepare(job)
        log(f"{len(compiled_jobs)} peers compile in {len(spare_workers)} processes")

        for comparison in comparisons:
            comparison.time_viewer(worker)
        scaling = [] if only else list(scaling_table(viewer))
        for comparison in comparisons:
            for job in comparison.other_jobs:
                comparison.time_peer(job, worker)
        time_compiled_peers(comparisons, compilers)
        lines = [comparison.markdown() for comparison in comparisons]

    print(f"\nThe viewer on {viewer.route}. Peers on {machine}.\n")
    print("| 4K RGBA, floats unless said | Ours, ms | Strongest peer, ms | Our speed | Target |\n|---|---|---|---|---|")
    print(*lines, *scaling, sep="\n")
    return 0 if all(comparison.is_complete() for comparison in comparisons) else 1
