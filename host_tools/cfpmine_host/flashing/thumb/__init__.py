"""Makes the viper code that mpy-cross writes for ARMv6-M shorter and faster.

Each function keeps its stack frame, its calls to the runtime and its stores, in their order.
When nlr_push returns a second time, r4 to r7 are as they were at the first, and the handler
reads only those and slots that the function never writes again, so it needs no rule of its own.
"""

from functools import cache

from .container import rewrite_viper
from .decoding import decode
from .encoding import encode, size
from .instructions import Code
from .jumps import tidy_jumps
from .registers import reassign
from .values import drop_dead, fuse_pairs, propagate


def tighten(mpy: bytes) -> bytes:
    """The module, with each viper function rewritten. Raises UnknownForm rather than guess."""
    return rewrite_viper(mpy, _tighten_function)


@cache
def _tighten_function(machine_code: bytes) -> bytes:
    code = _settle(decode(machine_code))  # This frees the registers that slots can then have.
    return encode(_settle(reassign(code, slots=True)))


def _settle(code: Code) -> Code:
    while True:
        before = len(code) + size(*code)
        code = drop_dead(propagate(tidy_jumps(code)))
        code = reassign(fuse_pairs(code), slots=False)
        if len(code) + size(*code) >= before:
            return code
