"""What the emulated boards share: a process, a scratch folder and a console at a pyserial URL."""

import subprocess
import tempfile
from contextlib import ExitStack, closing
from pathlib import Path

from mpremote.transport_serial import SerialTransport


class EmulatedBoard(ExitStack):
    """A context manager: leaving it stops the emulator."""

    url: str

    def __init__(self):
        super().__init__()
        self.folder = Path(self.enter_context(tempfile.TemporaryDirectory()))

    def start(self, command, **options):
        pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
        self.process = self.enter_context(subprocess.Popen(command, **pipes, **options))
        self.callback(self.process.kill)

    def run(self, script, timeout=600):
        """What `script` prints, run after a soft reset that skips main.py. It must not raise."""
        with closing(SerialTransport(self.url)) as console:
            console.enter_raw_repl(timeout_overall=60)
            printed, traceback = console.exec_raw(script, timeout=timeout)
            console.exit_raw_repl()
        if traceback:
            raise RuntimeError((printed + traceback).decode())
        return printed.decode().replace("\r\n", "\n")
