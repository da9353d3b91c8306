"""A Raspberry Pi Pico in rp2040js, running an official MicroPython image.

with EmulatedPico(image, build_package("armv6m") | {"lines.txt": data}) as pico:
    print(pico.run("import cfpmine; ..."))
"""

import base64
import json
import struct
import time
from pathlib import Path

from emulated_board import EmulatedBoard, file_system_image
from rp2040py.device.bootrom import BOOTROM_B1

FLASH_START = 0x1000_0000
FILE_SYSTEM_OFFSET = 0xA_0000
UF2_BLOCK = struct.Struct("<12x II 12x 476s 4x")  # address, length, payload


def program_image(uf2):
    flash = bytearray(b"\xff" * FILE_SYSTEM_OFFSET)
    for address, length, payload in UF2_BLOCK.iter_unpack(uf2):
        offset = address - FLASH_START
        flash[offset : offset + length] = payload[:length]
    return flash


class EmulatedPico(EmulatedBoard):
    """Boots the .uf2 at `image` with `files` (path: bytes) already in its file system."""

    def __init__(self, image, files=None):
        super().__init__("pico")
        bootrom, flash = self.folder / "bootrom.bin", self.folder / "flash.bin"
        bootrom.write_bytes(struct.pack(f"<{len(BOOTROM_B1)}I", *BOOTROM_B1))
        disk = file_system_image(files or {}, blocks=352, prog_size=256)
        flash.write_bytes(program_image(Path(image).read_bytes()) + disk)
        self.start(["node", Path(__file__).with_name("pico.js"), bootrom, flash])
        self.url = f"socket://127.0.0.1:{self._ask()['port']}"

    @property
    def seconds(self):
        """Emulated time since power-up."""
        return self._ask()["seconds"]

    @property
    def resets(self):
        """How often the watchdog or machine.reset() has restarted the chip."""
        return self._ask()["resets"]

    def feed(self, data, baud=115_200):
        """Send `data` into UART1 back to back, at ten bits a byte of emulated time."""
        self.begin_feeding(data, baud)
        while self.unsent:
            time.sleep(0.05)

    def begin_feeding(self, data, baud=115_200, period=0):
        """As feed, but it returns at once, and lines start `period` seconds apart."""
        self._ask(send=base64.b64encode(data).decode(), baud=baud, period=period)

    @property
    def unsent(self):
        """The bytes that have yet to go down the wire."""
        return self._ask()["unsent"]

    def cut_power(self):
        """Restart at once, with nothing left but the flash."""
        self._ask(cut=True)

    def suspend_usb(self, asleep):
        """The computer goes to sleep with the port open, or wakes."""
        self._ask(asleep=asleep)

    def wait(self, seconds):
        """Let that much emulated time pass."""
        end = self.seconds + seconds
        while self.seconds < end:
            time.sleep(0.02)

    def _ask(self, **request):
        print(json.dumps(request), file=self.process.stdin, flush=True)
        return json.loads(self.process.stdout.readline())
