"""Xtensa with register windows, as on the ESP32 and ESP32-S3."""

from collections.abc import Iterator
from functools import partial
from struct import unpack_from

from . import forms
from .forms import around
from .instructions import CONDITIONS, WORD, Code, Instruction, move, signed
from .tabled import SPARE, Tabled, set_if

# A call keeps a2 to a7, and takes its arguments from a10 on. a0 and a1 are the frame's.
_BY_NUMBER = (None, None, *f"r9 r8 r4 r5 r6 r7 {SPARE} t0 r0 r1 r2 r3 t1 t2".split())
_NAMES = "r6"  # Viper keeps the module's table of names here.
_JUMP = 0b000110
_MASKS = [(2 << bit) - 1 for bit in range(16)]
_COMPARED = (-1, 1, 2, 3, 4, 5, 6, 7, 8, 10, 12, 16, 32, 64, 128, 256)
_SIGNED_TESTS = {"eq": "00", "ne": "01", "lt": "10", "ge": "11"}
_TESTS = {"eq": "0001", "ne": "1001", "lt": "0010", "ge": "1010", "lo": "0011", "hs": "1011"}
_WORDS = range(0, 1024, 4)
_MOVI_ORDER = (7, 6, 5, 4, 3, 2, 1, 0, 11, 10, 9, 8)

# Where a form is two instructions, the second is on the left.
_CALL = "00000000 00001000 11100000 "
_SET_RIGHT_SHIFT = " 01000000 0000 bbbb 00000000"
_SET_LEFT_SHIFT = " 01000000 0001 bbbb 00000000"

Form = partial(forms.Form, registers=_BY_NUMBER)
_FORMS = (
    Form("enter", "", "i", "00000001 00001001 iiiiiiiiiiii 0001 00110110"),  # and save a0
    Form("enter", "", "i", "iiiiiiiiiiii 0001 00110110"),
    Form("return", "", "", "11110000 00011101 00000001 00001000"),  # after restoring a0
    Form("return", "", "", "11110000 00011101"),
    Form("call", "", "ia", _CALL + "iiii aaaa 1000 1000", _WORDS),
    Form("call", "", "ia", _CALL + "iiiiiiii 0010 aaaa 1000 0010", _WORDS),
    Form("slot_address", "d", "i", "0iiiii00 1100 0001 dddd 0010"),
    Form(
        "slot_address",
        "r2",
        "i",
        "1100 1100 0001 1010 iiiiii00 1010 0iii 1100 0010",
        order=(5, 4, 3, 2, 1, 0, 8, 7, 6),
    ),
    Form("literal", "d", "i", "iiiiiiiiiiiiiiii dddd 0001"),
    Form("mov", "d", "a", "0000 aaaa dddd 1101"),
    Form("mov", "d", "i", "iiii dddd 0iii 1100", range(-32, 96), -32, (3, 2, 1, 0, 6, 5, 4)),
    Form("mov", "d", "i", "iiiiiiii 1010 iiii dddd 0010", *around(12), _MOVI_ORDER),
    Form("mov", "d", "s", "ssss 0001 dddd 1000"),
    Form("mov", "s", "a", "ssss 0001 aaaa 1001"),
    Form("mov", "d", "s", "ssssssss 0010 0001 dddd 0010"),
    Form("mov", "s", "a", "ssssssss 0110 0001 aaaa 0010"),
    Form("load8", "d", "ai", "iiiiiiii 0000 aaaa dddd 0010"),
    Form("load16", "d", "ai", "iiiiiiii 0001 aaaa dddd 0010", range(0, 512, 2)),
    Form("load32", "d", "ai", "iiiiiiii 0010 aaaa dddd 0010", _WORDS),
    Form("load32", "d", "ai", "iiii aaaa dddd 1000", _WORDS),
    Form("store8", "", "aic", "iiiiiiii 0100 aaaa cccc 0010"),
    Form("store16", "", "aic", "iiiiiiii 0101 aaaa cccc 0010", range(0, 512, 2)),
    Form("store32", "", "aic", "iiiiiiii 0110 aaaa cccc 0010", _WORDS),
    Form("store32", "", "aic", "iiii aaaa cccc 1001", _WORDS),
    Form("add", "d", "ab", "dddd aaaa bbbb 1010"),
    Form("add", "d", "ai", "dddd aaaa iiii 1011", (-1, *range(1, 16))),
    Form("add", "d", "ai", "iiiiiiii 1100 aaaa dddd 0010", *around(8)),
    Form("add_times_2", "d", "ab", "1001 0000 dddd aaaa bbbb 0000"),
    Form("add_times_4", "d", "ab", "1010 0000 dddd aaaa bbbb 0000"),
    Form("sub", "d", "ab", "1100 0000 dddd aaaa bbbb 0000"),
    Form("mul", "d", "ab", "1000 0010 dddd aaaa bbbb 0000"),
    Form("neg", "d", "a", "0110 0000 dddd 0000 aaaa 0000"),
    Form("and", "d", "ab", "0001 0000 dddd aaaa bbbb 0000"),
    Form("and", "d", "ai", "iiii 0100 dddd 0000 aaaa 0000", _MASKS),
    Form("or", "d", "ab", "0010 0000 dddd aaaa bbbb 0000"),
    Form("xor", "d", "ab", "0011 0000 dddd aaaa bbbb 0000"),
    Form("lsl", "d", "ai", "000i 0001 dddd aaaa iiii 0000", range(31, 0, -1), 1),
    Form("lsr", "d", "ai", "0100 0001 dddd iiii aaaa 0000"),
    Form("asr", "d", "ai", "001i 0001 dddd iiii aaaa 0000"),
    Form("lsl", "d", "ab", "1010 0001 dddd aaaa 0000 0000" + _SET_LEFT_SHIFT),
    Form("lsr", "d", "ab", "1001 0001 dddd 0000 aaaa 0000" + _SET_RIGHT_SHIFT),
    Form("asr", "d", "ab", "1011 0001 dddd 0000 aaaa 0000" + _SET_RIGHT_SHIFT),
    Form("jump", "", "i", f"iiiiiiiiiiiiiiiiii {_JUMP:06b}", *around(18, 1, 4)),
    Form("eq", "", ("a", 0, "i"), "iiii aaaa 10ii 1100", range(4, 68), 0, (3, 2, 1, 0, 5, 4)),
    Form("ne", "", ("a", 0, "i"), "iiii aaaa 11ii 1100", range(4, 68), 0, (3, 2, 1, 0, 5, 4)),
    *(
        Form(op, "", "abi", f"iiiiiiii {test} aaaa bbbb 0111", *around(8, 1, 4))
        for op, test in _TESTS.items()
    ),
    *(
        Form(op, "", ("a", 0, "i"), f"iiiiiiiiiiii aaaa {test}01 0110", *around(12, 1, 4))
        for op, test in _SIGNED_TESTS.items()
    ),
    *(
        Form(op, "", ("a", value, "i"), f"iiiiiiii {code:04b} aaaa {test}10 0110", *around(8, 1, 4))
        for op, test in _SIGNED_TESTS.items()
        for code, value in enumerate(_COMPARED)
        if value > 0
    ),
)


class Xtensa(Tabled):
    number = 10
    registers = tuple("r0 r1 r2 r3 t0 t1 t2 r4 r5 r6 r7 r8 r9".split())
    forms = _FORMS
    results = ("r9",)

    def instructions(self, machine_code: bytes, address: int = 0) -> Iterator[Instruction]:
        """A function may begin with a jump over its large constants. We write none such."""
        if machine_code[0] & 0x3F == _JUMP:
            address = 4 + (int.from_bytes(machine_code[:3], "little") >> 6)
        for each in super().instructions(machine_code, address):
            match each:
                case ("label", _, _, int(address)):
                    pass
                case ("literal", to, (int(words),), _):
                    place = (address + 3 & -4) + 4 * signed(words, 16)
                    each = move(to, unpack_from("<I", machine_code, place)[0])
            yield each

    def idiom(self, run: Code) -> tuple[int, Code] | None:
        match run:
            case [("mov", to, (1,), _), test, ("mov", other, (0,), _), ("label", _, _, end)] if (
                test.op in CONDITIONS and test.label == end and other == to not in test.operands
            ):
                return 3, set_if(to, test.op, test.operands)
            # For `~x` and for a far store, viper overwrites a register that it may still need.
            case [("mov", "r1", (ones,), _), ("xor", "r0", ("r0", "r1"), _), *_] if ones == WORD:
                return 2, [Instruction("xor", "r0", ("r0", WORD))]
            case [("mov", to, (int(far),), _), ("add", _, (base, _), _), store, *_] if (
                store.op.startswith("store") and to == _NAMES == store.operands[0]
            ):
                return 3, [store._replace(operands=(base, far, store.operands[2]))]
        return None
