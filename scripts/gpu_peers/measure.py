"""What a worker process does: it prepares peers, compares their results with the viewer's, and times them."""

import os
import time
from collections.abc import Callable
from functools import lru_cache
from pathlib import Path
from typing import NamedTuple

import cupy
import cv2
import numpy as np
import torch

from . import timing
from .peer import COPY, Call, Peer, Picture


class Job(NamedTuple):
    """A peer of a row."""

    row: str
    peer: Peer
    source: Path

    @property
    def key(self) -> tuple[str, str]:
        return self.row, self.peer.name


class Outcome(NamedTuple):
    """A peer's time, and how far its colours are from the viewer's when white is 1."""

    milliseconds: float
    max_difference: float = 0
    mean_difference: float = 0


# The calls that have been prepared and not yet measured, by the keys of their jobs.
prepared: dict[tuple[str, str], Call] = {}


def start() -> None:
    """Creates the CUDA context, and lets the viewer go first on the CPU."""
    os.nice(10)
    torch.backends.cudnn.benchmark = True
    torch.zeros(1, device="cuda")


def context_works() -> bool:
    """Reports whether the process can still use CUDA, which it cannot after a kernel's fault."""
    try:
        torch.cuda.synchronize()
    except RuntimeError:
        return False
    torch.cuda.empty_cache()
    return True


def versions() -> str:
    """Returns the name of the GPU and the libraries' versions."""
    libraries = f"CuPy {cupy.__version__}, PyTorch {torch.__version__}, OpenCV {cv2.__version__}"
    return f"{torch.cuda.get_device_name()}; {libraries}"


@lru_cache(maxsize=4)
def upload(path: Path) -> torch.Tensor:
    return torch.from_numpy(np.load(path)).cuda()


def colours(picture: Picture) -> torch.Tensor:
    """Returns red, green and blue in float64, scaled so that white is 1."""
    if isinstance(picture, cv2.UMat):
        picture = picture.get()
    tensor = torch.as_tensor(picture, device="cuda")[..., :3]
    return tensor.double() / (255 if tensor.dtype == torch.uint8 else 1)


def differences(picture: Picture, result: Path) -> torch.Tensor:
    theirs = colours(picture)
    ours = colours(upload(result))
    if theirs.shape != ours.shape:
        raise ValueError(f"its result has the shape {tuple(theirs.shape)}, and not {tuple(ours.shape)}")
    return (theirs - ours).abs()


def distance_from_reference(reference: Callable[[torch.Tensor], torch.Tensor], source: Path, result: Path) -> float:
    """Returns the largest difference between the viewer's result and a reference, which gets floats of 64 bits."""
    picture = upload(source)
    white = 255 if picture.dtype == torch.uint8 else 1
    return float(differences(reference(picture.double() / white), result).max())


def prepare(job: Job) -> float:
    """Prepares a job for `measure`, and returns the seconds that this has taken."""
    start = time.monotonic()
    prepared[job.key] = job.peer.prepare(upload(job.source))
    return time.monotonic() - start


def measure(job: Job, result: Path, best: float) -> Outcome:
    """Compares a peer with the viewer's result, and times it. `best` is the time of its library's best peer so far."""
    if job.key not in prepared:
        prepare(job)
    call = prepared.pop(job.key)

    picture = call()
    if (
        job.peer.library == COPY
    ):  # A copy stands for the least work that a kernel can do, so its result is not compared.
        return Outcome(timing.time_cuda(call, best))

    difference = differences(picture, result)
    time_call = timing.time_opencl if isinstance(picture, cv2.UMat) else timing.time_cuda
    del picture
    outcome = Outcome(time_call(call, best), float(difference.max()), float(difference.mean()))
    if torch.cuda.memory_reserved() > 3 << 30:
        torch.cuda.empty_cache()
    return outcome
