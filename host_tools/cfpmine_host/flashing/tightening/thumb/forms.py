"""The 16-bit ARMv6-M encodings that we read and write, apart from those that change the flow."""

from functools import partial

from .. import forms

REGISTERS = tuple(f"r{number}" for number in range(8))
Form = partial(forms.Form, registers=REGISTERS)

FORMS = (
    Form("mov", "d", "a", "0100011000aaaddd"),
    Form("mov", "d", "i", "00100dddiiiiiiii"),
    Form("mov", "d", "s", "10011dddssssssss"),
    Form("mov", "s", "a", "10010aaassssssss"),
    Form("add", "d", "ab", "0001100bbbaaaddd"),
    Form("add", "d", "ai", "0001110iiiaaaddd"),
    Form("add", "d", "di", "00110dddiiiiiiii"),
    Form("sub", "d", "ab", "0001101bbbaaaddd"),
    Form("sub", "d", "ai", "0001111iiiaaaddd"),
    Form("sub", "d", "di", "00111dddiiiiiiii"),
    Form("lsl", "d", "ai", "00000iiiiiaaaddd"),
    Form("lsr", "d", "ai", "00001iiiiiaaaddd"),  # Here and in the next, 0 would mean 32.
    Form("asr", "d", "ai", "00010iiiiiaaaddd"),
    Form("lsl", "d", "db", "0100000010bbbddd"),
    Form("lsr", "d", "db", "0100000011bbbddd"),
    Form("asr", "d", "db", "0100000100bbbddd"),
    Form("and", "d", "db", "0100000000bbbddd"),
    Form("xor", "d", "db", "0100000001bbbddd"),
    Form("or", "d", "db", "0100001100bbbddd"),
    Form("mul", "d", "db", "0100001101bbbddd"),
    Form("neg", "d", "a", "0100001001aaaddd"),
    Form("not", "d", "a", "0100001111aaaddd"),
    Form("cmp", "", "ab", "0100001010bbbaaa"),
    Form("cmp", "", "ai", "00101aaaiiiiiiii"),
    Form("load8", "d", "ab", "0101110bbbaaaddd"),
    Form("load8", "d", "ai", "01111iiiiiaaaddd"),
    Form("load16", "d", "ab", "0101101bbbaaaddd"),
    Form("load16", "d", "ai", "10001iiiiiaaaddd", range(0, 64, 2)),
    Form("load32", "d", "ab", "0101100bbbaaaddd"),
    Form("load32", "d", "ai", "01101iiiiiaaaddd", range(0, 128, 4)),
    Form("store8", "", "abc", "0101010bbbaaaccc"),
    Form("store8", "", "aic", "01110iiiiiaaaccc"),
    Form("store16", "", "abc", "0101001bbbaaaccc"),
    Form("store16", "", "aic", "10000iiiiiaaaccc", range(0, 64, 2)),
    Form("store32", "", "abc", "0101000bbbaaaccc"),
    Form("store32", "", "aic", "01100iiiiiaaaccc", range(0, 128, 4)),
    Form("slot_address", "d", "i", "10101dddiiiiiiii"),
    Form("blx", "", "a", "0100011110aaa000"),
    # The constants of these are lists of registers, or numbers of slots.
    Form("enter", "", "i", "10110101iiiiiiii"),
    Form("return", "", "i", "10111101iiiiiiii"),
    Form("push", "", "i", "10110100iiiiiiii"),
    Form("pop", "", "i", "10111100iiiiiiii"),
    Form("reserve", "", "i", "101100001iiiiiii"),
    Form("release", "", "i", "101100000iiiiiii"),
)
