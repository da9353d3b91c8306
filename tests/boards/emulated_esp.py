"""An ESP32 or ESP32-C3 in Espressif's QEMU, running an official MicroPython image.

QEMU shows whether the code is right and whether it fits, not how fast it is.
"""

import socket
import time
from pathlib import Path

import serial
from emulated_board import EmulatedBoard, file_system_image

FILE_SYSTEM_OFFSET = 2 << 20
WIFI, BROKER_HOST = "Espressif:", "192.168.4.100"
MACHINES = {  # QEMU's program, and the image's place in flash
    "esp32": ("qemu-system-xtensa", 0x1000),
    "esp32c3": ("qemu-system-riscv32", 0),
}


def _with_radio(machine, port):
    relay = f"bash -c 'exec 3<>/dev/tcp/127.0.0.1/{port}; (cat <&3; kill $$) & exec cat >&3'"
    network = f"net=192.168.4.0/24,restrict=on,guestfwd=tcp:{BROKER_HOST}:1883-cmd:{relay}"
    return ["-M", f"{machine}-picsimlab", "-nic", f"user,model={machine}_wifi,{network}"]


class EmulatedEsp(EmulatedBoard):
    """Boots the .bin at `image` on `machine`, with the QEMU programs in the folder `qemu`.

    The `watchdogs` are off unless a test is about them. While the chip idles, its clock follows the
    computer's, so a busy computer that pauses QEMU for a moment would reset it.

    If `broker` is a port on loopback, the chip has a radio. It can join the open network WIFI,
    on which that port appears at BROKER_HOST. Nothing else can be reached.
    """

    def __init__(self, machine, qemu, image, files=None, watchdogs=False, broker=0):
        super().__init__(machine)
        program, offset = MACHINES[machine]
        flash = self.folder / "flash.bin"
        code = (b"\xff" * offset + Path(image).read_bytes()).ljust(FILE_SYSTEM_OFFSET, b"\xff")
        flash.write_bytes(code + file_system_image(files or {}, blocks=512, prog_size=32))
        console = self.enter_context(socket.create_server(("127.0.0.1", 0)))
        self._wire, uart = map(self.enter_context, socket.socketpair())
        is_off = "false" if watchdogs else "true"
        self.start(
            [Path(qemu, program), "-icount", "3", "-display", "none"]
            + (_with_radio(machine, broker) if broker else ["-M", machine, "-nic", "none"])
            + ["-global", f"driver=timer.{machine}.timg,property=wdt_disable,value={is_off}"]
            + ["-drive", f"file={flash},if=mtd,format=raw"]
            + ["-chardev", f"socket,id=console,fd={console.fileno()},server=on,wait=on,nodelay=on"]
            + ["-chardev", f"socket,id=wire,fd={uart.fileno()}"]
            + ["-serial", "chardev:console", "-serial", "chardev:wire"],
            pass_fds=(console.fileno(), uart.fileno()),
        )
        self.url = f"socket://127.0.0.1:{console.getsockname()[1]}"
        with serial.serial_for_url(self.url, timeout=300) as terminal:
            while not (line := terminal.readline()).startswith((b"MicroPython", b"{")):
                assert line, f"{machine} did not boot"

    def wait(self, seconds):
        time.sleep(seconds)

    def feed(self, data, baud=115_200):
        """Send `data` into UART1, at ten bits a byte of real time."""
        piece = 64
        for start in range(0, len(data), piece):
            self._wire.sendall(data[start : start + piece])
            time.sleep(piece * 10 / baud)
