"""The GPU table of scripts/peers."""

import json
import os
import re
import subprocess
import tempfile
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial
from pathlib import Path

import cv2
import gpu_peers as peers
import numpy as np
from gpu_peers import Peer, Picture

# No node is at a neutral value, where it would skip its work.
CHAIN = (
    "-k exposure -k white_balance -k saturation -k levels -k curves -k tonemap -k invert -k exposure"
    " --set 1.stops=0.5 --set temperature=5000 --set amount=1.2 --set gamma=1.1 --set midtones=0.55 --set 8.stops=-0.25"
)


@dataclass
class Row:
    name: str
    flags: str
    offers: Callable[[Picture], Iterator[Peer]]
    target: float  # the peer's time over ours
    tolerance: float = 1e-4
    reference: Callable[[Picture], Picture] | None = None


class Viewer:
    def __init__(self, program: Path, folder: Path, picture: Picture) -> None:
        self.program, self.folder = program.resolve(), folder
        with open(folder / "in.pfm", "wb") as file:
            file.write(b"PF\n%d %d\n-1\n" % picture.shape[1::-1])
            picture[::-1, :, :3].astype("<f4").tofile(file)

    def bench(self, flags: str, *settings: str) -> float:
        command = ["env", *settings, str(self.program), "bench", "--json", "--device", "gpu", *flags.split()]
        # env, since Khronos's loader cuts OCL_ICD_FILENAMES short in the process's own
        ran = subprocess.run(command, cwd=self.folder, env=os.environ, capture_output=True, text=True, check=False, timeout=120)
        if ran.returncode != 0:
            raise SystemExit(ran.stderr)
        report = json.loads(ran.stdout)
        self.route = f"{report['device']}, route {report['route']}"
        return float(report["device_ms"])

    def run(self, flags: str, *settings: str) -> tuple[float, Picture]:
        """The time, and the colours of the last frame that was timed."""
        took = self.bench("-i in.pfm -o out.pfm " + flags, *settings)
        with open(self.folder / "out.pfm", "rb") as file:
            _, sides, _ = (file.readline() for _ in range(3))
            width, height = map(int, sides.split())
            return took, np.fromfile(file, "<f4").reshape(height, width, 3)[::-1]


def rows(viewer: Viewer) -> Iterator[Row]:
    yield Row("One per-pixel kernel", "-k invert", peers.copy, 1 / 1.15, reference=lambda picture: 1 - picture)
    yield Row("Eight per-pixel kernels", CHAIN, peers.copy, 1 / 1.5, reference=lambda _: viewer.run(CHAIN, "KERNELSCOPE_FUSE=off")[1])
    for sigma in 2, 8, 32:
        offers, exact = partial(peers.gaussian, sigma=sigma), partial(peers.exact_gaussian, sigma=sigma)
        yield Row(f"Gaussian, sigma {sigma}", f"-k gaussian --set sigma={sigma}", offers, 4, reference=exact)
    for side in 3, 5:
        yield Row(f"Median {side}x{side}", f"-k median --set radius={side // 2}", partial(peers.median, side=side), 1.3, 0)
    yield Row("Histogram", "-k histogram --set show=2 --size 256x1", peers.histogram, 1, 0)
    for size in (1920, 1080), (1600, 900):
        yield Row("Resize to %dx%d, area" % size, "-k resize --set filter=1 --size %dx%d" % size, partial(peers.area, size=size), 1, 1e-3)
    yield Row("Resize to 1920x1080, Lanczos", "-k resize --size 1920x1080", partial(peers.lanczos, factor=2), 1, 1e-3)
    yield Row("Bilateral, sigma 2", "-k bilateral", partial(peers.bilateral, sigma=2, tolerance=0.2), 1, 1 / 255)


def photo(path: Path) -> Picture:
    """Opaque 4K with grain, in 8-bit levels so that a peer that has only those gets the same data."""
    levels = cv2.resize(cv2.imread(str(path)), (3840, 2160)) + np.random.default_rng(1).normal(0, 4, (2160, 3840, 3))
    return np.dstack([np.clip(np.rint(levels), 0, 255) / 255, np.ones(levels.shape[:2])]).astype(np.float32)


def distance(ours: Picture, theirs: Picture) -> float:
    return float(np.abs(ours - theirs[..., :3]).max())


def measure(row: Row, viewer: Viewer, picture: Picture) -> tuple[str, bool]:
    ours, result = viewer.run(row.flags)
    if row.reference and not (off := distance(result, row.reference(picture))) <= row.tolerance:
        return f"| {row.name} | WRONG by {off:.2g} | | | |", False
    times: dict[str, float] = {}
    for peer in row.offers(picture):
        try:
            off = 0 if row.offers is peers.copy else distance(result, peer.result())
        except (RuntimeError, cv2.error) as refusal:
            print(f"{row.name}: {peer.name} fails: {refusal}")
            continue
        took = peer.milliseconds()
        print(f"{row.name}: {peer.name} takes {took:.4f} ms and differs by {off:.2g}", flush=True)
        if off <= row.tolerance:
            times[peer.name] = took
    if not times:
        return f"| {row.name} | {ours:.3f} | none agrees | | |", False
    name = min(times, key=lambda name: times[name])
    ratio, verdict = times[name] / ours, "met" if times[name] / ours >= row.target else "MISSED"
    figures = f"{1 / ratio:.2f}x its time | at most {1 / row.target:g}x" if row.target < 1 else f"{ratio:.2f}x its speed | {row.target:g}x"
    return f"| {row.name} | {ours:.3f} | {times[name]:.3f}, {name} | {figures}: {verdict} |", True


def growth(viewer: Viewer) -> Iterator[str]:
    yield "\n| Nanoseconds for 1000 pixels | 1080p | 4K | 8K |\n|---|---|---|---|"
    for name, flags in ("Eight per-pixel kernels", CHAIN), ("Gaussian, sigma 8", "-k gaussian --set sigma=8"), ("Median 3x3", "-k median"):
        costs = (viewer.bench(f"{flags} --size {1920 * n}x{1080 * n}") * 1e9 / (1920 * 1080 * n * n) for n in (1, 2, 4))
        yield f"| {name} | " + " | ".join(f"{cost:.1f}" for cost in costs) + " |"


def run(program: Path, sample: Path, only: str) -> int:
    machine, picture = peers.versions(), photo(sample)
    with tempfile.TemporaryDirectory() as folder:
        viewer = Viewer(program, Path(folder), picture)
        results = [measure(row, viewer, picture) for row in rows(viewer) if re.search(only, row.name)]
        growing = [] if only else list(growth(viewer))
    if not results:
        raise SystemExit(f"no row matches {only!r}")
    print(f"\nThe viewer on {viewer.route}. Peers on {machine}.\n\n| 4K RGBA32F | Ours, ms | Fastest peer, ms | Ratio | Target |\n|---|---|---|---|---|")
    print(*(line for line, _ in results), *growing, sep="\n")
    return 0 if all(compared for _, compared in results) else 1
