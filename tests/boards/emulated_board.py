"""What the emulated boards share: a process, a scratch folder and a console at a pyserial URL."""

import json
import subprocess
import tempfile
from contextlib import ExitStack
from functools import cache
from pathlib import Path, PurePosixPath

from cfpmine_host.bundle import FIRMWARE
from cfpmine_host.device import open_port
from cfpmine_host.flashing.boards import load_board
from cfpmine_host.flashing.build import build_package
from cfpmine_host.flashing.ports import raw_repl
from littlefs import LittleFS

PATIENCE = 300
_package = cache(build_package)


def flashed_files(name, settings):
    """What the named board holds once it has been flashed and has stored `settings`."""
    board = load_board(name)
    return _package(board.architecture) | {
        "main.py": (FIRMWARE / "main.py").read_bytes(),
        "cfpmine_board.json": json.dumps(board.settings).encode(),
        "cfpmine.json": json.dumps({"version": 1, "settings": settings}).encode(),
    }


def file_system_image(files, blocks, prog_size):
    disk = LittleFS(block_size=4096, block_count=blocks, prog_size=prog_size, disk_version=0x2_0000)
    for path, content in files.items():
        if "/" in path:
            disk.makedirs(str(PurePosixPath(path).parent), exist_ok=True)
        with disk.open(path, "wb") as file:
            file.write(content)
    return disk.context.buffer


class EmulatedBoard(ExitStack):
    """A context manager: leaving it stops the emulator."""

    url: str

    def __init__(self, name):
        super().__init__()
        self.name = name
        self.folder = Path(self.enter_context(tempfile.TemporaryDirectory()))

    def start(self, command, **options):
        pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
        self.process = self.enter_context(subprocess.Popen(command, **pipes, **options))
        self.callback(self.process.kill)

    def connect(self):
        """The firmware's console. On a busy machine an emulated second takes many real ones."""
        return open_port(self.url, PATIENCE)

    def run(self, script, timeout=600):
        """What `script` prints on a cleared heap. It must not raise. Then main.py restarts."""
        with raw_repl(self.url, load_board(self.name), PATIENCE) as repl:
            printed, traceback = repl.exec_raw(script, timeout=timeout)
        if traceback:
            raise RuntimeError((printed + traceback).decode())
        return printed.decode().replace("\r\n", "\n")
