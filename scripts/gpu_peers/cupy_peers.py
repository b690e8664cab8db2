"""The peers in CuPy."""

from collections.abc import Iterable, Iterator
from functools import partial

import cupy
import cupyx.scipy.ndimage
import torch

from .peer import CUPY, LAYOUTS, PLANAR, Call, Layout, Peer

WINDOW_FILTERS = {"box": "uniform_filter", "erode": "minimum_filter", "dilate": "maximum_filter"}


def prepare_filter(name: str, extent: int, layout: Layout, picture: torch.Tensor) -> Call:
    """Prepares a filter of cupyx.scipy.ndimage. The extent is a Gaussian's sigma, or the side of a window."""
    array = cupy.asarray(layout.arrange(picture))
    function = getattr(cupyx.scipy.ndimage, name)
    extents = [extent] * 3
    extents[layout.channel] = 1
    if name == "gaussian_filter":
        extents[layout.channel] = 0
        function = partial(function, truncate=3)
    small = cupy.asarray(layout.arrange(picture[:2, :2]))
    function(small, tuple(extents), mode="nearest")  # This compiles the kernels, and leaves the GPU almost idle.
    return lambda: function(array, tuple(extents), mode="nearest").transpose(layout.y, layout.x, layout.channel)


def filter_peers(name: str, extent: int, layouts: Iterable[Layout]) -> Iterator[Peer]:
    for layout in layouts:
        yield Peer(CUPY, layout.name, partial(prepare_filter, name, extent, layout))


def gaussian(sigma: int) -> Iterator[Peer]:
    return filter_peers("gaussian_filter", sigma, LAYOUTS)


def median(radius: int) -> Iterator[Peer]:
    return filter_peers("median_filter", 2 * radius + 1, LAYOUTS)


def window(kernel: str, radius: int) -> Iterator[Peer]:
    return filter_peers(WINDOW_FILTERS[kernel], 2 * radius + 1, [PLANAR])


def prepare_histogram(picture: torch.Tensor) -> Call:
    planes = cupy.asarray(PLANAR.arrange(picture))
    return lambda: cupy.stack([cupy.histogram(plane, 256, (0, 1))[0] for plane in planes], 1)[None]


def histogram() -> Iterator[Peer]:
    yield Peer(CUPY, PLANAR.name, prepare_histogram)
