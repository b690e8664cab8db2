"""The peers in NVIDIA's NPP. Where NPP offers several functions or layouts for an operation, each is a peer."""

import ctypes
from collections.abc import Callable, Iterable, Iterator
from functools import partial
from typing import TypeAlias

import torch

from . import colour, filters, npp
from .npp import Form, Image, Pair, Program, Rect, rows_of, size_of
from .peer import INTERLEAVED, LAYOUTS, NPP, PLANAR, Call, Caveat, Peer

# Adds an operation's calls to a program, and returns the image that they write.
Operation: TypeAlias = Callable[[Program, Image], Image]

UNPADDED = [Form(layout) for layout in LAYOUTS]
PADDED = [Form(layout, padded=True) for layout in LAYOUTS]
FORMS = UNPADDED + PADDED

OWN_LANCZOS = Caveat("NPP's own Lanczos filter", mean_tolerance=0.02)


def prepare(operation: Operation, form: Form, picture: torch.Tensor) -> Call:
    program = Program()
    target = operation(program, Image.of(picture, form))
    return program.returning(target.picture())


def peers(name: str, operation: Operation, forms: Iterable[Form], caveat: Caveat | None = None) -> Iterator[Peer]:
    for form in forms:
        yield Peer(NPP, f"{name}, {form.name}", partial(prepare, operation, form), caveat)


def on_device(values: list[float]) -> torch.Tensor:
    return torch.tensor(values, dtype=torch.float32, device="cuda")


def c_floats(values: list[float]) -> object:
    return (ctypes.c_float * len(values))(*values)


def transform(program: Program, source: Image, matrix: list[list[float]], offsets: list[float]) -> Image:
    """Applies a matrix of 3x3 and offsets to the colours of an interleaved image."""
    weights = [weight for row in matrix for weight in (*row, 0)] + [0, 0, 0, 1]
    return program.per_pixel("ColorTwist_32fC_C4R", source, after=[c_floats(weights), c_floats([*offsets, 0])])


def look_up(program: Program, source: Image, levels: torch.Tensor, values: torch.Tensor) -> Image:
    """Passes each channel through a table with linear interpolation."""
    count = len(levels)
    if source.channels == 1:
        return program.per_pixel("LUT_Linear_{}", source, after=[values, levels, count])
    counts = (ctypes.c_int * 4)(count, count, count, count)
    return program.per_pixel("LUT_Linear_{}", source, after=[[values] * 4, [levels] * 4, counts])


def table_levels(steps: int) -> torch.Tensor:
    """Returns even steps from 0 to 1, and a level far out on each side. The curves are straight out there."""
    return on_device([-8, *(step / steps for step in range(steps + 1)), 8])


def invert_floats(program: Program, source: Image) -> Image:
    return transform(program, source, [[-1, 0, 0], [0, -1, 0], [0, 0, -1]], [1, 1, 1])


def invert_bytes(program: Program, source: Image) -> Image:
    return program.per_pixel("XorC_{}", source, before=[(ctypes.c_ubyte * 4)(255, 255, 255, 0)])


def float_invert() -> Iterator[Peer]:
    return peers("ColorTwist", invert_floats, [Form(INTERLEAVED)])


def byte_invert() -> Iterator[Peer]:
    return peers("XorC", invert_bytes, [Form(INTERLEAVED)])


def folded_chain(program: Program, source: Image) -> Image:
    levels = table_levels(128)
    mixed = transform(program, source, colour.CHAIN_MATRIX, [0, 0, 0])
    return look_up(program, mixed, levels, colour.chain_curve(levels))


def chain() -> Iterator[Peer]:
    caveat = Caveat("folded by hand into a matrix and a table", mean_tolerance=1e-3)
    return peers("ColorTwist and LUT_Linear", folded_chain, [Form(INTERLEAVED)], caveat)


def gauss_advanced(program: Program, source: Image, sigma: int) -> Image:
    taps = on_device(filters.gaussian_weights(sigma))
    return program.filter("FilterGaussAdvanced{}", source, len(taps), taps)


def row_and_column(program: Program, source: Image, sigma: int) -> Image:
    taps = on_device(filters.gaussian_weights(sigma))
    radius = 3 * sigma
    float_taps = "32f" if source.tensor.dtype == torch.uint8 else ""
    across = program.filter("FilterRow{}" + float_taps, source, taps, len(taps), radius, extra_rows=radius)
    return program.filter("FilterColumn{}" + float_taps, across, taps, len(taps), radius)


BLURS = {"FilterGaussAdvanced": gauss_advanced, "FilterRow and FilterColumn": row_and_column}


def gaussian(sigma: int, caveat: Caveat | None = None) -> Iterator[Peer]:
    for name, blur in BLURS.items():
        if sigma <= 2 or blur is row_and_column:  # At sigma 8 the other one takes 27 times as long on an H200.
            yield from peers(name, partial(blur, sigma=sigma), FORMS, caveat)


def filter_median(program: Program, source: Image, radius: int) -> Image:
    mask = Pair(2 * radius + 1, 2 * radius + 1)
    sizes = size_of(source.picture()), mask
    context = npp.stream_context()
    if source.form.padded:
        buffer = npp.scratch(f"nppiFilterMedianGetBufferSize_{source.suffix}_Ctx", sizes, [context])
    else:
        name = f"nppiFilterMedianBorderGetBufferSize_{source.suffix}_Ctx"
        buffer = npp.scratch(name, sizes, [npp.BORDER_REPLICATE, context])
    return program.filter("FilterMedian{}", source, mask, Pair(radius, radius), buffer)


def median(radius: int) -> Iterator[Peer]:
    """At 7x7, FilterMedianBorder of NPP 13.0.1 faults on floats, and on bytes takes five times as long."""
    return peers("FilterMedian", partial(filter_median, radius=radius), FORMS if radius <= 2 else PADDED)


def rectangle(program: Program, source: Image, function: str, radii: tuple[int, int], extra_rows: int = 0) -> Image:
    width = 2 * radii[0] + 1
    height = 2 * radii[1] + 1
    masks = []
    if function in ("Erode", "Dilate"):
        masks.append(torch.ones(width * height, dtype=torch.uint8, device="cuda"))
    return program.filter(function + "{}", source, *masks, Pair(width, height), Pair(*radii), extra_rows=extra_rows)


def in_one_pass(program: Program, source: Image, function: str, radius: int) -> Image:
    return rectangle(program, source, function, (radius, radius))


def in_two_passes(program: Program, source: Image, function: str, radius: int) -> Image:
    across = rectangle(program, source, function, (radius, 0), extra_rows=radius)
    return rectangle(program, across, function, (0, radius))


def box_advanced(program: Program, source: Image, radius: int) -> Image:
    sizes = size_of(source.picture()), source.channels
    buffer = npp.scratch("nppiFilterBoxBorderAdvancedGetDeviceBufferSize", sizes)
    mask = Pair(2 * radius + 1, 2 * radius + 1)
    return program.filter("FilterBox{}Advanced", source, mask, Pair(radius, radius), last=[buffer])


WINDOW_FUNCTIONS = {"box": ["FilterBox"], "erode": ["FilterMin", "Erode"], "dilate": ["FilterMax", "Dilate"]}


def window(kernel: str, radius: int) -> Iterator[Peer]:
    for function in WINDOW_FUNCTIONS[kernel]:
        yield from peers(f"{function} in two passes", partial(in_two_passes, function=function, radius=radius), FORMS)
        if radius <= 4:
            yield from peers(function, partial(in_one_pass, function=function, radius=radius), FORMS)
    if kernel == "box":
        yield from peers("FilterBoxBorderAdvanced", partial(box_advanced, radius=radius), UNPADDED)


def guided_filter(program: Program, source: Image, box: Operation) -> Image:
    mean = box(program, source)
    mean_square = box(program, program.per_pixel("Sqr_{}", source))

    # NPP's Sub and Div take their operands in reverse order.
    variance = program.per_pixel("Sub_{}", program.per_pixel("Sqr_{}", mean), mean_square)
    divisor = program.per_pixel("AddC_{}", variance, before=[c_floats([filters.GUIDED_EPSILON] * 4)])
    slope = program.per_pixel("Div_{}", divisor, variance)
    base = program.per_pixel("Sub_{}", program.per_pixel("Mul_{}", slope, mean), mean)

    scaled = program.per_pixel("Mul_{}", box(program, slope), source)
    return program.per_pixel("Add_{}", scaled, box(program, base))


def guided(radius: int) -> Iterator[Peer]:
    boxes: dict[str, Operation] = {
        "FilterBox in two passes": partial(in_two_passes, function="FilterBox", radius=radius),
        "FilterBoxBorderAdvanced": partial(box_advanced, radius=radius),
    }
    if radius <= 4:
        boxes["FilterBox"] = partial(in_one_pass, function="FilterBox", radius=radius)
    for name, box in boxes.items():
        yield from peers(f"{name} and arithmetic", partial(guided_filter, box=box), [Form(INTERLEAVED)])


def histogram_range(program: Program, source: Image) -> Image:
    counts = torch.zeros((4, 1, 256), dtype=torch.int32, device="cuda")
    levels = on_device([*(level / 256 for level in range(256)), 2])
    size = size_of(source.picture())
    lengths = len(levels) if source.channels == 1 else (ctypes.c_int * 4)(*[len(levels)] * 4)
    name = f"nppiHistogramRangeGetBufferSize_{source.suffix}_Ctx"
    buffer = npp.scratch(name, [size, lengths], [npp.stream_context()])
    for channel, plane in enumerate(source.planes()):
        tables = (counts[channel], levels) if source.channels == 1 else (list(counts), [levels] * 4)
        program.add(f"HistogramRange_{source.suffix}", *rows_of(plane), size, *tables, lengths, buffer)
    return Image(counts, Form(PLANAR))


def histogram() -> Iterator[Peer]:
    return peers("HistogramRange", histogram_range, UNPADDED)


def resize(program: Program, source: Image, size: tuple[int, int], interpolation: int) -> Image:
    target = Image.of(source.tensor.new_zeros(size[1], size[0], 4), Form(source.form.layout))
    for planes in zip(source.planes(), target.planes(), strict=True):
        images = [(*rows_of(plane), size_of(plane), Rect(Pair(0, 0), size_of(plane))) for plane in planes]
        program.add(f"Resize_{source.suffix}", *images[0], *images[1], interpolation)
    return target


def area(size: tuple[int, int]) -> Iterator[Peer]:
    return peers("Resize", partial(resize, size=size, interpolation=npp.INTER_SUPER), UNPADDED)


def halve(program: Program, source: Image) -> Image:
    size = size_of(source.picture())
    return resize(program, source, (size.x // 2, size.y // 2), npp.INTER_LANCZOS)


def lanczos() -> Iterator[Peer]:
    return peers("Resize", halve, UNPADDED, OWN_LANCZOS)


def bilateral_gauss(program: Program, source: Image, sigma: int, tolerance: float) -> Image:
    colours = Image.of(source.picture()[..., :3], source.form)
    return program.filter("FilterBilateralGauss{}", colours, 2 * sigma, 1, tolerance**2, float(sigma**2))


def bilateral(sigma: int, tolerance: float) -> Iterator[Peer]:
    caveat = Caveat("RGB, with NPP's own window and distance in colour", mean_tolerance=0.01)
    return peers("FilterBilateralGauss", partial(bilateral_gauss, sigma=sigma, tolerance=tolerance), UNPADDED, caveat)


def sharpen_by_blur(program: Program, source: Image, blur: Operation) -> Image:
    """Blurs, and then mixes the source into the blur with a weight above 1. AddWeighted knows only one channel."""
    target = blur(program, source)
    for read, written in zip(source.planes(), target.planes(), strict=True):
        size = Pair(written.shape[1] * source.channels, written.shape[0])
        program.add("AddWeighted_32f_C1IR", *rows_of(read), *rows_of(written), size, 1 + filters.PHOTO_AMOUNT)
    return target


def filter_unsharp(program: Program, source: Image) -> Image:
    target = source.blank()
    radius_and_sigma = 3.0 * filters.PHOTO_SIGMA, float(filters.PHOTO_SIGMA)
    buffer = npp.scratch(f"nppiFilterUnsharpGetBufferSize_{source.suffix}", radius_and_sigma)
    settings = *radius_and_sigma, filters.PHOTO_AMOUNT, 0.0, npp.BORDER_REPLICATE, buffer
    for read, written in zip(source.planes(), target.planes(), strict=True):
        images = *rows_of(read), Pair(0, 0), *rows_of(written), size_of(written)
        program.add(f"FilterUnsharpBorder_{source.suffix}", *images, *settings)
    return target


def photo_pipeline(program: Program, source: Image, blur: Operation, sharpen: Operation) -> Image:
    """The blur and the sharpening are linear, so the exposure costs nothing: it is a part of the curve's table."""
    levels = table_levels(32)
    sharp = sharpen(program, blur(program, source))
    return halve(program, look_up(program, sharp, levels / 2**filters.PHOTO_STOPS, colour.curves(levels)))


def photo() -> Iterator[Peer]:
    caveat = Caveat("its own Lanczos filter and edges, exposure and curves as one table", mean_tolerance=0.005)
    for name, function in BLURS.items():
        blur = partial(function, sigma=filters.PHOTO_SIGMA)
        mixed = partial(photo_pipeline, blur=blur, sharpen=partial(sharpen_by_blur, blur=blur))
        yield from peers(f"{name} with AddWeighted", mixed, FORMS, caveat)
        whole = partial(photo_pipeline, blur=blur, sharpen=filter_unsharp)
        yield from peers(f"{name} with FilterUnsharp", whole, UNPADDED, caveat)
