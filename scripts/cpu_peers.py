"""The forms in which OpenCV and libvips compute each filter of the CPU table."""

import math
import os
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from typing import Any, NamedTuple

import cv2
import numpy as np
import pyvips
from numpy.typing import NDArray

Picture = NDArray[Any]  # RGBA, in bytes or floats
Size = tuple[int, int]  # width and height

THREADS = len(os.sched_getaffinity(0))
POOL = ThreadPoolExecutor(THREADS)
CLAMP = cv2.BORDER_REPLICATE


class Form(NamedTuple):
    """One way in which a library filters one picture, into memory that is allocated already."""

    library: str
    name: str
    run: Callable[[], object]
    result: Callable[[], Picture]  # what the last run has written


def blank(picture: Picture, size: Size | None) -> Picture:
    """Returns memory for a result of the given size, or of the picture's size."""
    height, width = size[::-1] if size else picture.shape[:2]
    return np.ones((height, width, 4), picture.dtype)


def opencv(
    name: str, call: Callable[..., object], picture: Picture, margin: int, size: Size | None = None
) -> Iterator[Form]:
    """Yields a call with and without Intel's IPP, on the whole picture and on a band for each thread.

    OpenCV runs several filters on one thread only, so bands can be faster. They overlap by the margin, and the time to
    join their results is not counted.
    """
    whole = blank(picture, size)
    sources = []
    results = []
    kept = []
    for band in range(THREADS):
        top = len(picture) * band // THREADS
        bottom = len(picture) * (band + 1) // THREADS
        start = max(top - margin, 0)
        sources.append(picture[start : bottom + margin])
        results.append(blank(sources[-1], size and (size[0], size[1] * (bottom - top) // len(picture))))
        kept.append(results[-1][top - start : bottom - start])

    def filter_part(ipp: bool, source: Picture, result: Picture) -> None:
        cv2.ipp.setUseIPP(ipp)  # Each thread has its own setting.
        call(source, dst=result)

    def run_whole(ipp: bool) -> None:
        cv2.setNumThreads(THREADS)
        filter_part(ipp, picture, whole)

    def run_bands(ipp: bool) -> None:
        cv2.setNumThreads(1)
        list(POOL.map(partial(filter_part, ipp), sources, results))

    for ipp, suffix in (True, ""), (False, ", no IPP"):
        yield Form("OpenCV", name + suffix, partial(run_whole, ipp), lambda: whole)
        yield Form("OpenCV", f"{name} in bands{suffix}", partial(run_bands, ipp), lambda: np.vstack(kept))


def libvips(
    name: str, build: Callable[[pyvips.Image], pyvips.Image], picture: Picture, size: Size | None = None
) -> Form:
    """Returns the form that builds a pipeline and writes its result."""
    pyvips.cache_set_max(0)  # Otherwise a second run could be answered from the first.
    result = blank(picture, size)
    sample_type = "uchar" if picture.dtype == np.uint8 else "float"

    def wrap(array: Picture) -> pyvips.Image:
        return pyvips.Image.new_from_memory(array.data, array.shape[1], array.shape[0], 4, sample_type)

    def run() -> None:
        filtered = build(wrap(picture))
        if filtered.format != sample_type:
            filtered = (filtered + 0.5).cast(sample_type)
        filtered.write(wrap(result))

    return Form("libvips", name, run, lambda: result)


def libvips_convolutions(picture: Picture, weights: NDArray[np.float64]) -> Iterator[Form]:
    """Yields a separable convolution in each of libvips's precisions. Two of them need a mask of whole numbers."""
    whole_numbers = np.rint(weights / weights.max() * (1 if np.ptp(weights) == 0 else 100))
    for precision, row in ("float", weights), ("integer", whole_numbers), ("approximate", whole_numbers):
        mask = pyvips.Image.new_from_list([row.tolist()], scale=row.sum())
        yield libvips(f"convsep, {precision}", partial(convolve, mask=mask, precision=precision), picture)


def convolve(image: pyvips.Image, mask: pyvips.Image, precision: str) -> pyvips.Image:
    return image.convsep(mask, precision=precision)


def gaussian(picture: Picture, sigma: float) -> Iterator[Form]:
    radius = math.ceil(3 * sigma)
    side = 2 * radius + 1
    weights = cv2.getGaussianKernel(side, sigma).ravel()
    blur = partial(cv2.GaussianBlur, ksize=(side, side), sigmaX=sigma, borderType=CLAMP)
    yield from opencv("GaussianBlur", blur, picture, radius)
    yield from opencv("GaussianBlur, approximate", partial(blur, hint=cv2.ALGO_HINT_APPROX), picture, radius)
    separable = partial(cv2.sepFilter2D, ddepth=-1, kernelX=weights, kernelY=weights, borderType=CLAMP)
    yield from opencv("sepFilter2D", separable, picture, radius)
    yield from libvips_convolutions(picture, weights)
    cutoff = math.exp(-0.5 * ((radius + 0.5) / sigma) ** 2)
    yield libvips("gaussblur", lambda image: image.gaussblur(sigma, min_ampl=cutoff), picture)


def box(picture: Picture, radius: int) -> Iterator[Form]:
    side = 2 * radius + 1
    yield from opencv("blur", partial(cv2.blur, ksize=(side, side), borderType=CLAMP), picture, radius)
    yield from libvips_convolutions(picture, np.ones(side))


def median(picture: Picture, radius: int) -> Iterator[Form]:
    side = 2 * radius + 1
    if picture.dtype == np.uint8 or radius <= 2:  # OpenCV has no larger median of floats.
        yield from opencv("medianBlur", partial(cv2.medianBlur, ksize=side), picture, radius)
    yield libvips("rank", lambda image: image.median(side), picture)


def dilate(picture: Picture, radius: int) -> Iterator[Form]:
    side = 2 * radius + 1
    square = np.ones((side, side), np.uint8)
    yield from opencv("dilate", partial(cv2.dilate, kernel=square), picture, radius)
    # libvips's own dilation is for masks only.
    yield libvips("rank in two passes", lambda image: image.rank(side, 1, side - 1).rank(1, side, side - 1), picture)


def area(picture: Picture, size: Size) -> Iterator[Form]:
    def resize(source: Picture, dst: Picture, interpolation: int) -> None:
        cv2.resize(source, (dst.shape[1], dst.shape[0]), dst, interpolation=interpolation)

    yield from opencv("resize, area", partial(resize, interpolation=cv2.INTER_AREA), picture, 0, size)
    factor = picture.shape[1] / size[0]
    if factor == 2:  # Here a bilinear sample is the mean of four pixels.
        yield from opencv("resize, linear", partial(resize, interpolation=cv2.INTER_LINEAR), picture, 0, size)
    yield libvips("shrink", lambda image: image.shrink(factor, factor), picture, size)


def lanczos(picture: Picture, size: Size) -> Iterator[Form]:
    """OpenCV is left out, because its Lanczos filter has four lobes and does not widen as the picture shrinks."""
    scale = size[0] / picture.shape[1]
    yield libvips("resize", lambda image: image.resize(scale, kernel="lanczos3", gap=0), picture, size)
    yield libvips("resize, box filter first", lambda image: image.resize(scale, kernel="lanczos3"), picture, size)
