"""Makes the viper code that mpy-cross writes shorter and faster, for ARMv6-M, Xtensa and RV32.

Each function keeps its stack frame, its calls to the runtime and its stores, in their order.
When nlr_push returns a second time, the registers that calls preserve are as they were at the
first. The handler reads only those, slots that the function does not write again, and the
exception's slot, which the function never writes and so no rule moves.
"""

from functools import cache, partial

from .container import rewrite_viper
from .instructions import Code, Machine
from .jumps import tidy_jumps
from .registers import reassign
from .rv32 import Rv32
from .thumb import Thumb
from .values import drop_dead, fuse_pairs, propagate
from .xtensa import Xtensa

MACHINES: dict[str, Machine] = {"armv6m": Thumb(), "xtensawin": Xtensa(), "rv32imc": Rv32()}


def tighten(mpy: bytes, architecture: str) -> bytes:
    """The module, with each viper function rewritten. Raises UnknownForm rather than guess."""
    number = MACHINES[architecture].number
    return rewrite_viper(mpy, number, partial(_tighten_function, architecture))


@cache
def _tighten_function(architecture: str, machine_code: bytes) -> bytes:
    machine = MACHINES[architecture]
    # Tidying first frees the registers that slots can then have. More rounds gain under 1%.
    code = _tidy(_tidy(machine.decode(machine_code), machine), machine)
    for _ in range(2):
        code = _tidy(reassign(code, machine, slots=True), machine)
    return machine.encode(code)


def _tidy(code: Code, machine: Machine) -> Code:
    code = drop_dead(propagate(tidy_jumps(code), machine))
    return reassign(fuse_pairs(code, machine), machine, slots=False)
