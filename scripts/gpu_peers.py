"""The implementations that CuPy, PyTorch and OpenCV offer for each row of the GPU table.

Each function that yields peers gives them the picture already on the device, in the memory layouts that suit them.
"""

import math
import statistics
import time
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial
from typing import TypeAlias

import cupy
import cupyx.scipy.ndimage
import cv2
import numpy as np
import torch
import torch.nn.functional as functional
from numpy.typing import NDArray

Picture: TypeAlias = NDArray[np.float32]  # indexed by row, column and channel
DeviceArray: TypeAlias = torch.Tensor | cupy.ndarray | cv2.UMat | Picture

torch.backends.cudnn.benchmark = True


@dataclass
class Peer:
    """One library's implementation of an operation."""

    name: str
    call: Callable[[], DeviceArray]
    white: float = 1  # 255 for a peer that does the operation only in 8 bits

    def result(self) -> Picture:
        """Runs the operation, and returns its result on the host, scaled so that white is 1."""
        array = self.call()
        if isinstance(array, torch.Tensor):
            array = array.cpu().numpy()
        if isinstance(array, cupy.ndarray | cv2.UMat):
            array = array.get()
        return np.asarray(array, np.float32) / self.white

    def milliseconds(self) -> float:
        """Returns the time of one call on the device, without the cost of launching it and waiting for it.

        Every peer is timed over calls that run back to back. A CUDA peer is also timed for single calls between two
        events, and the better of its two times counts.
        """
        self.time_batch(1)  # a warm-up
        calls = min(math.ceil(30 / self.time_batch(1)), 200)
        batched = statistics.median(self.time_batch(calls) for _ in range(5))
        if isinstance(self.call(), cv2.UMat):
            return batched
        return min(batched, statistics.median(self.time_single_call() for _ in range(15)))

    def time_batch(self, calls: int) -> float:
        """Returns the mean milliseconds of calls that run back to back."""
        start = time.perf_counter()
        for _ in range(calls):
            self.call()
        cupy.cuda.runtime.deviceSynchronize()
        cv2.ocl.finish()
        return (time.perf_counter() - start) * 1000 / calls

    def time_single_call(self) -> float:
        """Returns the milliseconds between two CUDA events around one call."""
        start = torch.cuda.Event(enable_timing=True)
        end = torch.cuda.Event(enable_timing=True)
        torch.cuda._sleep(2_000_000)  # Keeps the GPU busy for this many cycles while the host queues the call.
        start.record()
        self.call()
        end.record()
        end.synchronize()
        return float(start.elapsed_time(end))


def torch_layouts(picture: Picture) -> Iterator[tuple[str, torch.Tensor]]:
    """Yields the picture as a tensor in each memory layout, with the name of the peer that uses that layout."""
    interleaved = torch.from_numpy(picture).cuda().permute(2, 0, 1)[None]
    yield "PyTorch, interleaved", interleaved
    yield "PyTorch, planar", interleaved.contiguous()


def as_picture(tensor: torch.Tensor) -> torch.Tensor:
    """Returns a view of a batch of one image that is indexed like a Picture."""
    return tensor[0].permute(1, 2, 0)


def opencv_peer(
    picture: Picture | NDArray[np.uint8], operation: Callable[[cv2.UMat, cv2.UMat], DeviceArray], white: float = 1
) -> Peer:
    """Returns a peer that calls operation(source, target) through OpenCV's OpenCL back end."""
    source = cv2.UMat(picture)
    target = cv2.UMat()
    name = "OpenCV, 8-bit RGB" if white > 1 else "OpenCV"
    return Peer(name, lambda: operation(source, target), white)


def copy(picture: Picture) -> Iterator[Peer]:
    source = torch.from_numpy(picture).cuda()
    target = torch.empty_like(source)
    yield Peer("a device copy", lambda: target.copy_(source))


def gaussian(picture: Picture, sigma: int) -> Iterator[Peer]:
    interleaved = cupy.asarray(picture)
    planes = cupy.ascontiguousarray(interleaved.transpose(2, 0, 1))
    blur = cupyx.scipy.ndimage.gaussian_filter
    yield Peer("CuPy, interleaved", lambda: blur(interleaved, (sigma, sigma, 0), mode="nearest", truncate=3))
    yield Peer("CuPy, planar", lambda: blur(planes, (0, sigma, sigma), mode="nearest", truncate=3).transpose(1, 2, 0))

    radius = 3 * sigma
    taps = torch.exp(-0.5 * (torch.arange(-radius, radius + 1, device="cuda") / sigma) ** 2)
    across = (taps / taps.sum()).repeat(4, 1, 1, 1)
    down = across.transpose(2, 3).contiguous()

    def convolve(tensor: torch.Tensor) -> torch.Tensor:
        padded = functional.pad(tensor, (radius,) * 4, "replicate")
        return as_picture(functional.conv2d(functional.conv2d(padded, across, groups=4), down, groups=4))

    for name, tensor in torch_layouts(picture):
        yield Peer(name, partial(convolve, tensor))


def exact_gaussian(picture: Picture, sigma: int) -> NDArray[np.float64]:
    """Returns the blur computed in float64, as a reference."""
    doubles = cupy.asarray(picture, cupy.float64)
    blurred = cupyx.scipy.ndimage.gaussian_filter(doubles, (sigma, sigma, 0), mode="nearest", truncate=3)
    return np.asarray(blurred.get(), np.float64)


def median(picture: Picture, side: int) -> Iterator[Peer]:
    yield opencv_peer(picture, lambda source, target: cv2.medianBlur(source, side, target))


def histogram(picture: Picture) -> Iterator[Peer]:
    torch_planes = torch.from_numpy(picture).cuda().permute(2, 0, 1).contiguous()
    cupy_planes = cupy.asarray(torch_planes)

    def with_torch() -> torch.Tensor:
        return torch.stack([torch.histc(plane, 256, 0, 1) for plane in torch_planes], 1)[None]

    def with_cupy() -> cupy.ndarray:
        return cupy.stack([cupy.histogram(plane, 256, (0, 1))[0] for plane in cupy_planes], 1)[None]

    yield Peer("PyTorch, planar", with_torch)
    yield Peer("CuPy, planar", with_cupy)


def area(picture: Picture, size: tuple[int, int]) -> Iterator[Peer]:
    yield opencv_peer(picture, lambda source, target: cv2.resize(source, size, target, interpolation=cv2.INTER_AREA))

    # PyTorch's area filter is exact only when it shrinks by a whole factor.
    factor, remainder = divmod(picture.shape[1], size[0])
    if remainder != 0:
        return

    def shrink(tensor: torch.Tensor) -> torch.Tensor:
        return as_picture(functional.avg_pool2d(tensor, factor))

    for name, tensor in torch_layouts(picture):
        yield Peer(name, partial(shrink, tensor))


def lanczos(picture: Picture, factor: int) -> Iterator[Peer]:
    """Yields a strided convolution, which equals a Lanczos filter when the picture shrinks by a whole factor.

    None of the three libraries has a Lanczos filter that widens as the picture shrinks.
    """
    x = (torch.arange(6 * factor, device="cuda") + 0.5) / factor - 3
    across = (torch.sinc(x) * torch.sinc(x / 3)).repeat(4, 1, 1, 1)
    down = across.transpose(2, 3).contiguous()
    pad = 5 * factor // 2

    def convolve(tensor: torch.Tensor) -> torch.Tensor:
        narrow = functional.conv2d(tensor, across, stride=(1, factor), padding=(0, pad), groups=4)
        return functional.conv2d(narrow, down, stride=(factor, 1), padding=(pad, 0), groups=4)

    def shrink(tensor: torch.Tensor, total_weights: torch.Tensor) -> torch.Tensor:
        return as_picture(convolve(tensor) / total_weights)

    for name, tensor in torch_layouts(picture):
        total_weights = convolve(torch.ones_like(tensor))
        yield Peer(name, partial(shrink, tensor, total_weights))


def bilateral(picture: Picture, sigma: int, tolerance: float) -> Iterator[Peer]:
    def smooth(source: cv2.UMat, target: cv2.UMat, white: float) -> DeviceArray:
        return cv2.bilateralFilter(source, 4 * sigma + 1, tolerance * white, sigma, target, cv2.BORDER_REPLICATE)

    colours = np.ascontiguousarray(picture[..., :3])
    yield opencv_peer(colours, partial(smooth, white=1))
    yield opencv_peer(np.rint(colours * 255).astype(np.uint8), partial(smooth, white=255), white=255)


def versions() -> str:
    """Returns the name of the GPU and the libraries' versions. Exits if OpenCV and PyTorch use different devices."""
    device = cv2.ocl.Device.getDefault().name()
    cuda_device = torch.cuda.get_device_name()
    if device != cuda_device:
        raise SystemExit(f"OpenCV runs on {device!r} and not on {cuda_device}; set OPENCV_OPENCL_DEVICE")
    return f"{device}; CuPy {cupy.__version__}, PyTorch {torch.__version__}, OpenCV {cv2.__version__}"
