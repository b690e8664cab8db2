"""Runs the programs that scripts/peers times."""

import os
import shlex
import subprocess
import time
from pathlib import Path
from typing import NamedTuple

TIMEOUT_SECONDS = 240


class ProgramError(Exception):
    """A program is missing, has failed, or has not done the work that was to be timed."""


class Run(NamedTuple):
    """A program that has ended with status 0."""

    output: str
    log: str
    seconds: float


def run_program(folder: Path, *command: str | Path) -> Run:
    """Runs a program in a folder, and returns what it has printed and how long it has taken."""
    words = [str(word) for word in command]
    start = time.perf_counter()
    try:
        # Pass Python's copy of the environment, because Khronos's loader truncates OCL_ICD_FILENAMES in the real one.
        process = subprocess.run(
            words, cwd=folder, env=os.environ, capture_output=True, check=False, timeout=TIMEOUT_SECONDS
        )
    except (OSError, subprocess.TimeoutExpired) as error:
        raise ProgramError(str(error)) from error
    seconds = time.perf_counter() - start

    run = Run(process.stdout.decode(errors="replace"), process.stderr.decode(errors="replace"), seconds)
    if process.returncode != 0:
        details = (run.log or run.output)[-2000:].strip()
        raise ProgramError(f"{shlex.join(words)} has ended with status {process.returncode}:\n{details}")
    return run
