# Generated from firmware/kernels by `make kernels`. Read and change the source there, not this.
# ruff: noqa
# fmt: off
# mypy: ignore-errors
import micropython
SIEVE = {'answers_enquiries': 536870912, 'is_checked': 536870916, 'ready': 536870920, 'end': 536870924, 'lost': 536870932}
SIEVE_SIZE = 32
SEAL_LENGTH = 9

@micropython.viper
def sift(r1: int, r2: int, r3: int, chunk_buffer: ptr8, data_buffer: ptr8) -> int:
    count = r2
    keep = r3
    chunk = int(chunk_buffer)
    data = int(data_buffer)
    r2 = ptr32(r1)[3] + data
    enquiries = 0
    stop = chunk + count
    while chunk ^ stop:
        r3 = ptr8(chunk)[0]
        chunk = chunk + 1
        ptr8(r2)[0] = r3
        if r3 >> 4:
            r2 = r2 + 1
        elif not r3 ^ 10 or not r3 ^ 13:
            r2 = r2 - data
            r3 = keep
            if ptr32(r1)[2] ^ r2 and (not ptr32(r1)[4]):
                if r3 and ptr32(r1)[1]:
                    r3 = int(check_seal(r1, ptr32(r1)[2], r2, data))
                    r2 = r2 - 9
                if r3:
                    ptr8(data)[r2] = 10
                    ptr32(r1)[2] = r2 + 1
                else:
                    ptr32(r1)[5] = ptr32(r1)[5] + 1
                    ptr32(r1)[7] = ptr32(r1)[7] + 1
            ptr32(r1)[4] = 0
            r2 = ptr32(r1)[2] + data
        elif not r3 ^ 5 and ptr32(r1)[0]:
            enquiries = enquiries + 1
        else:
            r2 = r2 + 1
    ptr32(r1)[3] = r2 - data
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
