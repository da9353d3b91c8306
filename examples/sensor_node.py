"""A sensor node: once a second, send the names of the switches that are closed.

Copy it to a second Pico as main.py, wire its GP4 to the miner's RX and join their grounds.
The lines are in the checked form, so tell the miner `!set checked=1`.
"""

import time

from machine import UART, Pin

SWITCHES = {"door": 10, "hall_pir": 11, "kettle": 12}  # each closes its pin to ground


def crc16(data: bytes) -> int:
    crc = 0xFFFF
    for byte in data:
        crc ^= byte << 8
        for _ in range(8):
            crc = (crc << 1 ^ (0x1021 if crc & 0x8000 else 0)) & 0xFFFF
    return crc


def checked_line(names: list[str], sequence: int) -> bytes:
    # A blank line would be skipped; "-" is a second in which nothing was active.
    body = f"{' '.join(names) or '-'} *{sequence:04X}".encode()
    return body + f"{crc16(body):04X}\n".encode()


def main() -> None:
    uart = UART(1, 115200, tx=4, rx=5)
    pins = {name: Pin(number, Pin.IN, Pin.PULL_UP) for name, number in SWITCHES.items()}
    sequence = 0
    while True:
        uart.write(checked_line([name for name in pins if not pins[name].value()], sequence))
        sequence = (sequence + 1) & 0xFFFF
        time.sleep(1)


if __name__ == "__main__":
    main()
