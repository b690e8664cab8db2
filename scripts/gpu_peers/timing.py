"""Times a peer's call on the device, without the cost of launching it and waiting for it."""

import math
import statistics
import time
from collections.abc import Callable

import cv2
import torch

from .peer import Call

BATCH_MILLISECONDS = 10


def time_batch(call: Call, calls: int, wait: Callable[[], None]) -> float:
    """Returns the mean milliseconds of calls that run back to back."""
    wait()
    start = time.perf_counter()
    for _ in range(calls):
        call()
    wait()
    return (time.perf_counter() - start) * 1000 / calls


def time_between_events(call: Call) -> float:
    """Returns the milliseconds between two CUDA events around one call."""
    start = torch.cuda.Event(enable_timing=True)
    end = torch.cuda.Event(enable_timing=True)
    torch.cuda._sleep(2_000_000)  # Keeps the GPU busy for this many cycles while the host queues the call.
    start.record()
    call()
    end.record()
    end.synchronize()
    return float(start.elapsed_time(end))


def time_opencl(call: Call, best: float) -> float:
    """Returns the milliseconds of a call that has run before. A call that is far slower than `best` runs only once."""
    first = time_batch(call, 1, cv2.ocl.finish)
    if first > max(2 * best, BATCH_MILLISECONDS):
        return first
    calls = math.ceil(BATCH_MILLISECONDS / first)
    return statistics.median(time_batch(call, calls, cv2.ocl.finish) for _ in range(3))


def time_cuda(call: Call, best: float) -> float:
    """Does what time_opencl does, and also times single calls between events. The better of the two times counts."""
    first = time_between_events(call)
    if first > 5 * BATCH_MILLISECONDS:
        return first
    if first > 2 * best:
        return min(first, time_between_events(call))

    calls = math.ceil(BATCH_MILLISECONDS / first)
    batched = statistics.median(time_batch(call, calls, torch.cuda.synchronize) for _ in range(3))
    single = statistics.median(time_between_events(call) for _ in range(min(calls, 9)))
    return min(batched, single)
