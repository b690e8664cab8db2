"""Calls NVIDIA's NPP on PyTorch's tensors. The libraries are those of the CUDA toolkit that holds nvcc."""

import ctypes
import shutil
from collections.abc import Iterable
from functools import cache
from pathlib import Path
from typing import NamedTuple

import cupy
import torch

from . import filters
from .peer import INTERLEAVED, Call, Layout

LIBRARIES = "nppc", "nppial", "nppicc", "nppif", "nppig", "nppim", "nppist"

BORDER_REPLICATE = 2
INTER_SUPER = 8
INTER_LANCZOS = 16

# The padding of a padded image. It holds the largest radius, and keeps the rows aligned.
MARGIN = 96


class Pair(ctypes.Structure):
    """NppiSize or NppiPoint."""

    _fields_ = (("x", ctypes.c_int), ("y", ctypes.c_int))


class Rect(ctypes.Structure):
    _fields_ = (("origin", Pair), ("size", Pair))


class StreamContext(ctypes.Structure):
    _fields_ = (
        ("stream", ctypes.c_void_p),
        ("device", ctypes.c_int),
        ("multiProcessorCount", ctypes.c_int),
        ("maxThreadsPerMultiProcessor", ctypes.c_int),
        ("maxThreadsPerBlock", ctypes.c_int),
        ("sharedMemPerBlock", ctypes.c_size_t),
        ("major", ctypes.c_int),
        ("minor", ctypes.c_int),
        ("streamFlags", ctypes.c_uint),
        ("reserved", ctypes.c_int),
    )


@cache
def stream_context() -> StreamContext:
    """Describes the default stream of the first device, which PyTorch and CuPy use too."""
    properties = cupy.cuda.runtime.getDeviceProperties(0)
    return StreamContext(None, 0, *(properties[field[0]] for field in StreamContext._fields_[2:8]))


@cache
def libraries() -> list[ctypes.CDLL]:
    toolkit = Path(shutil.which("nvcc") or "/usr/local/cuda/bin/nvcc").resolve().parent.parent
    names = [f"lib{name}.so" for name in LIBRARIES]
    paths = [min(toolkit.glob(f"lib*/{name}*"), default=name) for name in names]
    return [ctypes.CDLL(str(path), ctypes.RTLD_GLOBAL) for path in paths]


def version() -> str:
    get_version = libraries()[0].nppGetLibVersion
    get_version.restype = ctypes.POINTER(ctypes.c_int * 3)
    return ".".join(str(number) for number in get_version().contents)


class BoundCall:
    """A function of NPP with its arguments. A tensor is passed as its address, and a float has 32 bits."""

    def __init__(self, name: str, *arguments: object) -> None:
        found = [getattr(library, name) for library in libraries() if hasattr(library, name)]
        if not found:
            raise RuntimeError(f"NPP has no {name}")
        self.name = name
        self.function = found[0]
        self.owners = arguments  # keeps the tensors alive
        self.arguments = [self.convert(argument) for argument in arguments]

    @staticmethod
    def convert(argument: object) -> object:
        if isinstance(argument, float):
            return ctypes.c_float(argument)
        if isinstance(argument, list):
            return (ctypes.c_void_p * len(argument))(*(tensor.data_ptr() for tensor in argument))
        if isinstance(argument, torch.Tensor):
            return ctypes.c_void_p(argument.data_ptr())
        return argument

    def run(self) -> None:
        status = self.function(*self.arguments)
        if status < 0:  # A positive status is a warning.
            raise RuntimeError(f"{self.name} returns {status}")


def scratch(name: str, before: Iterable[object], after: Iterable[object] = ()) -> torch.Tensor:
    """Allocates the bytes that a function asks for. Its arguments come before and after that of its answer."""
    size = ctypes.c_size_t(0)  # Some functions write only the lower half.
    BoundCall(name, *before, ctypes.byref(size), *after).run()
    return torch.empty(max(size.value, 1), dtype=torch.uint8, device="cuda")


def rows_of(plane: torch.Tensor) -> tuple[torch.Tensor, int]:
    """Returns the two arguments that stand for a plane: its first pixel, and the bytes from one row to the next."""
    return plane, plane.stride(0) * plane.element_size()


def size_of(plane: torch.Tensor) -> Pair:
    return Pair(plane.shape[1], plane.shape[0])


class Form(NamedTuple):
    """How NPP gets a picture.

    The functions whose names have Border repeat the edges themselves. The others read beyond the edges, so they get a
    picture that has been padded beforehand, and the padding is not timed.
    """

    layout: Layout
    padded: bool = False

    @property
    def name(self) -> str:
        return self.layout.name + (", padded beforehand" if self.padded else "")


class Image(NamedTuple):
    """A picture in one of the forms."""

    tensor: torch.Tensor
    form: Form

    @staticmethod
    def of(picture: torch.Tensor, form: Form) -> "Image":
        padded = filters.extend_both(picture, INTERLEAVED, MARGIN if form.padded else 0)
        return Image(form.layout.arrange(padded), form)

    def blank(self) -> "Image":
        return Image(torch.zeros_like(self.tensor), self.form)

    def picture(self, extra_rows: int = 0) -> torch.Tensor:
        """Returns a view without the padding, apart from some of its rows above and below."""
        view = self.form.layout.as_picture(self.tensor)
        if not self.form.padded:
            return view
        return view[MARGIN - extra_rows : view.shape[0] - MARGIN + extra_rows, MARGIN:-MARGIN]

    def planes(self, extra_rows: int = 0) -> list[torch.Tensor]:
        """Returns the parts that each take one call."""
        view = self.picture(extra_rows)
        return [view] if self.form.layout == INTERLEAVED else list(view.unbind(2))

    @property
    def channels(self) -> int:
        return int(self.tensor.shape[2]) if self.form.layout == INTERLEAVED else 1

    @property
    def suffix(self) -> str:
        """Returns the part of a function's name that gives the type of the pixels, such as 32f_C4R."""
        return f"{'8u' if self.tensor.dtype == torch.uint8 else '32f'}_C{self.channels}R"


class Program:
    """The calls that make up an operation."""

    def __init__(self) -> None:
        self.calls: list[BoundCall] = []

    def add(self, name: str, *arguments: object) -> None:
        self.calls.append(BoundCall(f"nppi{name}_Ctx", *arguments, stream_context()))

    def filter(
        self, name: str, source: Image, *arguments: object, extra_rows: int = 0, last: Iterable[object] = ()
    ) -> Image:
        """Adds a filter, and returns its target. In the name, {} stands where the word Border may go.

        A padded target gets extra_rows above and below for the next filter. `last` comes after the type of border.
        """
        target = source.blank()
        for read, written in zip(source.planes(extra_rows), target.planes(extra_rows), strict=True):
            size = size_of(written)
            if source.form.padded:
                self.add(f"{name.format('')}_{source.suffix}", *rows_of(read), *rows_of(written), size, *arguments)
            else:
                images = *rows_of(read), size, Pair(0, 0), *rows_of(written), size
                self.add(f"{name.format('Border')}_{source.suffix}", *images, *arguments, BORDER_REPLICATE, *last)
        return target

    def per_pixel(
        self, name: str, *sources: Image, before: Iterable[object] = (), after: Iterable[object] = ()
    ) -> Image:
        """Adds a function of single pixels, and returns its target. The arguments stand before and after the target."""
        target = sources[0].blank()
        for written, *planes in zip(target.planes(), *(source.planes() for source in sources), strict=True):
            read = [argument for plane in planes for argument in rows_of(plane)]
            self.add(name.format(target.suffix), *read, *before, *rows_of(written), size_of(written), *after)
        return target

    def returning(self, picture: torch.Tensor) -> Call:
        def run() -> torch.Tensor:
            for call in self.calls:
                call.run()
            return picture

        return run
