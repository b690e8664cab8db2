"""What CuPy, PyTorch and OpenCV offer for each row of the GPU table. Each gets the data in the layouts that suit it, already on the device."""

import math
import statistics
import time
from collections.abc import Callable, Iterator
from dataclasses import dataclass

import cupy
import cupyx.scipy.ndimage
import cv2
import numpy as np
import torch
import torch.nn.functional as functional
from numpy.typing import NDArray

Picture = NDArray[np.float32]  # rows, columns, channels
Held = torch.Tensor | cupy.ndarray | cv2.UMat | Picture

torch.backends.cudnn.benchmark = True


@dataclass
class Peer:
    name: str
    call: Callable[[], Held]
    white: float = 1  # 255 for one that has the work only in 8 bits

    def result(self) -> Picture:
        held = self.call()
        if isinstance(held, torch.Tensor):
            held = held.cpu().numpy()
        return np.asarray(held.get() if isinstance(held, cupy.ndarray | cv2.UMat) else held, np.float32) / self.white

    def milliseconds(self) -> float:
        """The better of two ways, in neither of which launching and waiting count: back to back, and for CUDA one call between events."""

        def alone() -> float:
            start, end = torch.cuda.Event(enable_timing=True), torch.cuda.Event(enable_timing=True)
            torch.cuda._sleep(2_000_000)  # cycles, in which the host queues the call
            start.record()
            self.call()
            end.record()
            end.synchronize()
            return start.elapsed_time(end)

        def batch(calls: int) -> float:
            start = time.perf_counter()
            for _ in range(calls):
                self.call()
            cupy.cuda.runtime.deviceSynchronize()
            cv2.ocl.finish()
            return (time.perf_counter() - start) * 1000 / calls

        batch(1)
        calls = min(math.ceil(30 / batch(1)), 200)
        steady = statistics.median(batch(calls) for _ in range(5))
        return steady if isinstance(self.call(), cv2.UMat) else min(steady, statistics.median(alone() for _ in range(15)))


def on_torch(picture: Picture) -> Iterator[tuple[str, torch.Tensor]]:
    interleaved = torch.from_numpy(picture).cuda().permute(2, 0, 1)[None]
    yield "PyTorch, interleaved", interleaved
    yield "PyTorch, planar", interleaved.contiguous()


def as_picture(tensor: torch.Tensor) -> torch.Tensor:
    return tensor[0].permute(1, 2, 0)


def on_opencv(picture: Picture, work: Callable[[cv2.UMat, cv2.UMat], Held], white: float = 1) -> Peer:
    source, target = cv2.UMat(picture), cv2.UMat()
    return Peer("OpenCV" + (", 8-bit RGB" if white > 1 else ""), lambda: work(source, target), white)


def copy(picture: Picture) -> Iterator[Peer]:
    source = torch.from_numpy(picture).cuda()
    target = torch.empty_like(source)
    yield Peer("a device copy", lambda: target.copy_(source))


def gaussian(picture: Picture, sigma: int) -> Iterator[Peer]:
    radius, held = 3 * sigma, cupy.asarray(picture)
    planes = cupy.ascontiguousarray(held.transpose(2, 0, 1))
    blur = cupyx.scipy.ndimage.gaussian_filter
    yield Peer("CuPy, interleaved", lambda: blur(held, (sigma, sigma, 0), mode="nearest", truncate=3))
    yield Peer("CuPy, planar", lambda: blur(planes, (0, sigma, sigma), mode="nearest", truncate=3).transpose(1, 2, 0))
    taps = torch.exp(-0.5 * (torch.arange(-radius, radius + 1, device="cuda") / sigma) ** 2)
    across = (taps / taps.sum()).repeat(4, 1, 1, 1)
    down = across.transpose(2, 3).contiguous()

    def convolve(tensor: torch.Tensor) -> torch.Tensor:
        padded = functional.pad(tensor, (radius,) * 4, "replicate")
        return as_picture(functional.conv2d(functional.conv2d(padded, across, groups=4), down, groups=4))

    for name, tensor in on_torch(picture):
        yield Peer(name, lambda: convolve(tensor))


def exact_gaussian(picture: Picture, sigma: int) -> Picture:
    return cupyx.scipy.ndimage.gaussian_filter(cupy.asarray(picture, cupy.float64), (sigma, sigma, 0), mode="nearest", truncate=3).get()


def median(picture: Picture, side: int) -> Iterator[Peer]:
    yield on_opencv(picture, lambda source, target: cv2.medianBlur(source, side, target))


def histogram(picture: Picture) -> Iterator[Peer]:
    planes = torch.from_numpy(picture).cuda().permute(2, 0, 1).contiguous()
    held = cupy.asarray(planes)
    yield Peer("PyTorch, planar", lambda: torch.stack([torch.histc(plane, 256, 0, 1) for plane in planes], 1)[None])
    yield Peer("CuPy, planar", lambda: cupy.stack([cupy.histogram(plane, 256, (0, 1))[0] for plane in held], 1)[None])


def area(picture: Picture, size: tuple[int, int]) -> Iterator[Peer]:
    yield on_opencv(picture, lambda source, target: cv2.resize(source, size, target, interpolation=cv2.INTER_AREA))
    factor, rest = divmod(picture.shape[1], size[0])
    if rest == 0:  # PyTorch's area is exact only then
        for name, tensor in on_torch(picture):
            yield Peer(name, lambda: as_picture(functional.avg_pool2d(tensor, factor)))


def lanczos(picture: Picture, factor: int) -> Iterator[Peer]:
    """None of the three has a Lanczos that widens as it shrinks, but by a whole factor it is a strided convolution."""
    x = (torch.arange(6 * factor, device="cuda") + 0.5) / factor - 3
    across = (torch.sinc(x) * torch.sinc(x / 3)).repeat(4, 1, 1, 1)
    down, pad = across.transpose(2, 3).contiguous(), 5 * factor // 2

    def convolve(tensor: torch.Tensor) -> torch.Tensor:
        narrow = functional.conv2d(tensor, across, stride=(1, factor), padding=(0, pad), groups=4)
        return functional.conv2d(narrow, down, stride=(factor, 1), padding=(pad, 0), groups=4)

    for name, tensor in on_torch(picture):
        totals = convolve(torch.ones_like(tensor))
        yield Peer(name, lambda: as_picture(convolve(tensor) / totals))


def bilateral(picture: Picture, sigma: int, tolerance: float) -> Iterator[Peer]:
    colours = np.ascontiguousarray(picture[..., :3])
    for data, white in (colours, 1), (np.rint(colours * 255).astype(np.uint8), 255):
        yield on_opencv(data, lambda source, target: cv2.bilateralFilter(source, 4 * sigma + 1, tolerance * white, sigma, target, cv2.BORDER_REPLICATE), white)


def versions() -> str:
    device = cv2.ocl.Device.getDefault().name()
    if device != torch.cuda.get_device_name():
        raise SystemExit(f"OpenCV runs on {device!r} and not on {torch.cuda.get_device_name()}; set OPENCV_OPENCL_DEVICE")
    return f"{device}; CuPy {cupy.__version__}, PyTorch {torch.__version__}, OpenCV {cv2.__version__}"
