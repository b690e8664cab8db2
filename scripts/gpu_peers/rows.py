"""The rows of the GPU table: what the viewer runs, its peers, and its targets."""

import re
from collections.abc import Callable, Iterator
from functools import partial
from typing import NamedTuple

import torch

from . import colour, cupy_peers, filters, npp_peers, opencv_peers, torch_peers
from .peer import CUPY, INTERLEAVED, NPP, TORCH_COMPILE, Caveat, Peer
from .targets import FasterThanBefore, FasterThanPeer, NearCopy, NearRadius, Target
from .viewer import Bench, Input

# One 8-bit level, with room for the rounding of the comparison.
LEVEL = 1 / 255 + 1e-9


class Row(NamedTuple):
    """One operation to compare."""

    name: str
    bench: Bench
    peers: list[Peer]
    targets: list[Target]
    tolerance: float = 1e-4  # the largest difference at which two results count as the same, when white is 1
    reference: Callable[[torch.Tensor], torch.Tensor] | None = None  # computes the correct result


def named(name: str, source: Input) -> str:
    return f"{name}, 8 bits" if source is Input.BYTES else name


def per_pixel_rows() -> Iterator[Row]:
    invert = partial(colour.invert, layout=INTERLEAVED)
    peers = [*torch_peers.copy(), *npp_peers.float_invert(), *torch_peers.invert()]
    yield Row("Invert", Bench("-k invert"), peers, [NearCopy(1.15)], reference=invert)

    peers = [*torch_peers.copy(), *npp_peers.byte_invert(), *torch_peers.invert()]
    yield Row("Invert, 8 bits", Bench("-k invert", Input.BYTES), peers, [NearCopy(1.25)], reference=invert)

    chain = partial(colour.chain, layout=INTERLEAVED)
    peers = [*torch_peers.copy(), *npp_peers.chain(), *torch_peers.chain()]
    yield Row("Eight per-pixel kernels", Bench(colour.CHAIN_FLAGS), peers, [NearCopy(1.3)], reference=chain)


def gaussian_bench(sigma: int, source: Input = Input.FLOATS) -> Bench:
    return Bench(f"-k gaussian --set sigma={sigma}", source)


def gaussian_rows() -> Iterator[Row]:
    def reference(sigma: int) -> Callable[[torch.Tensor], torch.Tensor]:
        return partial(filters.gaussian_by_slices, layout=INTERLEAVED, sigma=sigma)

    for sigma in 2, 8, 32:
        peers = [*torch_peers.copy(), *npp_peers.gaussian(sigma), *cupy_peers.gaussian(sigma)]
        peers += [*torch_peers.eager_gaussian(sigma), *torch_peers.gaussian(sigma)]
        target: Target = NearCopy(1.5) if sigma == 2 else FasterThanPeer(4, CUPY)
        yield Row(f"Gaussian, sigma {sigma}", gaussian_bench(sigma), peers, [target], reference=reference(sigma))

    rounding = Caveat("NPP's own rounding", mean_tolerance=1.1 * LEVEL)
    peers = [*torch_peers.copy(), *npp_peers.gaussian(2, rounding), *torch_peers.gaussian(2)]
    bench = gaussian_bench(2, Input.BYTES)
    yield Row("Gaussian, sigma 2, 8 bits", bench, peers, [FasterThanPeer(4, NPP)], LEVEL, reference(2))


def median_bench(radius: int, source: Input = Input.FLOATS) -> Bench:
    return Bench(f"-k median --set radius={radius}", source, frames=200 if radius <= 2 else 15)


def median_row(radius: int, source: Input, targets: list[Target]) -> Row:
    peers = [*torch_peers.median(radius)]
    if radius <= 7:  # Their cost grows faster than the area of the window.
        peers += [*npp_peers.median(radius), *cupy_peers.median(radius)]
    if radius <= 2 or (source is Input.BYTES and radius in (3, 7)):
        peers += opencv_peers.median(radius)
    name = f"Median {2 * radius + 1}x{2 * radius + 1}" if radius <= 3 else f"Median, radius {radius}"
    return Row(named(name, source), median_bench(radius, source), peers, targets, tolerance=0)


def median_rows() -> Iterator[Row]:
    for radius, factor in (1, 1.3), (2, 1.3), (3, 8), (7, 5):
        yield median_row(radius, Input.FLOATS, [FasterThanPeer(factor)])

    yield median_row(3, Input.BYTES, [FasterThanPeer(8)])

    # Up to radius 3 there is a sorting network for each radius. The method for any radius starts at 4.
    yield median_row(4, Input.BYTES, [])
    for radius in 7, 11, 15, 16:
        linear = NearRadius(radius / 4, 4, median_bench(4, Input.BYTES))
        yield median_row(radius, Input.BYTES, [FasterThanPeer(5), linear] if radius == 7 else [linear])


def window_bench(kernel: str, radius: int, source: Input = Input.FLOATS) -> Bench:
    return Bench(f"-k {kernel} --set radius={radius}", source, frames=100)


def window_peers(kernel: str, radius: int) -> list[Peer]:
    if kernel == "guided":
        return [*npp_peers.guided(radius), *torch_peers.guided(radius)]
    libraries = npp_peers.window, cupy_peers.window, opencv_peers.window, torch_peers.window
    return [peer for library in libraries for peer in library(kernel, radius)]


def window_rows() -> Iterator[Row]:
    for source in Input.FLOATS, Input.BYTES:
        name = named("Dilate, radius 2", source)
        peers = [*torch_peers.copy(), *window_peers("dilate", 2)]
        yield Row(name, window_bench("dilate", 2, source), peers, [FasterThanPeer(1.8, NPP)], tolerance=0)

    for kernel, tolerance in ("box", 1e-4), ("erode", 0), ("dilate", 0), ("guided", 1e-4):
        for radius in 4, 64:
            name = f"{kernel.capitalize()}, radius {radius}"
            targets: list[Target] = [NearRadius(2, 4, window_bench(kernel, 4))] if radius == 64 else []
            yield Row(name, window_bench(kernel, radius), window_peers(kernel, radius), targets, tolerance)


def resize_rows() -> Iterator[Row]:
    for width, height in (1920, 1080), (1600, 900):
        size = width, height
        peers = [*npp_peers.area(size), *opencv_peers.area(size), *torch_peers.area(size)]
        if width == 1920:
            peers += torch_peers.eager_area(2)
        bench = Bench(f"-k resize --set filter=1 --size {width}x{height}")
        yield Row(f"Resize to {width}x{height}, area", bench, peers, [FasterThanPeer(1)], tolerance=1e-3)

    bench = Bench("-k resize --size 1920x1080")
    peers = [*npp_peers.lanczos(), *torch_peers.lanczos()]
    yield Row("Resize to 1920x1080, Lanczos", bench, peers, [FasterThanPeer(1)], tolerance=1e-3)


def other_rows() -> Iterator[Row]:
    bench = Bench("-k histogram --set show=2 --size 256x1")
    peers = [*npp_peers.histogram(), *cupy_peers.histogram(), *torch_peers.histogram()]
    yield Row("Histogram", bench, peers, [FasterThanPeer(1)], tolerance=0)

    peers = [*npp_peers.bilateral(2, 0.2), *opencv_peers.bilateral(2, 0.2), *torch_peers.bilateral(2, 0.2)]
    yield Row("Bilateral, sigma 2", Bench("-k bilateral", Input.LEVELS), peers, [FasterThanPeer(1)], tolerance=1 / 255)

    peers = [*torch_peers.non_local_means()]
    yield Row("Non-local means", Bench("-k nlm", frames=15), peers, [FasterThanBefore(5, 21)])

    photo = partial(filters.photo_by_slices, layout=INTERLEAVED)
    peers = [*npp_peers.photo(), *torch_peers.photo()]
    targets: list[Target] = [FasterThanPeer(3, NPP), FasterThanPeer(3, TORCH_COMPILE)]
    yield Row("Photo pipeline", Bench(filters.PHOTO_FLAGS), peers, targets, reference=photo)


# The rows that come first, so that a run which is cut short has them.
LEADING_ROWS = "Photo|Median 7x7|Median, radius 7|Dilate, radius 2|Gaussian, sigma 2|Invert, 8|Eight|Non-local"


def all_rows() -> list[Row]:
    rows = [*per_pixel_rows(), *gaussian_rows(), *window_rows(), *median_rows(), *resize_rows(), *other_rows()]
    return sorted(rows, key=lambda row: not re.match(LEADING_ROWS, row.name))


# What the second table times at several sizes.
SCALING = {
    "Eight per-pixel kernels": Bench(colour.CHAIN_FLAGS),
    "Gaussian, sigma 8": gaussian_bench(8),
    "Median 3x3": median_bench(1),
}
