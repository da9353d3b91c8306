"""RV32IMC, as on the ESP32-C3."""

from functools import partial

from . import forms
from .forms import around
from .instructions import Code, Operand, opposite
from .tabled import SPARE, Tabled, set_if

# x1 is the return address. A call keeps x8, x9 and x18 to x20, and takes its arguments from x10 on.
_BY_NUMBER: tuple[Operand | None, ...] = (
    *(0, "t6", None, None, None),
    *f"t3 t4 t5 r4 r5 r0 r1 r2 r3 t0 t1 t2 {SPARE} r6 r7 r8".split(),
    *[None] * 11,
)
_TESTS = {"eq": "000", "ne": "001", "lt": "100", "ge": "101", "lo": "110", "hs": "111"}
_WITH_CONSTANT = {"add": "000", "set_lo": "011", "xor": "100", "or": "110", "and": "111"}
_OF_REGISTERS = {**_WITH_CONSTANT, "lsl": "001", "set_lt": "010", "lsr": "101"}
_WORD_OFFSET = range(0, 2048, 4), 0, (3, 2, 1, 0, 4)  # a form's constants, first and order

# Where a form is two instructions, the second is on the left.
_RETURN = "10000000 10000010 "

Form = partial(forms.Form, registers=_BY_NUMBER)
# In a compressed form, register 0 makes another instruction, and three bits reach x8 to x15.
Short = partial(forms.Form, registers=(None, *_BY_NUMBER[1:]))
Shorter = partial(forms.Form, registers=_BY_NUMBER[8:16])

_FORMS = (
    Form("return", "", "i", _RETURN + "iiiiiiiiiiii 00010 000 00010 0010011"),
    Form("return", "", "i", _RETURN + "0000 00010 iiiii 01"),
    Form("enter", "", "i", "iiiiiiiiiiii 00010 000 00010 0010011", *around(12)),
    Form("enter", "", "i", "000 i 00010 iiiii 01", *around(6)),
    # We call through x15, so that x8, which viper uses for it, is free for a variable.
    *(
        Shorter(
            "call", "", "ia", f"1001 {x:05b} 0000010 010 iii aaa ii {x - 8:03b} 00", *_WORD_OFFSET
        )
        for x in (15, 8)
    ),
    Form("call", "", "ia", "1001 10000 0000010 iiiiiiiiiiii aaaaa 010 10000 0000011"),
    Shorter("slot_address", "d", "i", "000 iiiiiiii ddd 00", order=(3, 2, 7, 6, 5, 4, 0, 1)),
    Short("mov", "d", "a", "1000 ddddd aaaaa 10"),
    Short("mov", "d", "i", "010 i ddddd iiiii 01", *around(6)),
    Short("mov", "d", "i", "011 i ddddd iiiii 01", *around(6, 4096)),
    Form("mov", "d", "i", "iiiiiiiiiiii 00000 000 ddddd 0010011", *around(12)),
    Form("mov", "d", "i", "iiiiiiiiiiiiiiiiiiii ddddd 0110111", *around(20, 4096)),
    Short("mov", "d", "s", "010 s ddddd sssss 10", order=(3, 2, 1, 0, 5, 4)),
    Form("mov", "s", "a", "110 ssssss aaaaa 10", order=(3, 2, 1, 0, 5, 4)),
    Form("mov", "d", "s", "0sssssssss00 00010 010 ddddd 0000011"),
    Form("mov", "s", "a", "0ssssss aaaaa 00010 010 sss00 0100011"),
    Form("load8", "d", "ai", "iiiiiiiiiiii aaaaa 100 ddddd 0000011", *around(12)),
    Form("load16", "d", "ai", "iiiiiiiiiiii aaaaa 101 ddddd 0000011", *around(12)),
    Form("load32", "d", "ai", "iiiiiiiiiiii aaaaa 010 ddddd 0000011", *around(12)),
    Shorter("load32", "d", "ai", "010 iii aaa ii ddd 00", *_WORD_OFFSET),
    Form("store8", "", "aic", "iiiiiii ccccc aaaaa 000 iiiii 0100011", *around(12)),
    Form("store16", "", "aic", "iiiiiii ccccc aaaaa 001 iiiii 0100011", *around(12)),
    Form("store32", "", "aic", "iiiiiii ccccc aaaaa 010 iiiii 0100011", *around(12)),
    Shorter("store32", "", "aic", "110 iii aaa ii ccc 00", *_WORD_OFFSET),
    *(
        Form(op, "d", "ai", f"iiiiiiiiiiii aaaaa {code} ddddd 0010011", *around(12))
        for op, code in _WITH_CONSTANT.items()
    ),
    *(
        Form(op, "d", "ab", f"0000000 bbbbb aaaaa {code} ddddd 0110011")
        for op, code in _OF_REGISTERS.items()
    ),
    Form("sub", "d", "ab", "0100000 bbbbb aaaaa 000 ddddd 0110011"),
    Form("mul", "d", "ab", "0000001 bbbbb aaaaa 000 ddddd 0110011"),
    Form("asr", "d", "ab", "0100000 bbbbb aaaaa 101 ddddd 0110011"),
    Form("lsl", "d", "ai", "0000000 iiiii aaaaa 001 ddddd 0010011"),
    Form("lsr", "d", "ai", "0000000 iiiii aaaaa 101 ddddd 0010011"),
    Form("asr", "d", "ai", "0100000 iiiii aaaaa 101 ddddd 0010011"),
    Short("add", "d", "db", "1001 ddddd bbbbb 10"),
    Short("add", "d", "di", "000 i ddddd iiiii 01", *around(6)),
    Short("lsl", "d", "di", "0000 ddddd iiiii 10", range(1, 32), 1),
    Shorter("lsr", "d", "di", "1000 00 ddd iiiii 01", range(1, 32), 1),
    Shorter("asr", "d", "di", "1000 01 ddd iiiii 01", range(1, 32), 1),
    Shorter("and", "d", "di", "100 i 10 ddd iiiii 01", *around(6)),
    *(
        Shorter(op, "d", "db", f"100011 ddd {code:02b} bbb 01")
        for code, op in enumerate(("sub", "xor", "or", "and"))
    ),
    Form("jump", "", "i", "101 iiiiiiiiiii 01", *around(11, 2), (10, 3, 8, 7, 9, 5, 6, 2, 1, 0, 4)),
    Form(
        "jump",
        "",
        "i",
        "iiiiiiiiiiiiiiiiiiii 00000 1101111",
        *around(20, 2),
        (19, *range(9, -1, -1), 10, *range(18, 10, -1)),
    ),
    *(  # Viper jumps through x16, to which it first adds so many pages.
        Form(
            "jump",
            "",
            "i",
            f"iiiiiiiiiiii 10000 000 00000 1100111 {pages & 0xFFFFF:020b} 10000 0010111",
            *around(12, 1, pages << 12),
        )
        for pages in range(-8, 9)
    ),
    *(
        Form(
            op,
            "",
            "abi",
            f"iiiiiii bbbbb aaaaa {test} iiiii 1100011",
            *around(12, 2),
            (11, 9, 8, 7, 6, 5, 4, 3, 2, 1, 0, 10),
        )
        for op, test in _TESTS.items()
    ),
    *(
        Shorter(op, "", ("a", 0, "i"), bits, *around(8, 2), (7, 3, 2, 6, 5, 1, 0, 4))
        for op, bits in (("eq", "110 iii aaa iiiii 01"), ("ne", "111 iii aaa iiiii 01"))
    ),
)


class Rv32(Tabled):
    number = 11
    registers = tuple("r0 r1 r2 r3 t0 t1 t2 t3 t4 t5 r6 r7 r8 r4 r5".split())
    forms = _FORMS
    results = ("r0", "t6", "r4", "r5", "r6", "r7", "r8")

    def idiom(self, run: Code) -> tuple[int, Code] | None:
        op, to, operands, _ = run[0]
        match op, operands:
            case "set_lo", (value, 1):
                condition, operands = "eq", (value, 0)
            case "set_lo", (0, value):
                condition, operands = "ne", (value, 0)
            case "set_lo" | "set_lt", _:
                condition = op.removeprefix("set_")
            case _:
                return None
        if run[1] == ("xor", to, (to, 1), None):
            return 2, set_if(to, opposite(condition), operands)
        return 1, set_if(to, condition, operands)
