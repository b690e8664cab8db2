"""The peers in OpenCV, through its OpenCL back end. OpenCV falls back to the CPU where that back end lacks a case."""

from collections.abc import Iterator
from functools import partial

import cv2
import numpy as np
import torch

from .peer import Call, Peer


def upload(picture: torch.Tensor) -> tuple[cv2.UMat, cv2.UMat]:
    """Returns the picture and an empty target on OpenCV's device, which must be the device of the other peers."""
    device = cv2.ocl.Device.getDefault().name()
    if device != torch.cuda.get_device_name():
        raise RuntimeError(f"OpenCV runs on {device!r}; set OPENCV_OPENCL_DEVICE")
    return cv2.UMat(picture.contiguous().cpu().numpy()), cv2.UMat()


def prepare_median(radius: int, picture: torch.Tensor) -> Call:
    source, target = upload(picture)
    return lambda: cv2.medianBlur(source, 2 * radius + 1, target)


def median(radius: int) -> Iterator[Peer]:
    """Above radius 2, OpenCV takes only bytes."""
    yield Peer("OpenCV", "on the CPU" if radius > 2 else "", partial(prepare_median, radius))


def prepare_window(kernel: str, radius: int, picture: torch.Tensor) -> Call:
    source, target = upload(picture)
    square = (2 * radius + 1, 2 * radius + 1)
    if kernel == "box":
        return lambda: cv2.blur(source, square, target, borderType=cv2.BORDER_REPLICATE)
    mask = np.ones(square, np.uint8)
    function = cv2.erode if kernel == "erode" else cv2.dilate
    return lambda: function(source, mask, target)


def window(kernel: str, radius: int) -> Iterator[Peer]:
    yield Peer("OpenCV", "", partial(prepare_window, kernel, radius))


def prepare_area(size: tuple[int, int], picture: torch.Tensor) -> Call:
    source, target = upload(picture)
    return lambda: cv2.resize(source, size, target, interpolation=cv2.INTER_AREA)


def area(size: tuple[int, int]) -> Iterator[Peer]:
    yield Peer("OpenCV", "", partial(prepare_area, size))


def prepare_bilateral(sigma: int, tolerance: float, picture: torch.Tensor) -> Call:
    source, target = upload((picture[..., :3] * 255).round().byte())
    return lambda: cv2.bilateralFilter(source, 4 * sigma + 1, tolerance * 255, sigma, target, cv2.BORDER_REPLICATE)


def bilateral(sigma: int, tolerance: float) -> Iterator[Peer]:
    """OpenCV's bilateral filter runs on the GPU only for 8-bit RGB."""
    yield Peer("OpenCV", "8-bit RGB", partial(prepare_bilateral, sigma, tolerance))
