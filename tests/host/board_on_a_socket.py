"""The real firmware behind a model of an ESP32's console, on a loopback socket."""

import select
import socket
import subprocess
import threading

from cfpmine_host.bundle import FIRMWARE

RING = 260


class BoardOnASocket:
    """Whatever arrives beyond RING bytes between two looks at the console is dropped.

    `fault(received)` is asked at each look, and may answer "silence", "unplug" or "restart".
    Each line that the firmware writes passes through `tamper`.
    """

    def __init__(self, micropython):
        self.dropped = self.received = 0
        self.fault = lambda received: None
        self.tamper = lambda line: line
        self._words = [micropython, "-X", "heapsize=4m", FIRMWARE / "main.py"]
        self._server = socket.create_server(("127.0.0.1", 0))
        self.url = f"socket://127.0.0.1:{self._server.getsockname()[1]}"
        self._boot()
        self._running = True
        self._thread = threading.Thread(target=self._serve)
        self._thread.start()

    def close(self):
        self._running = False
        self._thread.join()
        self._halt()
        self._server.close()

    def _boot(self):
        pipe = subprocess.PIPE
        self._firmware = subprocess.Popen(self._words, stdin=pipe, stdout=pipe, bufsize=0)

    def _halt(self):
        with self._firmware:
            self._firmware.kill()

    def _serve(self):
        while self._running:
            if select.select([self._server], [], [], 0.02)[0]:
                with self._server.accept()[0] as cable:
                    cable.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
                    try:
                        while self._running and self._carry(cable):
                            pass
                    except ConnectionError:
                        pass

    def _carry(self, cable):
        ready = select.select([cable, self._firmware.stdout], [], [], 0.02)[0]
        if self._firmware.stdout in ready:
            cable.sendall(self.tamper(self._firmware.stdout.readline()))
        if cable not in ready:
            return True
        data = cable.recv(1 << 16)
        self.received += len(data)
        self.dropped += len(data[RING:])
        fault = self.fault(self.received)
        if fault == "restart":
            self.fault = lambda received: None
            self._halt()
            self._boot()
        elif fault is None:
            self._firmware.stdin.write(data[:RING])
        return bool(data) and fault != "unplug"
