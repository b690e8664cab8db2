"""Times kernels with their guards and without, and prints what the guards cost."""

import json
import re
import shlex
import statistics
import sys
from pathlib import Path
from typing import NamedTuple

from programs import ProgramError, run_program

TARGETS = {"cpu": 0.15, "gpu": 0.05}  # the highest acceptable mean cost

# The flags of `viewer render` that `viewer bench` lacks, or that this table sets itself.
DROPPED_SWITCHES = {"--check", "--skip-existing", "--json", "--unguarded"}
DROPPED_FLAGS = {"-o", "--output", "--buffer", "--depth", "--alpha", "--codec", "--quality", "--metadata"}
DROPPED_FLAGS |= {"--frames", "--fps", "--timeout", "--trace", "--device"}

# The viewer's conversions between layouts have no guards, and would make the cost look smaller.
LAYOUT = "(image|uints|ints|buffered|triples|bytes|ushorts|halves|floats|chars|shorts|words|uwords)"
CONVERSION = re.compile(f"{LAYOUT}_to_((decoded|encoded|recolored)_)?{LAYOUT}")


class Timing(NamedTuple):
    """The median milliseconds of a command's kernels, and the median of the rounds' relative costs."""

    guarded: float
    unguarded: float
    cost: float


def bench_flags(line: str) -> list[str]:
    """Returns the flags for `viewer bench` from a line of flags for `viewer render`. A comment gives none."""
    line = re.sub(r"^\s*#.*|\s#\s.*", "", line)
    words = iter(shlex.split(re.sub(r"^\s*\S*viewer\s+render\s", "", line)))
    flags = []
    for word in words:
        if word in DROPPED_FLAGS:
            next(words, None)
        elif word not in DROPPED_SWITCHES and word.partition("=")[0] not in DROPPED_FLAGS:
            flags.append(word)
    return flags


def row_name(flags: list[str]) -> str:
    """Returns the words that name kernels or pipelines, each with only the last of its folders."""
    names = [word for before, word in zip(["", *flags], flags, strict=False) if before in ("-k", "--kernel")]
    return ", ".join("/".join(Path(name).parts[-2:]) for name in names) or shlex.join(flags)


class Bench:
    """Runs `viewer bench` in the folder that the commands' paths start from."""

    def __init__(self, viewer: Path, device: str, folder: Path) -> None:
        self.command = [str(viewer.resolve()), "bench", "--no-advice", "--json", "--device", device]
        self.folder = folder
        self.route = ""  # the device and route of the latest run

    def time_kernels(self, flags: list[str], frames: int) -> float:
        """Returns the milliseconds of a frame's kernels on the device's clock, without the viewer's conversions."""
        report = json.loads(run_program(self.folder, *self.command, "--frames", str(frames), *flags).output)
        self.route = f"{report['device']}, route {report['route']}"
        launches = [launch for launch in report["launches"] or [] if launch["track"] == "OpenCL device"]
        total = sum(float(launch["ms"]) for launch in launches if not CONVERSION.fullmatch(launch["kernel"]))
        if total <= 0:
            raise ProgramError("no kernel was timed")
        return total

    def compare(self, flags: list[str], rounds: int) -> Timing:
        """Times both builds in each round. They take turns at going first, so that a drift in speed cancels."""
        unguarded_flags = [*flags, "--unguarded"]
        first_time = max(self.time_kernels(flags, 3), self.time_kernels(unguarded_flags, 3))  # fills the caches
        enough_milliseconds = 200
        frames = min(max(round(enough_milliseconds / first_time), 5), 100)

        guarded: list[float] = []
        unguarded: list[float] = []
        turns = [(guarded, flags), (unguarded, unguarded_flags)]
        for _ in range(rounds):
            for times, words in turns:
                times.append(self.time_kernels(words, frames))
            turns.reverse()

        cost = statistics.median(a / b - 1 for a, b in zip(guarded, unguarded, strict=True))
        return Timing(statistics.median(guarded), statistics.median(unguarded), cost)


def run(viewer: Path, device: str, commands: Path, only: str, rounds: int) -> int:
    """Prints a row for each line of the file that matches a regular expression. Returns 1 if some line has failed."""
    bench = Bench(viewer, device, commands.resolve().parent)
    costs = []
    failed = False
    print("| Kernel | Unguarded, ms | Guarded, ms | Cost |\n|---|---|---|---|")
    for number, line in enumerate(commands.read_text().splitlines(), 1):
        try:
            flags = bench_flags(line)
            if not flags or not re.search(only, line):
                continue
            timing = bench.compare(flags, rounds)
        except (ProgramError, ValueError) as error:
            print(f"{commands}:{number}: {error}", file=sys.stderr)
            print(f"| Line {number} | | | failed |", flush=True)
            failed = True
            continue
        costs.append(timing.cost)
        print(f"| {row_name(flags)} | {timing.unguarded:.4f} | {timing.guarded:.4f} | {timing.cost:+.1%} |", flush=True)

    if not costs:
        raise ProgramError(f"no line of {commands} was timed")
    mean = statistics.mean(costs)
    verdict = "met" if mean <= TARGETS[device] else "MISSED"
    print(f"\nThe mean cost of {len(costs)} kernels is {mean:+.1%}, and the median is {statistics.median(costs):+.1%}.")
    print(f"The target of {TARGETS[device]:.0%} is {verdict}.\n{bench.route}")
    return int(failed)
