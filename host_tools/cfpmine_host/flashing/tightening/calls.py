"""Calls to MicroPython's runtime, through its table of functions."""

from .instructions import ARGUMENTS, Code, Instruction, Operand, UnknownForm

_CALL_FUNCTION = 27
# How many arguments each of the functions takes, by its place in mp_fun_table.
_ARGUMENT_COUNTS = {
    3: 2,  # convert an object to a native value
    4: 2,  # convert a native value to an object
    5: 1,  # swap globals
    7: 1,  # load a global
    16: 1,  # test an object's truth
    _CALL_FUNCTION: 3,
    32: 1,  # nlr_push
    33: 0,  # nlr_pop
    34: 1,  # raise
    44: 3,  # check the number of arguments
    46: 2,  # divide
    47: 2,  # modulo
    49: 1,  # setjmp, with which Xtensa follows nlr_push
}


def runtime_call(offset: int, table: Operand, earlier: Code) -> Instruction:
    """A call whose operands are the function's offset and every place that it reads."""
    function = offset // 4
    if function not in _ARGUMENT_COUNTS:
        raise UnknownForm(f"a kernel may not call runtime function {function}")
    slots = _argument_slots(earlier) if function == _CALL_FUNCTION else range(0)
    places = (*ARGUMENTS[: _ARGUMENT_COUNTS[function]], *(f"s{slot}" for slot in slots))
    return Instruction("call", "", (offset, table, *places))


def _argument_slots(earlier: Code) -> range:
    match earlier[-3:]:
        case [*_, ("mov", "r1", (0,), _)]:
            return range(0)
        case [("slot_address", "r2", (int(first),), _), _, ("mov", "r1", (int(count),), _)]:
            return range(first, first + count)
    raise UnknownForm("the arguments of a call are not where viper puts them")
