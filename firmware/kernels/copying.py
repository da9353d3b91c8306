"""Copying bytes between buffers, without the allocation that a slice would cost."""

from kernels.records import Bytes, kernel


@kernel
def copy_bytes(to: int, start: int, end: int, source: Bytes, target: Bytes) -> None:
    """target[to:] = source[start:end]. Within one buffer, bytes may move only toward its start."""
    distance = target + to - source - start
    at, stop = source + start, source + end
    while at != stop:
        Bytes(at + distance)[0] = Bytes(at)[0]
        at += 1
