"""A real Mosquitto on loopback, a client that records all that it carries, and a board."""

import getpass
import json
import os
import shutil
import signal
import socket
import subprocess
import sys
import threading
import time
from contextlib import ExitStack, suppress
from pathlib import Path

import pytest
import trustme
from cfpmine_host.bundle import FIRMWARE
from paho.mqtt.client import CallbackAPIVersion, Client

PASSWORD = "s3:c@r/e?t=!"
UMQTT = Path(sys.prefix) / "micropython-lib"


def wait_until(condition, describe=lambda: ""):
    deadline = time.monotonic() + 60
    while not (result := condition()):
        assert time.monotonic() < deadline, describe()
        time.sleep(0.01)
    return result


def free_ports(count):
    sockets = [socket.create_server(("127.0.0.1", 0)) for _ in range(count)]
    ports = [each.getsockname()[1] for each in sockets]
    for each in sockets:
        each.close()
    return ports


class Mosquitto:
    """`url` is open to anyone. `secure_port` has TLS, and wants the user `board` and PASSWORD."""

    def __init__(self, folder):
        self._program = shutil.which("mosquitto", path=os.environ["PATH"] + ":/usr/sbin")
        if not self._program:
            pytest.skip("mosquitto is not installed")
        self._folder = folder
        self.port, self.secure_port = free_ports(2)
        self.url = f"mqtt://127.0.0.1:{self.port}"
        self.ca = self._certify()
        (folder / "passwords").touch(0o600)
        subprocess.run(["mosquitto_passwd", "-b", folder / "passwords", "board", PASSWORD])
        (folder / "mosquitto.conf").write_text(
            f"per_listener_settings true\nuser {getpass.getuser()}\nlog_dest none\n"
            f"persistence true\npersistence_location {folder}/\nset_tcp_nodelay true\n"
            f"listener {self.port} 127.0.0.1\nallow_anonymous true\n"
            f"listener {self.secure_port} 127.0.0.1\npassword_file {folder}/passwords\n"
            f"certfile {folder}/broker.pem\nkeyfile {folder}/broker.pem\n"
        )
        self.start()

    def _certify(self):
        issuer = trustme.CA()
        issuer.cert_pem.write_to_path(self._folder / "ca.pem")
        certificate = issuer.issue_cert("localhost")
        certificate.private_key_and_cert_chain_pem.write_to_path(self._folder / "broker.pem")
        return self._folder / "ca.pem"

    def start(self):
        words = [self._program, "-c", self._folder / "mosquitto.conf"]
        self._process = subprocess.Popen(words, stderr=subprocess.DEVNULL)
        wait_until(self._is_listening)

    def _is_listening(self):
        assert self._process.poll() is None, "mosquitto did not start"
        with suppress(OSError), socket.create_connection(("127.0.0.1", self.secure_port)):
            return True

    def save(self):
        """Subscriptions made so far will outlast a kill."""
        self._process.send_signal(signal.SIGUSR1)
        wait_until((self._folder / "mosquitto.db").exists)

    def freeze(self):
        self._process.send_signal(signal.SIGSTOP)

    def thaw(self):
        self._process.send_signal(signal.SIGCONT)

    def kill(self):
        self._process.kill()
        self._process.wait()


class Witness:
    """Subscribes to everything, in a session that the broker keeps while it is away."""

    def __init__(self, broker):
        self.heard = []
        subscribed = threading.Event()
        client = self._client = Client(CallbackAPIVersion.VERSION2, "witness", clean_session=False)
        client.on_message = lambda _, __, each: self.heard.append((each.topic, each.payload))
        client.on_subscribe = lambda *_: subscribed.set()
        client.reconnect_delay_set(0.05, 0.05)
        client.connect("127.0.0.1", broker.port)
        client.subscribe("#", 1)
        client.loop_start()
        assert subscribed.wait(60)

    def close(self):
        self._client.disconnect()

    def publish(self, topic, payload, retain=True):
        return self._client.publish(topic, payload, 1, retain)

    def all(self, topic):
        payloads = [payload for each, payload in self.heard[:] if each == topic]
        return [json.loads(each) if each[:1] == b"{" else each.decode() for each in payloads]

    def wait_for(self, topic, condition=lambda payload: True):
        """Returns the latest payload of the topic, once it meets the condition."""

        def latest():
            return [each for each in self.all(topic)[-1:] if condition(each)]

        return wait_until(latest, lambda: self.heard[-20:])[0]


class NetworkedBoard:
    """The firmware on the Unix port. `program` stands in for main.py."""

    def __init__(self, micropython, *settings, program=FIRMWARE / "main.py", path=UMQTT, cwd=None):
        if not (UMQTT / "umqtt").is_dir():
            pytest.skip("umqtt is not installed; `make test` installs it")
        self.lines = []
        self._process = subprocess.Popen(
            [micropython, program, *settings],
            env={**os.environ, "MICROPYPATH": f"{FIRMWARE}:{path}"},
            cwd=cwd,
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            encoding="utf-8",
        )
        threading.Thread(target=self._listen, daemon=True).start()

    def _listen(self):
        for line in self._process.stdout:
            self.lines.append(line)

    def kill(self):
        self._process.kill()
        self._process.wait()

    def said(self, **fields):
        messages = [json.loads(line) for line in self.lines[:]]
        return [each for each in messages if fields.items() <= each.items()]

    def wait_for(self, **fields):
        return wait_until(lambda: self.said(**fields), lambda: self.lines[-20:])[-1]

    def type(self, text):
        """Returns the last thing said before all of `text` was done."""
        token = str(len(self.lines))
        print(f"{text}\n!sync {token}", file=self._process.stdin, flush=True)
        sync = self.wait_for(type="sync", token=token)
        said = [
            each for each in self.said() if "mqtt" not in (each.get("event"), each.get("error"))
        ]
        return said[said.index(sync) - 1]


@pytest.fixture
def broker(tmp_path_factory):
    broker = Mosquitto(tmp_path_factory.mktemp("broker"))
    yield broker
    broker.kill()


@pytest.fixture
def witness(broker):
    witness = Witness(broker)
    yield witness
    witness.close()


@pytest.fixture
def boot(micropython):
    boards = []

    def boot(*settings, **options):
        boards.append(NetworkedBoard(micropython, *settings, **options))
        return boards[-1]

    yield boot
    for board in boards:
        board.kill()


@pytest.fixture
def watch(command):
    with ExitStack() as stack:

        def watch(*words):
            process = subprocess.Popen(
                [command, "watch", "--interval", "0.05", *map(str, words)],
                stdout=subprocess.PIPE,
                stderr=subprocess.STDOUT,
                encoding="utf-8",
            )
            stack.enter_context(process)
            stack.callback(process.kill)
            return process

        yield watch
