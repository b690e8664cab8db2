"""What a peer is, and the memory layouts in which it can take a picture."""

from collections.abc import Callable
from typing import NamedTuple, TypeAlias

import cupy
import cv2
import torch

# A picture on the device, indexed by row, column and channel. It holds floats, or bytes in which white is 255.
Picture: TypeAlias = torch.Tensor | cupy.ndarray | cv2.UMat

# Does the work that is timed.
Call: TypeAlias = Callable[[], Picture]

COPY = "A device copy"
CUPY = "CuPy"
NPP = "NPP"
TORCH_COMPILE = "torch.compile"

# The libraries that take seconds to compile a peer.
COMPILING_LIBRARIES = CUPY, TORCH_COMPILE


class Caveat(NamedTuple):
    """Says how a peer's operation differs by definition. Only the mean difference of such a peer is held to a limit."""

    text: str
    mean_tolerance: float


class Peer(NamedTuple):
    """One way in which a library does an operation. It is sent to another process, so it cannot hold a closure."""

    library: str
    form: str
    prepare: Callable[[torch.Tensor], Call]  # takes the input, and does all the work that is not timed
    caveat: Caveat | None = None

    @property
    def name(self) -> str:
        name = f"{self.library}, {self.form}" if self.form else self.library
        return f"{name} ({self.caveat.text})" if self.caveat else name


class Layout(NamedTuple):
    """The order of a picture's three axes in memory."""

    name: str
    y: int
    x: int
    channel: int

    def arrange(self, picture: torch.Tensor) -> torch.Tensor:
        """Returns the picture as a contiguous tensor in this layout."""
        return picture.movedim(2, self.channel).contiguous()

    def as_picture(self, tensor: torch.Tensor) -> torch.Tensor:
        """Returns a view of a tensor in this layout that is indexed like a Picture."""
        return tensor.movedim(self.channel, 2)


INTERLEAVED = Layout("interleaved", y=0, x=1, channel=2)
PLANAR = Layout("planar", y=1, x=2, channel=0)
LAYOUTS = INTERLEAVED, PLANAR
