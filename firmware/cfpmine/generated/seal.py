# Generated from firmware/kernels by `make kernels`. Read and change the source there, not this.
# ruff: noqa
# fmt: off
# mypy: ignore-errors
import micropython
from . import inbox

@micropython.viper
def check_seal(r1: int, r2: int, r3: int, data_buffer: ptr8) -> int:
    sieve = r1
    r1 = int(data_buffer)
    if r3 - r2 < 9:
        return 0
    r3 = r1 + r3 - 4
    r2 = r1 + r2
    crc = 65535
    while r2 ^ r3:
        r1 = crc >> 8 ^ ptr8(r2)[0]
        r1 = r1 >> 4 ^ r1
        crc = (crc << 8 ^ r1 << 12 ^ r1 << 5 ^ r1) & 65535
        r2 = r2 + 1
    r2 = 0
    r1 = 0
    while r1 ^ 4:
        r2 = (ptr8(r3)[r1] >> 6) * 9 + ptr8(r3)[r1] & 15 | r2 << 4
        r1 = r1 + 1
    if crc ^ r2:
        return 0
    r3 = r3 - 4
    r2 = 0
    r1 = 0
    while r1 ^ 4:
        r2 = (ptr8(r3)[r1] >> 6) * 9 + ptr8(r3)[r1] & 15 | r2 << 4
        r1 = r1 + 1
    r1 = r2 - ptr32(sieve)[6] + 1 & 65535
    if r1 and (not r2 or r1 >> 15):
        r1 = 1
    if ptr32(sieve)[6] and ptr32(sieve)[7] < r1:
        ptr32(sieve)[5] = r1 - ptr32(sieve)[7] + ptr32(sieve)[5]
    ptr32(sieve)[7] = 0
    ptr32(sieve)[6] = r2 + 2
    return 1
inbox.check_seal = check_seal
