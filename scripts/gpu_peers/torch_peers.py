"""The peers in PyTorch, with and without torch.compile, and the plain copy."""

import contextlib
from collections.abc import Callable, Iterable, Iterator
from functools import partial
from typing import TypeAlias

import torch
import torch.nn.functional as functional

from . import colour, filters
from .peer import COPY, INTERLEAVED, LAYOUTS, PLANAR, TORCH_COMPILE, Call, Layout, Peer

Operation: TypeAlias = Callable[[torch.Tensor, Layout], torch.Tensor]

# Let a whole sorting network become one kernel. The workers compile side by side, so each needs only one thread.
INDUCTOR_OPTIONS = {"max_fusion_size": 4096, "compile_threads": 1}

# A Gaussian of 193 taps takes over two minutes to compile as slices.
MAX_SLICES = 49

NOT_TRIED = (
    f"torch.compile is not tried with slices for a Gaussian of over {MAX_SLICES} taps, or with a sorting network for a"
    " median above 7x7, because such large graphs take too long to compile."
)


class Compiled(Exception):
    """Ends the first call of a compiled function before it runs anything."""


def prepare_compiled(operation: Operation, layout: Layout, options: dict[str, int], picture: torch.Tensor) -> Call:
    """Compiles the operation without running it, so that the GPU stays free for what is being timed meanwhile."""
    may_run = False

    def inductor(graph: torch.fx.GraphModule, examples: list[torch.Tensor]) -> Callable[..., object]:
        run = torch._inductor.compile(graph, examples, options)

        def run_if_allowed(*tensors: torch.Tensor) -> object:
            if not may_run:
                raise Compiled
            return run(*tensors)

        return run_if_allowed

    def apply(tensor: torch.Tensor) -> torch.Tensor:
        return operation(tensor, layout)

    torch._dynamo.config.recompile_limit = 256  # Every peer is another version of `apply`.
    function = torch.compile(apply, backend=inductor, fullgraph=True, dynamic=False)
    tensor = layout.arrange(picture)
    with contextlib.suppress(Compiled):
        function(tensor)
    may_run = True
    return lambda: layout.as_picture(function(tensor))


def compiled(form: str, operation: Operation, layouts: Iterable[Layout] = LAYOUTS) -> Iterator[Peer]:
    for layout in layouts:
        name = f"{form}, {layout.name}" if form else layout.name
        yield Peer(TORCH_COMPILE, name, partial(prepare_compiled, operation, layout, INDUCTOR_OPTIONS))


def autotuned(form: str, operation: Operation) -> Iterator[Peer]:
    """Tries more block sizes than by default, and so takes several times as long to compile."""
    options = INDUCTOR_OPTIONS | {"max_autotune_pointwise": True}
    for layout in LAYOUTS:
        yield Peer(
            TORCH_COMPILE, f"{form}, {layout.name}, autotuned", partial(prepare_compiled, operation, layout, options)
        )


def eager(prepare: Callable[[Layout, torch.Tensor], Call]) -> Iterator[Peer]:
    for layout in LAYOUTS:
        yield Peer("PyTorch", layout.name, partial(prepare, layout))


def prepare_copy(picture: torch.Tensor) -> Call:
    target = torch.empty_like(picture)
    return lambda: target.copy_(picture)


def copy() -> Iterator[Peer]:
    yield Peer(COPY, "", prepare_copy)


def invert() -> Iterator[Peer]:
    return compiled("", colour.invert)


def chain() -> Iterator[Peer]:
    return compiled("", colour.chain)


def prepare_gaussian(sigma: int, layout: Layout, picture: torch.Tensor) -> Call:
    batch = filters.as_batch(layout.arrange(picture), layout)
    across, down = filters.depthwise_taps(filters.gaussian_weights(sigma), batch)

    def convolve() -> torch.Tensor:
        padded = functional.pad(batch, (3 * sigma,) * 4, "replicate")
        return functional.conv2d(functional.conv2d(padded, across, groups=4), down, groups=4)[0].movedim(0, 2)

    return convolve


def eager_gaussian(sigma: int) -> Iterator[Peer]:
    return eager(partial(prepare_gaussian, sigma))


def gaussian(sigma: int) -> Iterator[Peer]:
    slices = partial(filters.gaussian_by_slices, sigma=sigma)
    if sigma <= 2:
        yield from autotuned("slices", slices)
        yield from autotuned("slices of a padded picture", partial(filters.gaussian_by_padding, sigma=sigma))
    elif 6 * sigma + 1 <= MAX_SLICES:
        yield from compiled("slices", slices)
    yield from compiled("convolutions", partial(filters.gaussian_by_convolution, sigma=sigma), [PLANAR])


def median(radius: int) -> Iterator[Peer]:
    bit_by_bit = partial(filters.median_by_bits, radius=radius)
    if radius <= 3:
        yield from compiled("sorting network", partial(filters.median_by_network, radius=radius))
    elif radius <= 7:
        yield from compiled("bit by bit", bit_by_bit, [PLANAR])
    else:  # Even the default choice among block sizes would keep the GPU busy for many seconds.
        options = INDUCTOR_OPTIONS | {"triton.autotune_pointwise": False}
        yield Peer(TORCH_COMPILE, "bit by bit, planar, untuned", partial(prepare_compiled, bit_by_bit, PLANAR, options))


def window(kernel: str, radius: int) -> Iterator[Peer]:
    yield from compiled("two passes", partial(filters.window_in_two_passes, kernel=kernel, radius=radius))
    if radius <= 2:
        yield from compiled("one pass", partial(filters.window_in_one_pass, kernel=kernel, radius=radius))


def guided(radius: int) -> Iterator[Peer]:
    return compiled("", partial(filters.guided, radius=radius))


def prepare_histogram(picture: torch.Tensor) -> Call:
    planes = PLANAR.arrange(picture)
    return lambda: torch.stack([torch.histc(plane, 256, 0, 1) for plane in planes], 1)[None]


def histogram() -> Iterator[Peer]:
    yield Peer("PyTorch", PLANAR.name, prepare_histogram)
    yield from compiled("", filters.histogram)


def prepare_pooling(factor: int, layout: Layout, picture: torch.Tensor) -> Call:
    batch = filters.as_batch(layout.arrange(picture), layout)
    return lambda: functional.avg_pool2d(batch, factor)[0].movedim(0, 2)


def eager_area(factor: int) -> Iterator[Peer]:
    """PyTorch's own area filter is exact only when it shrinks by a whole factor."""
    return eager(partial(prepare_pooling, factor))


def area(size: tuple[int, int]) -> Iterator[Peer]:
    return compiled("slices", partial(filters.area_by_slices, size=size))


def prepare_lanczos(layout: Layout, picture: torch.Tensor) -> Call:
    tensor = layout.arrange(picture)
    taps = filters.depthwise_taps(filters.LANCZOS_WEIGHTS, tensor)
    totals = filters.lanczos_convolutions(torch.ones_like(tensor), layout, taps)
    return lambda: layout.as_picture(filters.lanczos_convolutions(tensor, layout, taps) / totals)


def lanczos() -> Iterator[Peer]:
    """PyTorch has no Lanczos filter, but a strided convolution equals one when the picture is halved."""
    yield from eager(prepare_lanczos)
    yield from compiled("slices", filters.halve_by_slices)
    yield from compiled("convolutions", filters.halve_by_convolution, [PLANAR])


def bilateral(sigma: int, tolerance: float) -> Iterator[Peer]:
    return compiled("", partial(filters.bilateral, sigma=sigma, tolerance=tolerance))


def non_local_means() -> Iterator[Peer]:
    return compiled("", filters.non_local_means)


def photo() -> Iterator[Peer]:
    yield from compiled("slices", filters.photo_by_slices, [INTERLEAVED])
    yield from compiled("slices of a padded picture", filters.photo_by_padding)
    yield from compiled("convolutions", filters.photo_by_convolution, [PLANAR])
