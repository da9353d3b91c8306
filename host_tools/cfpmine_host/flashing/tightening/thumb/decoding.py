"""From viper's machine code to instructions. Whatever viper is not known to write is refused."""

from collections.abc import Iterator
from functools import cache
from struct import unpack_from

from ..calls import runtime_call
from ..flow import drop_unused_labels, replace_runs
from ..instructions import CONDITIONS, Code, Instruction, UnknownForm, jump, label, move, signed
from .forms import FORMS, REGISTERS

_NOP, _SKIP_A_WORD, _ADD_R1_TO_PC = 0xBF00, 0xE001, 0x448F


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
            yield jump(address + 4 + 2 * signed(halfword, 11))
        elif 0xD0 <= halfword >> 8 <= 0xDD:
            target = address + 4 + 2 * signed(halfword, 8)
            yield Instruction(CONDITIONS[halfword >> 8 & 15], label=target)
        elif halfword != _NOP:
            yield _plain(halfword)
        address += 2


def _with_word(register: str, machine_code: bytes, address: int) -> Instruction:
    following, word = unpack_from("<HI", machine_code, address + 2)
    if following == _SKIP_A_WORD:
        return move(register, word)
    if following == _ADD_R1_TO_PC and register == "r1":
        return jump(address + 6 + signed(word, 32))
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
    match load, blx.operands:
        case ("load32", "r3", ("r7", int(offset)), _), ("r3",):
            return runtime_call(offset, "r7", earlier)
    raise UnknownForm("a kernel may call only the runtime")
