"""Runs viper functions on Unicorn's Cortex-M0, with stand-ins for MicroPython's runtime.

As in MicroPython, a small int is an odd word. A buffer is passed as the int that is its address.
"""

import re
from collections import namedtuple
from io import BytesIO
from pathlib import Path
from struct import pack, unpack
from tempfile import TemporaryDirectory

import mpy_cross
import unicorn
from cfpmine_host.flashing.tightening import tighten
from cfpmine_host.flashing.tightening.container import _read_number, rewrite_viper
from unicorn import arm_const as arm

CODE, RUNTIME, TABLES, STACK, DATA = (megabytes << 20 for megabytes in (1, 2, 3, 4, 5))
FUN_TABLE, CONSTANTS, INDEXES, DESCRIPTIONS = (TABLES + 0x1000 * page for page in range(4))
END = RUNTIME + 0x800
R0_TO_R3 = [getattr(arm, f"UC_ARM_REG_R{number}") for number in range(4)]
SAVED = [getattr(arm, f"UC_ARM_REG_R{number}") for number in range(4, 12)] + [arm.UC_ARM_REG_SP]
WORD = 0xFFFF_FFFF
NAME_ERROR, TYPE_ERROR = 0xE1, 0xE2

Outcome = namedtuple("Outcome", "result data raised")


def as_built_and_tightened(*sources):
    built, tightened = CortexM0(), CortexM0()
    for source in sources:
        with TemporaryDirectory() as folder:
            output = Path(folder, "module.mpy")
            assert mpy_cross.run("-march=armv6m", "-O3", "-o", output, source).wait() == 0
            mpy = output.read_bytes()
        built.load(source.read_text(encoding="utf-8"), mpy)
        tightened.load(source.read_text(encoding="utf-8"), tighten(mpy, "armv6m"))
    return built, tightened


def functions_of(source, mpy):
    """The machine code of each viper function, by name."""
    found = []
    rewrite_viper(mpy, mpy[2] >> 2, lambda code: found.append(code) or code)
    return dict(zip(re.findall(r"viper\ndef (\w+)", source), found, strict=True))


def names_of(mpy):
    stream = BytesIO(mpy[4:])
    count, _ = _read_number(stream), _read_number(stream)
    lengths = (divmod(_read_number(stream), 2) for _ in range(count))
    return [None if built_in else stream.read(n + 1)[:-1].decode() for n, built_in in lengths]


def words(*values):
    return pack(f"<{len(values)}I", *(value & WORD for value in values))


def signed(word):
    return word - (word >> 31 << 32)


class CortexM0:
    def __init__(self):
        self.cpu = cpu = unicorn.Uc(unicorn.UC_ARCH_ARM, unicorn.UC_MODE_THUMB)
        cpu.ctl_set_cpu_model(arm.UC_CPU_ARM_CORTEX_M0)
        cpu.mem_map(CODE, DATA + (1 << 20) - CODE)
        cpu.mem_write(RUNTIME, b"\x60\x47" * 64)  # Each stand-in ends with bx r12.
        cpu.mem_write(FUN_TABLE, words(*(RUNTIME + 2 * index + 1 for index in range(64))))
        cpu.mem_write(CONSTANTS, words(*[FUN_TABLE] * 256))
        cpu.mem_write(INDEXES, pack("<2048H", *range(2048)))
        cpu.hook_add(unicorn.UC_HOOK_CODE, self._runtime, begin=RUNTIME, end=RUNTIME + 127)
        self.functions, self.names, self.code_size = {}, [], 0

    def load(self, source, mpy):
        for name, code in functions_of(source, mpy).items():
            self.add(name, code)
        self.names += names_of(mpy)

    def add(self, name, code):
        entry, indexes = CODE + self.code_size, INDEXES + 2 * len(self.names)
        self.cpu.mem_write(entry, code)
        self.code_size += len(code) + 3 & -4
        # The entry and the context; then, in the context, globals, names and constants.
        at = self.functions[name] = DESCRIPTIONS + entry - CODE + 32 * len(self.functions)
        self.cpu.mem_write(at, words(entry + 1, at + 8, 0, indexes, indexes, CONSTANTS))

    def call(self, name, arguments, data=b""):
        cpu, function = self.cpu, self.functions[name]
        self.globals, self.handlers, self.raised, self.large = 1, [], None, []
        cpu.mem_write(DATA, data)
        cpu.mem_write(STACK, words(*map(self._box, arguments)).ljust(0x1000, b"\xa5"))
        saved = [0xC0DE_0001 + number for number in range(8)] + [STACK + 0x1000]
        self._set(R0_TO_R3 + SAVED, [function, len(arguments), 0, STACK, *saved])
        cpu.reg_write(arm.UC_ARM_REG_LR, END + 1)
        cpu.emu_start(self._word(function), END, count=20_000_000)
        assert cpu.reg_read(arm.UC_ARM_REG_PC) == END, f"{name} did not end"
        assert self.raised or self._get(SAVED) == saved, f"{name} spoilt its caller's registers"
        assert self.globals == 1 and not self.handlers, f"{name} did not unwind"
        result = None if self.raised else self._unbox(cpu.reg_read(arm.UC_ARM_REG_R0))
        return Outcome(result, bytes(cpu.mem_read(DATA, len(data))), self.raised)

    def _runtime(self, cpu, address, _size, _user):
        a, b, c, back, stack = self._get([*R0_TO_R3[:3], arm.UC_ARM_REG_LR, arm.UC_ARM_REG_SP])
        assert stack % 8 == 0
        registers = [0xBAD0_0001, 0xBAD1_0001, 0xBAD2_0001, 0xBAD3_0001]
        match (address - RUNTIME) // 2:
            case 3 | 4 as function:
                assert b < 8, "no such type"
                registers[0] = self._unbox(a) & WORD if function == 3 else self._box(a)
            case 5:
                registers[0] = self._swap_globals(a)
            case 7 if self.names[a] in self.functions:
                registers[0] = self.functions[self.names[a]]
            case 7:
                registers[0], back = self._raise(NAME_ERROR)
            case 16:
                registers[0] = int(self._unbox(a) != 0)
            case 27:
                registers, back = [a, b, 0, c], self._word(a)
            case 32:
                self.handlers.append((a, back, self._get(SAVED)))
                cpu.mem_write(a, b"\x5a" * 48)
                registers[0] = 0
            case 33:
                self.handlers.pop()
            case 34:
                registers[0], back = self._raise(a)
            case 44:
                assert a != c >> 17 == c >> 1 & 0xFFFF
                registers[0], back = self._raise(TYPE_ERROR)
            case 46 | 47 as function:
                registers[0] = divmod(signed(a), signed(b))[function - 46] & WORD
            case function:
                raise AssertionError(f"runtime function {function} has no stand-in")
        self._set([*R0_TO_R3, arm.UC_ARM_REG_R12], [*registers, back])

    def _box(self, value):
        value = signed(value & WORD)
        if -(1 << 30) <= value < 1 << 30:
            return (value << 1 | 1) & WORD
        self.large.append(value)
        return 2 * len(self.large)

    def _unbox(self, word):
        return signed(word) >> 1 if word & 1 else self.large[word // 2 - 1]

    def _swap_globals(self, new):
        if new in (0, self.globals):
            return 0
        old, self.globals = self.globals, new
        return old

    def _raise(self, exception):
        """The latest nlr_push returns for a second time."""
        if not self.handlers:
            self.raised = exception
            return 0, END + 1
        buffer, back, saved = self.handlers.pop()
        self.cpu.mem_write(buffer + 4, words(exception))
        self._set(SAVED, saved)
        return 1, back

    def _word(self, address):
        return unpack("<I", self.cpu.mem_read(address, 4))[0]

    def _get(self, registers):
        return [self.cpu.reg_read(register) for register in registers]

    def _set(self, registers, values):
        for register, value in zip(registers, values, strict=True):
            self.cpu.reg_write(register, value)
