"""From viper's machine code to instructions. Whatever viper is not known to write is refused."""

from collections.abc import Iterator
from functools import cache
from struct import unpack_from

from .flow import drop_unused_labels, replace_runs
from .forms import FORMS
from .instructions import CONDITIONS, REGISTERS, Code, Instruction, UnknownForm, jump, label, move

_NOP, _SKIP_A_WORD, _ADD_R1_TO_PC = 0xBF00, 0xE001, 0x448F
_CALL_FUNCTION = 27
# How many arguments each of MicroPython's runtime functions takes, by its place in mp_fun_table.
_ARGUMENTS = {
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
}


def decode(machine_code: bytes) -> Code:
    code = drop_unused_labels(list(_instructions(machine_code)))
    code = replace_runs(replace_runs(code, _far_load), _saving_store)
    plain: Code = []
    for instruction in code:
        if instruction.op in CONDITIONS:
            if (comparison := plain.pop()).op != "cmp":
                raise UnknownForm("a conditional branch does not follow a comparison")
            instruction = instruction._replace(operands=comparison.operands)
        elif instruction.op == "blx":
            instruction = _call(plain.pop(), instruction, plain)
        plain.append(instruction)
    return plain


def _instructions(machine_code: bytes) -> Iterator[Instruction]:
    """Each instruction, after a label that is its address."""
    address = 0
    while address < len(machine_code):
        yield label(address)
        (halfword,) = unpack_from("<H", machine_code, address)
        if halfword & 0xF8FF == 0x4800:  # It loads the word after the next instruction.
            yield _with_word(REGISTERS[halfword >> 8 & 7], machine_code, address)
            address += 6
        elif halfword >> 11 == 0b11100:
            yield jump(address + 4 + 2 * _signed(halfword, 11))
        elif 0xD0 <= halfword >> 8 <= 0xDD:
            target = address + 4 + 2 * _signed(halfword, 8)
            yield Instruction(CONDITIONS[halfword >> 8 & 15], label=target)
        elif halfword != _NOP:
            yield _plain(halfword)
        address += 2


def _with_word(register: str, machine_code: bytes, address: int) -> Instruction:
    following, word = unpack_from("<HI", machine_code, address + 2)
    if following == _SKIP_A_WORD:
        return move(register, word)
    if following == _ADD_R1_TO_PC and register == "r1":
        return jump(address + 6 + _signed(word, 32))
    raise UnknownForm(f"the word at byte {address + 4} is neither a constant nor a long jump")


@cache
def _plain(halfword: int) -> Instruction:
    match next(filter(None, (form.read(halfword) for form in FORMS)), None):
        case ("push", _, (int(bit),), _) if bit.bit_count() == 1:
            return Instruction("push", "", (bit, REGISTERS[bit.bit_length() - 1]))
        case ("pop", _, (int(bit),), _) if bit.bit_count() == 1:
            return Instruction("pop", REGISTERS[bit.bit_length() - 1], (bit,))
        case ("return", _, (registers,), _):
            return Instruction("return", "", (registers, "r0"))
        case None | ("push" | "pop", *_) | ("lsr" | "asr", _, (_, 0), _):
            raise UnknownForm(f"instruction {halfword:#06x} is not one that viper is known to use")
        case instruction:
            return instruction


def _far_load(run: Code) -> tuple[int, Code] | None:
    """Viper loads a far field through a copy of the base, moved part of the way."""
    match run:
        case [("mov", to, (base,), _), ("add", _, (_, int(far)), _) as add, load, *_] if (
            load.op.startswith("load")
            and base in REGISTERS
            and base != to == add.to == add.operands[0] == load.to == load.operands[0]
            and isinstance(near := load.operands[1], int)
        ):
            return 3, [load._replace(operands=(base, far + near))]
    return None


def _saving_store(run: Code) -> tuple[int, Code] | None:
    """Viper saves a base or an index to adjust it for a store, though r3 is free but for calls."""
    if len(run) < 4 or (run[0].op, run[3].op) != ("push", "pop"):
        return None
    match run[1:3]:
        case [("add", _, (_, int(far)), _), (store, _, (base, int(near), value), _)]:
            return 4, [move("r3", far + near), Instruction(store, "", (base, "r3", value))]
        case [("lsl", _, scaled, _), (store, _, (base, str(), value), _)]:
            return 4, [
                Instruction("lsl", "r3", scaled),
                Instruction(store, "", (base, "r3", value)),
            ]
    return None


def _call(load: Instruction, blx: Instruction, earlier: Code) -> Instruction:
    """A call whose operands are the function's offset and every place that it reads."""
    match load, blx.operands:
        case ("load32", "r3", ("r7", int(offset)), _), ("r3",) if offset // 4 in _ARGUMENTS:
            function = offset // 4
        case _:
            raise UnknownForm(f"a kernel may not call the runtime function at {load.operands}")
    slots = _argument_slots(earlier) if function == _CALL_FUNCTION else range(0)
    places = (*REGISTERS[: _ARGUMENTS[function]], *(f"s{slot}" for slot in slots))
    return Instruction("call", "", (offset, "r7", *places))


def _argument_slots(earlier: Code) -> range:
    match earlier[-3:]:
        case [*_, ("mov", "r1", (0,), _)]:
            return range(0)
        case [("slot_address", "r2", (int(first),), _), _, ("mov", "r1", (int(count),), _)]:
            return range(first, first + count)
    raise UnknownForm("the arguments of a call are not where viper puts them")


def _signed(value: int, bits: int) -> int:
    return (value + (1 << bits - 1)) % (1 << bits) - (1 << bits - 1)
