"""What a row's time is held against."""

from typing import NamedTuple, TypeAlias

from .peer import COPY
from .viewer import Bench, Viewer


class PeerTime(NamedTuple):
    milliseconds: float
    name: str


class Figures(NamedTuple):
    """The times of a row."""

    ours: float
    best: dict[str, PeerTime]  # each library's fastest peer that agrees with the viewer

    def strongest(self) -> PeerTime | None:
        """Returns the fastest peer that does the row's work, which a copy does not."""
        return min((time for library, time in self.best.items() if library != COPY), default=None)


def verdict(met: bool) -> str:
    return "met" if met else "MISSED"


def judge_time(ours: float, other: float, whose: str, limit: float) -> str:
    return f"{ours / other:.2f}x {whose} time of {other:.3f}, at most {limit:.3g}x: {verdict(ours <= limit * other)}"


def judge_speed(ours: float, other: float, whose: str, factor: float) -> str:
    return f"{other / ours:.2f}x {whose} speed, at least {factor:g}x: {verdict(other >= factor * ours)}"


class FasterThanPeer(NamedTuple):
    """The viewer is `factor` times as fast as a library, or without one as the strongest peer."""

    factor: float
    library: str = ""

    def judge(self, figures: Figures, _: Viewer) -> str:
        peer = figures.best.get(self.library) if self.library else figures.strongest()
        if not peer:
            return f"NO TIME for {self.library or 'any peer'}"
        whose = f"{self.library}'s ({peer.milliseconds:.3f})" if self.library else "its"
        return judge_speed(figures.ours, peer.milliseconds, whose, self.factor)


class FasterThanBefore(NamedTuple):
    """The viewer is `factor` times as fast as an earlier version was on an H200."""

    factor: float
    milliseconds: float

    def judge(self, figures: Figures, _: Viewer) -> str:
        whose = f"the earlier ({self.milliseconds:g}, on an H200)"
        return judge_speed(figures.ours, self.milliseconds, whose, self.factor)


class NearCopy(NamedTuple):
    """The viewer takes at most `limit` times as long as a copy of the input."""

    limit: float

    def judge(self, figures: Figures, _: Viewer) -> str:
        if COPY not in figures.best:
            return "NO TIME for a copy"
        return judge_time(figures.ours, figures.best[COPY].milliseconds, "a copy's", self.limit)


class NearRadius(NamedTuple):
    """The viewer takes at most `limit` times as long as it does for a smaller radius."""

    limit: float
    radius: int
    bench: Bench

    def judge(self, figures: Figures, viewer: Viewer) -> str:
        return judge_time(figures.ours, viewer.run(self.bench).milliseconds, f"radius {self.radius}'s", self.limit)


Target: TypeAlias = FasterThanPeer | FasterThanBefore | NearCopy | NearRadius
