"""The per-pixel built-ins in PyTorch, with the settings that the rows use. None of the settings is neutral."""

import itertools

import numpy as np
import torch
from numpy.typing import NDArray

from .peer import Layout

CHAIN_FLAGS = (
    "-k exposure -k white_balance -k saturation -k levels -k curves -k tonemap -k invert -k exposure"
    " --set 1.stops=0.5 --set temperature=5000 --set amount=1.2 --set gamma=1.1 --set midtones=0.55 --set 8.stops=-0.25"
)
KNOTS = 0, 0.25, 0.55, 0.75, 1


def black_body_cones(t: float) -> NDArray[np.float64]:
    u = (0.860117757 + t * (1.54118254e-4 + t * 1.28641212e-7)) / (1 + t * (8.42420235e-4 + t * 7.08145163e-7))
    v = (0.317398726 + t * (4.22806245e-5 + t * 4.20481691e-8)) / (1 + t * (-2.89741816e-5 + t * 1.61456053e-7))
    bradford = np.array([[0.8951, 0.2664, -0.1614], [-0.7502, 1.7135, 0.0367], [0.0389, -0.0685, 1.0296]])
    return np.asarray(bradford @ [1.5 * u / v, 1, (2 - 0.5 * u) / v - 5])


def chain_matrix() -> list[list[float]]:
    """Returns the first three kernels of the chain, which are linear, as one matrix."""
    to_cones = np.array(
        [[0.4227253, 0.4913453, 0.0273579], [0.0556998, 0.9615341, 0.0231838], [0.0213826, 0.0876419, 0.9805081]]
    )
    white_balance = np.linalg.inv(to_cones) @ np.diag(black_body_cones(6500) / black_body_cones(5000)) @ to_cones
    saturation = 1.2 * np.eye(3) - 0.2 * np.array([0.2126, 0.7152, 0.0722])
    return [[float(weight) for weight in row] for row in saturation @ white_balance * 2**0.5]


CHAIN_MATRIX = chain_matrix()
RISES = [after - before for before, after in itertools.pairwise(KNOTS)]
SLOPES = [RISES[0], *(2 * a * b / (a + b) for a, b in itertools.pairwise(RISES)), RISES[-1]]


def curves(values: torch.Tensor) -> torch.Tensor:
    at = 4 * values
    total = RISES[0] * at.clamp(max=0) + RISES[-1] * (at - 4).clamp(min=0)
    for segment, rise in enumerate(RISES):
        start = SLOPES[segment]
        end = SLOPES[segment + 1]
        t = (at - segment).clamp(0, 1)
        total = total + t * (start + t * (3 * rise - 2 * start - end + t * (start + end - 2 * rise)))
    return total


def chain_curve(values: torch.Tensor) -> torch.Tensor:
    """Applies the last five kernels of the chain, which treat each channel on its own."""
    c = curves(torch.exp2(torch.log2(values.clamp(0, 1)) * (1 / 1.1)))
    mapped = c * (2.51 * c + 0.03) / (c * (2.43 * c + 0.59) + 0.14)
    return (1 - mapped.clamp(max=1)) * 2**-0.25


def chain(tensor: torch.Tensor, layout: Layout) -> torch.Tensor:
    red, green, blue, alpha = tensor.unbind(layout.channel)
    colours = [chain_curve(r * red + g * green + b * blue) for r, g, b in CHAIN_MATRIX]
    return torch.stack([*colours, alpha], layout.channel)


def keep_alpha(changed: torch.Tensor, original: torch.Tensor, layout: Layout) -> torch.Tensor:
    is_colour = torch.arange(4, device=original.device) < 3
    return torch.where(is_colour.view(4, 1, 1).movedim(0, layout.channel), changed, original)


def invert(tensor: torch.Tensor, layout: Layout) -> torch.Tensor:
    white = 255 if tensor.dtype == torch.uint8 else 1
    return keep_alpha(white - tensor, tensor, layout)
