# Generated from firmware/kernels by `make kernels`. Read and change the source there, not this.
# ruff: noqa
# fmt: off
# mypy: ignore-errors
import micropython
SIEVE = {'answers_enquiries': 536870912, 'is_checked': 536870916, 'ready': 536870920, 'end': 536870924, 'lost': 536870932}
SIEVE_SIZE = 32
SEAL_LENGTH = 9
COMMAND_SIGN = 33

@micropython.viper
def sift(r1: int, r2: int, r3: int, chunk_buffer: ptr8, data_buffer: ptr8) -> int:
    sieve = r1
    count = r2
    keep = r3
    chunk = int(chunk_buffer)
    r2 = int(data_buffer)
    r1 = ptr32(sieve)[3] + r2
    enquiries = 0
    stop = chunk + count
    while chunk ^ stop:
        r3 = ptr8(chunk)[0]
        chunk = chunk + 1
        ptr8(r1)[0] = r3
        if r3 >> 4:
            r1 = r1 + 1
        elif not r3 ^ 10 or not r3 ^ 13:
            r3 = r1 - r2
            r1 = keep
            if ptr32(sieve)[2] ^ r3 and (not ptr32(sieve)[4]):
                if r1 and ptr32(sieve)[1]:
                    r1 = int(check_seal(sieve, ptr32(sieve)[2], r3, r2))
                    r3 = r3 - 9
                if not r1:
                    ptr32(sieve)[5] = ptr32(sieve)[5] + 1
                    ptr32(sieve)[7] = ptr32(sieve)[7] + 1
                else:
                    r1 = ptr32(sieve)[2]
                    if ptr8(r2)[r3 - 1] ^ 125 or not ptr32(sieve)[0] or (not ptr8(r2)[r1] ^ 33):
                        r1 = 0
                    else:
                        depth = 0
                        digest = 0
                        while r1 ^ r3 and digest ^ 228329074:
                            digest = (digest << 4) + ptr8(r2)[r1] & 268435455
                            depth = int(ptr8(r2)[r1] == 123) - int(ptr8(r2)[r1] == 125) + depth
                            r1 = r1 + 1
                        r1 = int(depth < 0) or int(r1 != r3)
                    if not r1:
                        ptr8(r2)[r3] = 10
                        ptr32(sieve)[2] = r3 + 1
            ptr32(sieve)[4] = 0
            r1 = ptr32(sieve)[2] + r2
        elif not r3 ^ 5 and ptr32(sieve)[0]:
            enquiries = enquiries + 1
        else:
            r1 = r1 + 1
    ptr32(sieve)[3] = r1 - r2
    return enquiries

@micropython.viper
def spoil(r1: int):
    if not ptr32(r1)[4]:
        ptr32(r1)[4] = 1
        ptr32(r1)[5] = ptr32(r1)[5] + 1
        ptr32(r1)[7] = ptr32(r1)[7] + 1

@micropython.viper
def copy_bytes(r1: int, r2: int, r3: int, source_buffer: ptr8, target_buffer: ptr8):
    to = r1
    r1 = r2
    end = r3
    r3 = int(source_buffer)
    r2 = int(target_buffer)
    r2 = to + r2 - r3 - r1
    r1 = r3 + r1
    r3 = end + r3
    while r1 ^ r3:
        ptr8(r1 + r2)[0] = ptr8(r1)[0]
        r1 = r1 + 1
