"""Times the built-in filters on a CPU beside OpenCV and libvips, and prints the table of docs/cpu.md."""

import argparse
import json
import os
import re
import statistics
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from typing import NamedTuple

import cpu_peers as peers
import cv2
import numpy as np
import pyvips
from cpu_peers import Form, Picture
from programs import ProgramError, run_program

WIDTH = 3840
HEIGHT = 2160
LIBRARIES = ("OpenCV", "libvips")
ROUNDS = 3

# A peer may round between its passes, or round its weights. Its time counts if it is within this many 8-bit levels.
TOLERANCE = 4

# A form is first tried on a crop, whose sides are shorter by this factor. If the whole picture would take longer than
# MAX_MILLISECONDS, its time is estimated from the crop.
CROP_FACTOR = 8
MAX_MILLISECONDS = 4000


class Row(NamedTuple):
    """One operation to compare."""

    name: str
    flags: str  # for the viewer
    forms: Callable[[Picture], Iterator[Form]]
    tolerance: float = TOLERANCE
    radius: int | None = None  # how far a window reaches; None for a resize
    border: int = 0  # the pixels at each edge that are not compared


class Timing(NamedTuple):
    """How long a form takes, and how far its result is from the viewer's."""

    form: Form
    milliseconds: float
    levels: float
    estimated: bool


def rows() -> Iterator[Row]:
    for sigma in 2, 16:
        forms = partial(peers.gaussian, sigma=sigma)
        yield Row(f"Gaussian, sigma {sigma}", f"-k gaussian --set sigma={sigma}", forms, radius=3 * sigma)
    for name, filter_forms, tolerance, radii in [
        ("box", peers.box, TOLERANCE, [2, 64]),
        ("median", peers.median, 0, [1, 2, 3, 15]),
        ("dilate", peers.dilate, 0, [2, 64]),
    ]:
        for radius in radii:
            flags = f"-k {name} --set radius={radius}"
            yield Row(
                f"{name.title()}, radius {radius}", flags, partial(filter_forms, radius=radius), tolerance, radius
            )
    for width, height in (1920, 1080), (1600, 900), (480, 270):
        flags = f"-k resize --size {width}x{height}"
        yield Row(f"Area to {width}x{height}", f"{flags} --set filter=Area", partial(peers.area, size=(width, height)))
        # libvips repeats the edge, whereas the viewer leaves out the taps that lie beyond it.
        yield Row(f"Lanczos to {width}x{height}", flags, partial(peers.lanczos, size=(width, height)), border=3)


def make_inputs(photo: Path) -> dict[str, Picture]:
    """Returns an opaque 4K picture with grain, for each --format."""
    grain = np.random.default_rng(1).normal(0, 4, (HEIGHT, WIDTH, 3))
    colours = np.clip(np.rint(cv2.resize(cv2.imread(str(photo)), (WIDTH, HEIGHT)) + grain), 0, 255)
    levels = np.dstack([colours, np.full((HEIGHT, WIDTH), 255)])
    return {"rgba8": levels.astype(np.uint8), "rgba32f": (levels / 255).astype(np.float32)}


def levels_apart(ours: Picture, theirs: Picture) -> float:
    """Returns the largest difference between two pictures, in 8-bit levels."""
    return float(cv2.absdiff(ours, theirs).max()) * (1 if ours.dtype == np.uint8 else 255)


def time_form(form: Form, seconds: float) -> float:
    """Runs a form for about so many seconds and at least once, and returns the median milliseconds."""
    times: list[float] = []
    while sum(times) < seconds:
        start = time.perf_counter()
        form.run()
        times.append(time.perf_counter() - start)
    return 1000 * statistics.median(times)


def try_forms(row: Row, picture: Picture, ours: Picture) -> Iterator[Timing]:
    """Times each of a row's forms briefly, and compares its result with the viewer's."""
    crop = np.ascontiguousarray(picture[: HEIGHT // CROP_FACTOR, : WIDTH // CROP_FACTOR])
    trials = row.forms(crop)
    for form in row.forms(picture):
        if row.radius is not None:
            trial = next(trials)
            estimate = time_form(trial, 0.02) * CROP_FACTOR**2
            if estimate > MAX_MILLISECONDS:
                same = np.s_[: crop.shape[0] - row.radius, : crop.shape[1] - row.radius]
                yield Timing(form, estimate, levels_apart(ours[same], trial.result()[same]), estimated=True)
                continue

        milliseconds = time_form(form, 0.1)
        inner = np.s_[row.border : ours.shape[0] - row.border, row.border : ours.shape[1] - row.border]
        yield Timing(form, milliseconds, levels_apart(ours[inner], form.result()[inner]), estimated=False)


def describe(timing: Timing | None) -> str:
    if timing is None:
        return "none"
    figure = f"about {float(f'{timing.milliseconds:.2g}'):.0f}" if timing.estimated else f"{timing.milliseconds:.1f}"
    difference = f"; off by {timing.levels:.2g}" if timing.levels >= 0.01 else ""
    return f"{figure} ({timing.form.name}{difference})"


class Table:
    """Measures rows in a folder that holds the input pictures."""

    def __init__(self, viewer: Path, folder: Path, pictures: dict[str, Picture]) -> None:
        self.viewer = viewer.resolve()
        self.folder = folder
        self.pictures = pictures
        self.device = ""  # the device and driver of the latest run
        for format_name, picture in pictures.items():
            np.save(folder / f"{format_name}.npy", picture)

    def bench(self, flags: str, format_name: str, frames: int) -> float:
        """Returns the milliseconds of a frame's kernels."""
        words = f"bench --json --device cpu -i {format_name}.npy --format {format_name} --frames {frames} {flags}"
        report = json.loads(run_program(self.folder, self.viewer, *words.split()).output)
        self.device = f"{report['device']}, {report['driver']}"
        return float(report["device_ms"])

    def measure(self, row: Row, format_name: str) -> float | None:
        """Prints a row. Returns the faster peer's time divided by the viewer's, or None if no peer's result agrees."""
        picture = self.pictures[format_name]
        first_time = self.bench(f"{row.flags} -o out.npy", format_name, 1)
        ours = np.load(self.folder / "out.npy")
        if ours.dtype != picture.dtype:
            raise ProgramError(f"{row.name}: the viewer has written {ours.dtype}")

        agreeing = []
        for timing in try_forms(row, picture, ours):
            if timing.levels <= row.tolerance:
                agreeing.append(timing)
            else:
                print(
                    f"not counted: {row.name}, {format_name}, {timing.form.library} {describe(timing)}", file=sys.stderr
                )

        # The viewer takes turns with each library's two fastest forms, and the best round of each counts.
        agreeing.sort(key=lambda timing: timing.milliseconds)
        finalists = [t for library in LIBRARIES for t in [t for t in agreeing if t.form.library == library][:2]]
        frames = min(max(round(300 / first_time), 1), 100)
        our_times = []
        timings = [t for t in finalists if t.estimated or t.milliseconds > 5 * agreeing[0].milliseconds]
        contenders = [t for t in finalists if t not in timings]
        for _ in range(ROUNDS):
            our_times.append(self.bench(row.flags, format_name, frames))
            timings += [t._replace(milliseconds=time_form(t.form, 0.3)) for t in contenders]

        timings.sort(key=lambda timing: timing.milliseconds)
        best = [next((t for t in timings if t.form.library == library), None) for library in LIBRARIES]
        ratio = timings[0].milliseconds / min(our_times) if timings else None
        cells = [row.name, format_name, f"{min(our_times):.1f}", *map(describe, best), f"{ratio:.2f}" if ratio else ""]
        print("|", " | ".join(cells), "|", flush=True)
        return ratio


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("viewer", type=Path, help="a viewer that is built already")
    parser.add_argument("--only", default="", help="a regular expression for the rows, such as 'Box.*rgba8'")
    options = parser.parse_args()

    # Importing cv2 adds its own folder to this path, where the viewer would find an OpenCL loader that knows no driver.
    folders = os.environ.get("LD_LIBRARY_PATH", "").split(":")
    os.environ["LD_LIBRARY_PATH"] = ":".join(f for f in folders if f and not f.startswith(sys.prefix))

    pictures = make_inputs(Path(__file__).resolve().parent.parent / "assets/sample.jpg")
    chosen = [(row, name) for name in pictures for row in rows() if re.search(options.only, f"{row.name}, {name}")]
    if not chosen:
        parser.error(f"no row matches {options.only}")

    print("| Filter | Format | Viewer, ms | OpenCV, ms | libvips, ms | Ratio |\n|---|---|---|---|---|---|")
    with tempfile.TemporaryDirectory() as folder:
        table = Table(options.viewer, Path(folder), pictures)
        try:
            ratios = [table.measure(row, name) for row, name in chosen]
        except ProgramError as error:
            print(f"peers: {error}", file=sys.stderr)
            return 1

    won = sum(ratio is not None and ratio >= 1 for ratio in ratios)
    print(f"\nThe viewer is at least as fast as both peers in {won} of {len(ratios)} rows.")
    versions = f"OpenCV {cv2.__version__}, libvips {pyvips.version(0)}.{pyvips.version(1)}"
    print(f"{table.device}; {versions}; {peers.THREADS} threads")
    return int(None in ratios)


if __name__ == "__main__":
    sys.exit(main())
