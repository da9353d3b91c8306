"""Makes the viper code that mpy-cross writes for ARMv6-M shorter and faster.

Each function keeps its stack frame, its calls to the runtime and its stores, in their order.
When nlr_push returns a second time, r4 to r7 are as they were at the first. The handler reads only
those, slots that the function does not write again, and the exception's slot, which the function
never writes and so no rule moves.
"""

from functools import cache

from .container import rewrite_viper
from .decoding import decode
from .encoding import encode
from .instructions import Code
from .jumps import tidy_jumps
from .registers import reassign
from .values import drop_dead, fuse_pairs, propagate


def tighten(mpy: bytes) -> bytes:
    """The module, with each viper function rewritten. Raises UnknownForm rather than guess."""
    return rewrite_viper(mpy, _tighten_function)


@cache
def _tighten_function(machine_code: bytes) -> bytes:
    # Tidying first frees the registers that slots can then have. More rounds gain under 1%.
    code = _tidy(_tidy(decode(machine_code)))
    for _ in range(2):
        code = _tidy(reassign(code, slots=True))
    return encode(code)


def _tidy(code: Code) -> Code:
    return reassign(fuse_pairs(drop_dead(propagate(tidy_jumps(code)))), slots=False)
