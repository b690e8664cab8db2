"""Measures and prints the GPU table of scripts/peers."""

import json
import os
import re
import subprocess
import tempfile
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import NamedTuple

import cv2
import gpu_peers as peers
import numpy as np
from gpu_peers import Peer, Picture
from numpy.typing import NDArray

# Eight per-pixel kernels. None is left at a neutral value, where it would skip its work.
CHAIN = (
    "-k exposure -k white_balance -k saturation -k levels -k curves -k tonemap -k invert -k exposure"
    " --set 1.stops=0.5 --set temperature=5000 --set amount=1.2 --set gamma=1.1 --set midtones=0.55 --set 8.stops=-0.25"
)


@dataclass
class Row:
    """One operation to compare."""

    name: str
    flags: str  # for the viewer
    make_peers: Callable[[Picture], Iterator[Peer]]
    target: float  # the lowest acceptable ratio of the peer's time to the viewer's
    tolerance: float = 1e-4  # the largest difference at which two results count as the same
    reference: Callable[[Picture], NDArray[np.floating]] | None = None  # computes the correct result


class Measurement(NamedTuple):
    """A measured row."""

    markdown: str
    compared: bool  # whether the viewer's result was correct, and some peer agreed with it


class Viewer:
    """Runs `viewer bench` in a folder that holds the input picture."""

    def __init__(self, program: Path, folder: Path, picture: Picture) -> None:
        self.program = program.resolve()
        self.folder = folder
        self.route = ""  # the device and route of the latest run

        height, width, _ = picture.shape
        with open(folder / "in.pfm", "wb") as file:
            file.write(b"PF\n%d %d\n-1\n" % (width, height))
            picture[::-1, :, :3].astype("<f4").tofile(file)

    def bench(self, flags: str, *variables: str) -> float:
        """Returns the device's milliseconds for a frame. Each variable is a NAME=VALUE for the environment."""
        command = ["env", *variables, str(self.program), "bench", "--json", "--device", "gpu", *flags.split()]
        # Pass Python's copy of the environment, because Khronos's loader truncates OCL_ICD_FILENAMES in the real one.
        process = subprocess.run(
            command, cwd=self.folder, env=os.environ, capture_output=True, text=True, check=False, timeout=120
        )
        if process.returncode != 0:
            raise SystemExit(process.stderr)

        report = json.loads(process.stdout)
        self.route = f"{report['device']}, route {report['route']}"
        return float(report["device_ms"])

    def run(self, flags: str, *variables: str) -> tuple[float, Picture]:
        """Benchmarks on the input picture, and returns the milliseconds and the colours of the last frame."""
        milliseconds = self.bench("-i in.pfm -o out.pfm " + flags, *variables)
        with open(self.folder / "out.pfm", "rb") as file:
            _magic, size, _scale = (file.readline() for _ in range(3))
            width, height = map(int, size.split())
            return milliseconds, np.fromfile(file, "<f4").reshape(height, width, 3)[::-1]


def rows(viewer: Viewer) -> Iterator[Row]:
    def unfused_chain(_: Picture) -> Picture:
        return viewer.run(CHAIN, "KERNELSCOPE_FUSE=off")[1]

    yield Row("One per-pixel kernel", "-k invert", peers.copy, target=1 / 1.15, reference=lambda picture: 1 - picture)
    yield Row("Eight per-pixel kernels", CHAIN, peers.copy, target=1 / 1.5, reference=unfused_chain)
    for sigma in 2, 8, 32:
        yield Row(
            f"Gaussian, sigma {sigma}",
            f"-k gaussian --set sigma={sigma}",
            partial(peers.gaussian, sigma=sigma),
            target=4,
            reference=partial(peers.exact_gaussian, sigma=sigma),
        )
    for side in 3, 5:
        yield Row(
            f"Median {side}x{side}",
            f"-k median --set radius={side // 2}",
            partial(peers.median, side=side),
            target=1.3,
            tolerance=0,
        )
    yield Row("Histogram", "-k histogram --set show=2 --size 256x1", peers.histogram, target=1, tolerance=0)
    for width, height in (1920, 1080), (1600, 900):
        yield Row(
            f"Resize to {width}x{height}, area",
            f"-k resize --set filter=1 --size {width}x{height}",
            partial(peers.area, size=(width, height)),
            target=1,
            tolerance=1e-3,
        )
    yield Row(
        "Resize to 1920x1080, Lanczos",
        "-k resize --size 1920x1080",
        partial(peers.lanczos, factor=2),
        target=1,
        tolerance=1e-3,
    )
    yield Row(
        "Bilateral, sigma 2",
        "-k bilateral",
        partial(peers.bilateral, sigma=2, tolerance=0.2),
        target=1,
        tolerance=1 / 255,
    )


def make_input(path: Path) -> Picture:
    """Returns an opaque 4K picture with grain. Its values are 8-bit levels, so an 8-bit peer gets the same data."""
    grain = np.random.default_rng(1).normal(0, 4, (2160, 3840, 3))
    levels = cv2.resize(cv2.imread(str(path)), (3840, 2160)) + grain
    colours = np.clip(np.rint(levels), 0, 255) / 255
    alpha = np.ones(levels.shape[:2])
    return np.dstack([colours, alpha]).astype(np.float32)


def max_difference(ours: Picture, theirs: NDArray[np.floating]) -> float:
    return float(np.abs(ours - theirs[..., :3]).max())


def time_agreeing_peers(row: Row, picture: Picture, result: Picture) -> dict[str, float]:
    """Times and prints every peer, and returns the milliseconds of the peers that agree with the viewer's result."""
    times: dict[str, float] = {}
    for peer in row.make_peers(picture):
        try:
            # A copy stands for the least work that a kernel can do, so its result is not compared.
            difference = 0 if row.make_peers is peers.copy else max_difference(result, peer.result())
        except (RuntimeError, cv2.error) as error:
            print(f"{row.name}: {peer.name} fails: {error}")
            continue

        milliseconds = peer.milliseconds()
        print(f"{row.name}: {peer.name} takes {milliseconds:.4f} ms and differs by {difference:.2g}", flush=True)
        if difference <= row.tolerance:
            times[peer.name] = milliseconds
    return times


def measure(row: Row, viewer: Viewer, picture: Picture) -> Measurement:
    ours, result = viewer.run(row.flags)
    if row.reference:
        difference = max_difference(result, row.reference(picture))
        if not difference <= row.tolerance:  # This is also true for NaN.
            return Measurement(f"| {row.name} | WRONG by {difference:.2g} | | | |", compared=False)

    times = time_agreeing_peers(row, picture, result)
    if not times:
        return Measurement(f"| {row.name} | {ours:.3f} | none agrees | | |", compared=False)

    fastest = min(times, key=lambda name: times[name])
    ratio = times[fastest] / ours
    verdict = "met" if ratio >= row.target else "MISSED"
    if row.target < 1:
        figures = f"{1 / ratio:.2f}x its time | at most {1 / row.target:g}x"
    else:
        figures = f"{ratio:.2f}x its speed | {row.target:g}x"
    markdown = f"| {row.name} | {ours:.3f} | {times[fastest]:.3f}, {fastest} | {figures}: {verdict} |"
    return Measurement(markdown, compared=True)


def scaling_table(viewer: Viewer) -> Iterator[str]:
    """Yields the lines of a table that shows how the cost of a pixel changes with the picture's size."""
    operations = {
        "Eight per-pixel kernels": CHAIN,
        "Gaussian, sigma 8": "-k gaussian --set sigma=8",
        "Median 3x3": "-k median",
    }
    yield "\n| Nanoseconds for 1000 pixels | 1080p | 4K | 8K |\n|---|---|---|---|"
    for name, flags in operations.items():
        cells = [name]
        for width, height in (1920, 1080), (3840, 2160), (7680, 4320):
            milliseconds = viewer.bench(f"{flags} --size {width}x{height}")
            cells.append(f"{milliseconds * 1e9 / (width * height):.1f}")
        yield f"| {' | '.join(cells)} |"


def run(program: Path, sample: Path, only: str) -> int:
    """Measures the rows whose names match the regular expression `only`, prints them, and returns the exit status."""
    machine = peers.versions()
    picture = make_input(sample)
    with tempfile.TemporaryDirectory() as folder:
        viewer = Viewer(program, Path(folder), picture)
        measurements = [measure(row, viewer, picture) for row in rows(viewer) if re.search(only, row.name)]
        scaling = [] if only else list(scaling_table(viewer))
    if not measurements:
        raise SystemExit(f"no row matches {only!r}")

    print(f"\nThe viewer on {viewer.route}. Peers on {machine}.\n")
    print("| 4K RGBA32F | Ours, ms | Fastest peer, ms | Ratio | Target |\n|---|---|---|---|---|")
    print(*(measurement.markdown for measurement in measurements), *scaling, sep="\n")
    return 0 if all(measurement.compared for measurement in measurements) else 1
