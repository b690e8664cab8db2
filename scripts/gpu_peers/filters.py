"""The built-ins that read neighbouring pixels, written in PyTorch. They serve as peers, and in float64 as references.

A function takes and returns a tensor in the given layout. Sums of shifted slices suit torch.compile, which fuses them.
"""

import math
from collections.abc import Callable
from functools import reduce
from typing import TypeAlias

import torch
import torch.nn.functional as functional

from . import colour
from .peer import Layout

Combine: TypeAlias = Callable[[torch.Tensor, torch.Tensor], torch.Tensor]
Blur: TypeAlias = Callable[[torch.Tensor, Layout, int], torch.Tensor]

# How each square window joins two values.
COMBINE: dict[str, Combine] = {"box": torch.add, "erode": torch.minimum, "dilate": torch.maximum}

GUIDED_EPSILON = 0.01

PHOTO_STOPS = 0.25
PHOTO_SIGMA = 2
PHOTO_AMOUNT = 0.8
PHOTO_FLAGS = (
    f"-k exposure -k gaussian -k unsharp -k curves -k resize --size 1920x1080 --set stops={PHOTO_STOPS}"
    f" --set 2.sigma={PHOTO_SIGMA} --set 3.sigma={PHOTO_SIGMA} --set amount={PHOTO_AMOUNT}"
    f" --set midtones={colour.KNOTS[2]}"
)


def extend(tensor: torch.Tensor, axis: int, radius: int) -> torch.Tensor:
    """Repeats the first and the last pixels along an axis."""
    length = tensor.shape[axis]
    return tensor.index_select(axis, torch.arange(-radius, length + radius, device=tensor.device).clamp(0, length - 1))


def extend_both(tensor: torch.Tensor, layout: Layout, radius: int) -> torch.Tensor:
    return extend(extend(tensor, layout.x, radius), layout.y, radius)


def shifts(tensor: torch.Tensor, axis: int, radius: int) -> list[torch.Tensor]:
    """Returns the tensor shifted along an axis by each distance from -radius to radius."""
    extended = extend(tensor, axis, radius)
    return [extended.narrow(axis, start, tensor.shape[axis]) for start in range(2 * radius + 1)]


def square_shifts(tensor: torch.Tensor, layout: Layout, radius: int) -> list[torch.Tensor]:
    """Returns the tensor shifted to each place of a square, row by row."""
    return [shifted for row in shifts(tensor, layout.y, radius) for shifted in shifts(row, layout.x, radius)]


def weighted_sum(tensors: list[torch.Tensor], weights: list[float]) -> torch.Tensor:
    return reduce(torch.add, [tensor * weight for tensor, weight in zip(tensors, weights, strict=True)])


def as_batch(tensor: torch.Tensor, layout: Layout) -> torch.Tensor:
    """Returns a view with the axes that PyTorch's own filters take."""
    return tensor.movedim(layout.channel, 0)[None]


def from_batch(batch: torch.Tensor, layout: Layout) -> torch.Tensor:
    return batch[0].movedim(0, layout.channel)


def depthwise_taps(weights: list[float], like: torch.Tensor) -> tuple[torch.Tensor, torch.Tensor]:
    """Returns the weights of a convolution across and of a convolution down."""
    taps = torch.tensor(weights, dtype=like.dtype, device=like.device)
    return taps.view(1, 1, 1, -1).repeat(4, 1, 1, 1), taps.view(1, 1, -1, 1).repeat(4, 1, 1, 1)


def gaussian_weights(sigma: int) -> list[float]:
    weights = [math.exp(-0.5 * (x / sigma) ** 2) for x in range(-3 * sigma, 3 * sigma + 1)]
    total = sum(weights)
    return [weight / total for weight in weights]


def to_type(blurred: torch.Tensor, original: torch.Tensor) -> torch.Tensor:
    return (blurred + 0.5).byte() if original.dtype == torch.uint8 else blurred


def gaussian_by_slices(tensor: torch.Tensor, layout: Layout, sigma: int) -> torch.Tensor:
    weights = gaussian_weights(sigma)
    across = weighted_sum(shifts(tensor, layout.x, 3 * sigma), weights)
    return to_type(weighted_sum(shifts(across, layout.y, 3 * sigma), weights), tensor)


def gaussian_by_padding(tensor: torch.Tensor, layout: Layout, sigma: int) -> torch.Tensor:
    """Sums slices too, but of a picture that PyTorch's own function has padded on all sides."""
    weights = gaussian_weights(sigma)
    blurred = from_batch(functional.pad(as_batch(tensor, layout), (3 * sigma,) * 4, "replicate"), layout)
    for axis in layout.x, layout.y:
        blurred = weighted_sum([blurred.narrow(axis, i, tensor.shape[axis]) for i in range(len(weights))], weights)
    return to_type(blurred, tensor)


def gaussian_by_convolution(tensor: torch.Tensor, layout: Layout, sigma: int) -> torch.Tensor:
    padded = functional.pad(as_batch(tensor.float(), layout), (3 * sigma,) * 4, "replicate")
    across, down = depthwise_taps(gaussian_weights(sigma), padded)
    blurred = functional.conv2d(functional.conv2d(padded, across, groups=4), down, groups=4)
    return to_type(from_batch(blurred, layout), tensor)


def finish_window(combined: torch.Tensor, kernel: str, radius: int) -> torch.Tensor:
    return combined * (1 / (2 * radius + 1) ** 2) if kernel == "box" else combined


def window_in_one_pass(tensor: torch.Tensor, layout: Layout, kernel: str, radius: int) -> torch.Tensor:
    return finish_window(reduce(COMBINE[kernel], square_shifts(tensor, layout, radius)), kernel, radius)


def combine_by_doubling(tensor: torch.Tensor, axis: int, combine: Combine, radius: int) -> torch.Tensor:
    """Combines runs of 2, 4, 8 and more pixels, and then the last pixel. The radius is a power of two."""
    extended = extend(tensor, axis, radius)
    runs = extended
    for step in range(radius.bit_length()):
        length = runs.shape[axis] - 2**step
        runs = combine(runs.narrow(axis, 0, length), runs.narrow(axis, 2**step, length))
    length = tensor.shape[axis]
    return combine(runs.narrow(axis, 0, length), extended.narrow(axis, 2 * radius, length))


def window_in_two_passes(tensor: torch.Tensor, layout: Layout, kernel: str, radius: int) -> torch.Tensor:
    for axis in layout.x, layout.y:
        if radius > 4:
            tensor = combine_by_doubling(tensor, axis, COMBINE[kernel], radius)
        else:
            tensor = reduce(COMBINE[kernel], shifts(tensor, axis, radius))
    return finish_window(tensor, kernel, radius)


def guided(tensor: torch.Tensor, layout: Layout, radius: int) -> torch.Tensor:
    def box(values: torch.Tensor) -> torch.Tensor:
        return window_in_two_passes(values, layout, "box", radius)

    mean = box(tensor)
    variance = (box(tensor * tensor) - mean * mean).clamp(min=0)
    slope = variance / (variance + GUIDED_EPSILON)
    return box(slope) * tensor + box((1 - slope) * mean)


def merge_exchange_pairs(count: int) -> list[tuple[int, int]]:
    """Returns the comparisons of Batcher's sorting network, as in Knuth's algorithm 5.2.2M."""
    powers = [2**bit for bit in reversed(range((count - 1).bit_length()))]
    pairs = []
    for p in powers:
        rounds = [(p, 0), *((q - p, p) for q in powers if q > p)]
        for distance, bit in rounds:
            pairs += [(i, i + distance) for i in range(count - distance) if i & p == bit]
    return pairs


def median_by_network(tensor: torch.Tensor, layout: Layout, radius: int) -> torch.Tensor:
    """Sorts the window. The compiler drops the comparisons that cannot affect the median."""
    values = square_shifts(tensor, layout, radius)
    for low, high in merge_exchange_pairs(len(values)):
        smaller = torch.minimum(values[low], values[high])
        values[high] = torch.maximum(values[low], values[high])
        values[low] = smaller
    return values[len(values) // 2]


def median_by_bits(tensor: torch.Tensor, layout: Layout, radius: int) -> torch.Tensor:
    """Finds the median bit by bit, by counting. Floats from 0 to 1 sort as their lowest 30 bits do."""
    is_bytes = tensor.dtype == torch.uint8
    keys = tensor if is_bytes else tensor.view(torch.int32)
    side = 2 * radius + 1
    windows = extend_both(keys, layout, radius).unfold(layout.y, side, 1).unfold(layout.x, side, 1)
    median = torch.zeros_like(keys)
    for bit in reversed(range(8 if is_bytes else 30)):
        candidate = median + 2**bit
        below = (windows < candidate[..., None, None]).sum((3, 4), dtype=torch.int32)
        median = torch.where(below <= side * side // 2, candidate, median)
    return median.view(tensor.dtype)


def histogram(tensor: torch.Tensor, layout: Layout) -> torch.Tensor:
    """Counts each row on its own, so that few additions compete for a bin."""
    bins = (tensor * 256).long().clamp(0, 255)
    shape = list(tensor.shape)
    shape[layout.x] = 256
    counts = tensor.new_zeros(shape).scatter_add(layout.x, bins, torch.ones_like(tensor))
    return counts.sum(layout.y, keepdim=True)


def area_along(tensor: torch.Tensor, axis: int, new: int) -> torch.Tensor:
    old = tensor.shape[axis]
    if old % new == 0:
        return reduce(torch.add, tensor.unflatten(axis, (new, old // new)).unbind(axis + 1)) * (new / old)

    p = torch.arange(new, device=tensor.device)
    terms = []
    for tap in range(old // new + 2):
        i = p * old // new + tap
        overlap = (torch.minimum((i + 1) * new, (p + 1) * old) - torch.maximum(i * new, p * old)).clamp(min=0)
        weights = (overlap * (1 / old)).view(-1, 1, 1).movedim(0, axis)
        terms.append(weights * tensor.index_select(axis, i.clamp(max=old - 1)))
    return reduce(torch.add, terms)


def area_by_slices(tensor: torch.Tensor, layout: Layout, size: tuple[int, int]) -> torch.Tensor:
    return area_along(area_along(tensor, layout.y, size[1]), layout.x, size[0])


def sinc(x: float) -> float:
    return math.sin(math.pi * x) / (math.pi * x)


# The Lanczos filter of three lobes that halves a picture. It reaches five pixels beyond the pair in its middle.
LANCZOS_WEIGHTS = [sinc((i - 5.5) / 2) * sinc((i - 5.5) / 6) for i in range(12)]
LANCZOS_REACH = 5


def lanczos_sums(tensor: torch.Tensor, axis: int) -> torch.Tensor:
    """Filters every second pixel along an axis, with zeros beyond the ends."""
    padded = functional.pad(tensor, (0, 0) * (2 - axis) + (LANCZOS_REACH, LANCZOS_REACH))
    length = tensor.shape[axis]
    taps = [padded.narrow(axis, i, length - 1).unfold(axis, 1, 2).squeeze(3) for i in range(len(LANCZOS_WEIGHTS))]
    return weighted_sum(taps, LANCZOS_WEIGHTS)


def lanczos_totals(tensor: torch.Tensor, axis: int) -> torch.Tensor:
    """Returns the sums of the weights that fall inside the picture."""
    return lanczos_sums(tensor.new_ones(tensor.shape[axis], 1, 1).movedim(0, axis), axis)


def halve_by_slices(tensor: torch.Tensor, layout: Layout) -> torch.Tensor:
    for axis in layout.y, layout.x:
        tensor = lanczos_sums(tensor, axis) / lanczos_totals(tensor, axis)
    return tensor


def lanczos_convolutions(tensor: torch.Tensor, layout: Layout, taps: tuple[torch.Tensor, torch.Tensor]) -> torch.Tensor:
    narrow = functional.conv2d(as_batch(tensor, layout), taps[0], stride=(1, 2), padding=(0, LANCZOS_REACH), groups=4)
    return from_batch(functional.conv2d(narrow, taps[1], stride=(2, 1), padding=(LANCZOS_REACH, 0), groups=4), layout)


def halve_by_convolution(tensor: torch.Tensor, layout: Layout) -> torch.Tensor:
    sums = lanczos_convolutions(tensor, layout, depthwise_taps(LANCZOS_WEIGHTS, tensor))
    return sums / (lanczos_totals(tensor, layout.x) * lanczos_totals(tensor, layout.y))


def bilateral(tensor: torch.Tensor, layout: Layout, sigma: int, tolerance: float) -> torch.Tensor:
    radius = 2 * sigma
    side = 2 * radius + 1
    sums = []
    weights = []
    for place, neighbour in enumerate(square_shifts(tensor, layout, radius)):
        squared_distance = (place % side - radius) ** 2 + (place // side - radius) ** 2
        if squared_distance > radius**2:
            continue
        difference = reduce(torch.add, (neighbour - tensor).abs().split(1, layout.channel)[:3])
        weight = torch.exp(difference * difference * (-0.5 / tolerance**2) - 0.5 * squared_distance / sigma**2)
        weights.append(weight)
        sums.append(weight * neighbour)
    return reduce(torch.add, sums) / reduce(torch.add, weights)


def non_local_means(tensor: torch.Tensor, layout: Layout) -> torch.Tensor:
    """Searches 11x11 pixels and compares patches of 3x3 at the strength 0.08, as the built-in does by default."""
    height = tensor.shape[layout.y]
    width = tensor.shape[layout.x]

    def crop(windows: torch.Tensor, x: int, y: int) -> torch.Tensor:
        return windows.narrow(layout.x, x, width).narrow(layout.y, y, height)

    windows = extend_both(tensor, layout, 6).unfold(layout.y, 11, 1).unfold(layout.x, 11, 1)
    difference = (windows - extend_both(tensor, layout, 1)[..., None, None]).narrow(layout.channel, 0, 3)
    squared = (difference * difference).sum(layout.channel, keepdim=True)
    patches = reduce(torch.add, [crop(squared, x, y) for y in range(3) for x in range(3)])
    weights = torch.exp(patches * (-1 / (27 * 0.08**2)))
    return (weights * crop(windows, 1, 1)).sum((3, 4)) / weights.sum((3, 4))


def retouch(tensor: torch.Tensor, layout: Layout, blur: Blur) -> torch.Tensor:
    """Runs the photo pipeline up to the resize."""
    soft = blur(colour.keep_alpha(tensor * 2**PHOTO_STOPS, tensor, layout), layout, PHOTO_SIGMA)
    sharp = soft + PHOTO_AMOUNT * (soft - blur(soft, layout, PHOTO_SIGMA))
    return colour.keep_alpha(colour.curves(sharp), soft, layout)


def photo_by_slices(tensor: torch.Tensor, layout: Layout) -> torch.Tensor:
    return halve_by_slices(retouch(tensor, layout, gaussian_by_slices), layout)


def photo_by_padding(tensor: torch.Tensor, layout: Layout) -> torch.Tensor:
    return halve_by_slices(retouch(tensor, layout, gaussian_by_padding), layout)


def photo_by_convolution(tensor: torch.Tensor, layout: Layout) -> torch.Tensor:
    return halve_by_convolution(retouch(tensor, layout, gaussian_by_convolution), layout)
