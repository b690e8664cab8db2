"""Makes the input pictures, and times the viewer on them."""

import json
from enum import Enum
from pathlib import Path
from typing import NamedTuple

import cv2
import numpy as np
from programs import run_program


class Input(Enum):
    """An opaque 4K picture with grain. The value is the name of its file."""

    FLOATS = "floats.npy"
    LEVELS = "levels.npy"  # floats that lie on 8-bit levels, so that an 8-bit peer gets the same data
    BYTES = "bytes.npy"


class Bench(NamedTuple):
    """A run of `viewer bench`. Without a source, the viewer makes a pattern and no result is kept."""

    flags: str
    source: Input | None = Input.FLOATS
    frames: int = 200


class Timed(NamedTuple):
    """The device's time for a frame, and the file that holds the last frame."""

    milliseconds: float
    result: Path
    launches: str


def write_inputs(sample: Path, folder: Path) -> None:
    grain = 4 * np.random.default_rng(1).standard_normal((2160, 3840, 3), np.float32)
    picture = np.full((2160, 3840, 4), 255, np.float32)
    picture[..., :3] = np.clip(cv2.resize(cv2.imread(str(sample)), (3840, 2160)) + grain, 0, 255)
    levels = np.rint(picture)
    np.save(folder / Input.FLOATS.value, picture / 255)
    np.save(folder / Input.LEVELS.value, levels / 255)
    np.save(folder / Input.BYTES.value, levels.astype(np.uint8))


class Viewer:
    """Runs `viewer bench` in the folder that holds the inputs. It runs each Bench only once."""

    def __init__(self, program: Path, folder: Path) -> None:
        self.program = program.resolve()
        self.folder = folder
        self.route = ""  # the device and route of the latest run
        self.timed: dict[Bench, Timed] = {}

    def run(self, bench: Bench) -> Timed:
        if bench in self.timed:
            return self.timed[bench]

        result = self.folder / f"result{len(self.timed)}.npy"
        flags = ["--json", "--device", "gpu", "--frames", str(bench.frames), *bench.flags.split()]
        if bench.source:
            flags += ["-i", bench.source.value, "-o", result.name]
        if bench.source is Input.BYTES:
            flags += ["--format", "rgba8"]
        report = json.loads(run_program(self.folder, self.program, "bench", *flags).output)

        self.route = f"{report['device']}, route {report['route']}"
        launches = ", ".join(f"{launch['kernel']} {launch['ms']:.4f}" for launch in report["launches"])
        self.timed[bench] = Timed(float(report["device_ms"]), result, launches)
        return self.timed[bench]
