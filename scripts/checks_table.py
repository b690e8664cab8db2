"""Times `viewer render --check` beside Oclgrind on a CPU, and beside compute-sanitizer on a GPU.

Each time is the wall-clock time of one frame with all of its checking. Starting, compiling and files are left out on
both sides.
"""

import json
import random
import re
import statistics
import tempfile
from array import array
from pathlib import Path

from programs import ProgramError, run_program

BLURS = Path(__file__).resolve().parent / "blurs"
KERNELS = {"box": "3x3 box", "tiled": "Tiled blur"}
TILE = 16  # the side of a work-group, as in the kernels
PIXEL_BYTES = 16

CPU_SIZE = (512, 512)
GPU_SIZE = (3840, 2160)
CPU_TARGET_RATIO = 100
GPU_TARGET_MILLISECONDS = 50


class Bench:
    """Runs the kernels in a folder that holds the input picture, as in.npy and as raw floats in in.raw."""

    def __init__(self, viewer: Path, device: str, folder: Path) -> None:
        self.viewer = viewer.resolve()
        self.device = device
        self.folder = folder
        self.width, self.height = GPU_SIZE if device == "gpu" else CPU_SIZE
        self.route = ""  # the device and route of the viewer's latest run

        # The picture is noise that repeats after a prime number of pixels, so that its rows differ.
        period = 10007
        generator = random.Random(1)
        noise = array("f", (1 if i % 4 == 3 else generator.uniform(0.1, 0.9) for i in range(4 * period))).tobytes()
        count = self.width * self.height
        pixels = (noise * (count // period + 1))[: count * PIXEL_BYTES]
        header = f"{{'descr': '<f4', 'fortran_order': False, 'shape': ({self.height}, {self.width}, 4), }}"
        (folder / "in.npy").write_bytes(b"\x93NUMPY\x01\x00\x76\x00" + header.ljust(0x75).encode() + b"\n" + pixels)
        (folder / "in.raw").write_bytes(pixels)

    def render(self, kernel: str, frames: int) -> float:
        """Returns the seconds of a checked render of that many frames.

        Each frame blurs the previous frame, so none can be skipped, and only the last is written to out.npy.
        """
        flags = f"--check --json --device {self.device} -i in.npy -o out.npy --bind src=previous --local {TILE}x{TILE}"
        flags += f" --frames {frames - 1}-{frames - 1}"
        run = run_program(self.folder, self.viewer, "render", "-k", f"{BLURS}/blurs.cl:{kernel}", *flags.split())
        report = json.loads(run.output)
        if list(report["runs"].values()) != [frames]:
            raise ProgramError(f"the viewer was to run {kernel} {frames} times, and reports {report['runs']}")
        self.route = f"{report['device']}, route {report['route']}"
        return run.seconds

    def time_viewer(self, kernel: str) -> float:
        """Returns the milliseconds of a checked frame, from the difference between a short render and a long one."""
        few = 3
        enough_seconds = 3
        self.render(kernel, few)  # fills the caches
        short = self.render(kernel, few)
        more = 8
        while self.render(kernel, few + more) - short < enough_seconds:
            more *= 3
        differences = [self.render(kernel, few + more) - self.render(kernel, few) for _ in range(3)]
        return 1000 * statistics.median(differences) / more

    def simulate(self, kernel: str, width: int, height: int) -> float:
        """Returns the seconds that Oclgrind takes for that many work-items, on buffers of the whole picture."""
        size = self.width * self.height * PIXEL_BYTES
        launch = ["blurs.cl", kernel, f"{width} {height} 1", f"{TILE} {TILE} 1"]
        buffers = [f"<size={size} float fill=0.5>", f"<size={size} float fill=0>"]
        sides = [f"<size=4 int> {self.width}", f"<size=4 int> {self.height}"]
        simulation = self.folder / "blur.sim"
        simulation.write_text("\n".join(launch + buffers + sides) + "\n")
        run = run_program(BLURS, "oclgrind-kernel", "--data-races", "--uninitialized", simulation)
        if run.log.strip():
            raise ProgramError(f"Oclgrind reports on {kernel}:\n{run.log[:2000]}")
        return run.seconds

    def time_oclgrind(self, kernel: str) -> float:
        """Returns the milliseconds of a frame, from the difference between a whole frame and a single work-group."""
        return 1000 * (self.simulate(kernel, self.width, self.height) - self.simulate(kernel, TILE, TILE))

    def time_twin(self, kernel: str, tool: str = "") -> float:
        """Returns the milliseconds of a frame in CUDA, alone or under a tool of compute-sanitizer."""
        sanitizer = ["compute-sanitizer", "--tool", tool, "--error-exitcode", "1"] if tool else []
        size = str(self.width), str(self.height)
        run = run_program(self.folder, *sanitizer, self.folder / "blurs", kernel, *size, "in.raw", "out.raw")
        match = re.search(r"milliseconds a frame: (\S+)", run.output)
        if not match:
            raise ProgramError(f"the twin of {kernel} has printed no time:\n{run.output[-2000:]}")
        return float(match[1])

    def compare_with_twin(self, kernel: str) -> None:
        """Raises an error unless a sample of the viewer's first frame equals the twin's, which is in out.raw."""
        self.render(kernel, 1)
        size = self.width * self.height * PIXEL_BYTES
        step = 101
        ours = array("f", (self.folder / "out.npy").read_bytes()[-size:])[::step]
        theirs = array("f", (self.folder / "out.raw").read_bytes())[::step]
        if len(ours) != len(theirs) or not all(abs(a - b) < 1e-5 for a, b in zip(ours, theirs, strict=True)):
            raise ProgramError(f"the viewer's result for {kernel} differs from the twin's")


def verdict(met: bool) -> str:
    return "met" if met else "MISSED"


def print_cpu_table(bench: Bench, kernels: list[str]) -> None:
    print(f"| {bench.width}x{bench.height} RGBA32F | `--check`, ms | Oclgrind, ms | Ratio | {CPU_TARGET_RATIO}x |")
    print("|---|---|---|---|---|")
    for kernel in kernels:
        ours = bench.time_viewer(kernel)
        theirs = bench.time_oclgrind(kernel)
        ratio = theirs / ours
        met = verdict(ratio >= CPU_TARGET_RATIO)
        print(f"| {KERNELS[kernel]} | {ours:.2f} | {theirs:.0f} | {ratio:.0f}x as fast | {met} |", flush=True)


def print_gpu_table(bench: Bench, kernels: list[str]) -> None:
    run_program(bench.folder, "nvcc", "-O3", "-lineinfo", "-arch=native", "-o", "blurs", BLURS / "blurs.cu")
    times = "`--check`, ms | memcheck, ms | racecheck, ms | Unchecked CUDA, ms"
    print(f"| 4K RGBA32F | {times} | Faster than both | Within {GPU_TARGET_MILLISECONDS} ms |")
    print("|---|---|---|---|---|---|---|")
    for kernel in kernels:
        plain = bench.time_twin(kernel)
        bench.compare_with_twin(kernel)
        ours = bench.time_viewer(kernel)
        memcheck = bench.time_twin(kernel, "memcheck")
        racecheck = bench.time_twin(kernel, "racecheck")
        targets = f"{verdict(ours < min(memcheck, racecheck))} | {verdict(ours <= GPU_TARGET_MILLISECONDS)}"
        times = f"{ours:.2f} | {memcheck:.2f} | {racecheck:.2f} | {plain:.3f}"
        print(f"| {KERNELS[kernel]} | {times} | {targets} |", flush=True)


def run(viewer: Path, device: str, only: str) -> int:
    """Prints the table for "cpu" or "gpu", with the rows that match a regular expression. Returns the exit status."""
    kernels = [kernel for kernel, name in KERNELS.items() if re.search(only, name, re.IGNORECASE)]
    with tempfile.TemporaryDirectory() as folder:
        bench = Bench(viewer, device, Path(folder))
        print_table = print_gpu_table if device == "gpu" else print_cpu_table
        print_table(bench, kernels)
        print(f"\n{bench.route}")
    return 0
