"""One connection to the broker, as a generator that yields whenever it would have to wait.

umqtt waits for its socket, so it never gets one. It only composes the packets, and they are sent
from here. One is under way at a time and nothing is subscribed to, so all that the broker may ever
say is four bytes of acknowledgement.
"""

import errno
import socket

from micropython import const

from ..board.hardware import Timer

TYPE_CHECKING = const(False)
if TYPE_CHECKING:
    from collections.abc import Callable, Iterator
    from typing import Any

    from .broker import Broker
    from .topics import Outbox

_PATIENCE = const(20)  # Seconds without any progress.
_PIECE = const(1024)  # Of one write. The Pico W's waits if the network stack has no room for it.
_LONGEST_COPIED = const(512)
_CONNACK = const(b"\x20\x02\0")  # And a code, which is 0 for success.
_PUBACK = const(b"\x40\x02\0\x01")


class _Composed(Exception):
    """umqtt has written a packet, and wants to wait for the answer."""


class _Draft:
    """Stands in for umqtt's socket and its socket module, and keeps what is written."""

    def __init__(self) -> None:
        self.parts: list[Any] = [bytearray()]

    def write(self, data: bytes, size: "int | None" = None) -> None:
        """A long payload is not copied. A short one is, or it would wait for a round trip."""
        if len(data) > _LONGEST_COPIED:
            self.parts += [data, bytearray()]
        else:
            self.parts[-1].extend(data if size is None else data[:size])

    def read(self, size: int) -> None:
        raise _Composed

    def getaddrinfo(self, *_: object) -> "tuple[tuple[None]]":
        return ((None,),)

    def socket(self, *_: object) -> "_Draft":
        return self

    connect = close = settimeout = setblocking = socket


class Session:
    """Run open() and then publish(), and call close() however they end."""

    def __init__(self, broker: "Broker", outbox: "Outbox") -> None:
        try:
            self._umqtt = __import__("umqtt.simple").simple
        except ImportError:
            raise OSError("umqtt is missing: run mpremote mip install umqtt.simple") from None
        self._broker, self._outbox = broker, outbox
        self._tls = _tls_context(broker.ca) if broker.is_secure else None
        self._stream: Any = None
        self._reply = bytearray(1)
        self._client = self._umqtt.MQTTClient(
            outbox.client.encode(),
            "",
            user=broker.user or None,
            password=broker.password,
            keepalive=broker.period + _PATIENCE,  # A status goes out in every period.
        )
        topic, content = outbox.will
        self._client.set_last_will(topic.encode(), content, True, 1)

    def open(self, address: object) -> "Iterator[None]":
        self._stream = stream = socket.socket()
        stream.setblocking(False)
        try:
            stream.connect(address)  # type: ignore[arg-type]
        except OSError as error:
            if error.errno != errno.EINPROGRESS:
                raise
        if self._tls:  # The first write then carries out the handshake.
            self._stream = self._tls.wrap_socket(
                stream, server_hostname=self._broker.host, do_handshake_on_connect=False
            )
        yield from self._write(self._compose(self._client.connect))
        yield from self._expect(_CONNACK, "the reply is not MQTT")
        yield from self._expect(b"\0", "the broker refused us: check the user and the password")

    def publish(self) -> "Iterator[bool | None]":
        """Empty the outbox, again and again, and yield True while it is empty. It never returns."""
        for letter in self._outbox.letters():
            if letter:
                topic, content, is_retained = letter
                self._client.pid = 0  # So every packet is number 1.
                yield from self._write(
                    self._compose(self._client.publish, topic.encode(), content, is_retained, 1)
                )
                yield from self._expect(_PUBACK, "the reply is not MQTT")
            elif self._has_read():
                raise OSError("the broker spoke out of turn")
            yield not letter

    def close(self) -> None:
        """With no farewell, so that the broker publishes our will."""
        if self._stream:
            self._stream.close()
        self._stream = None

    def _compose(self, call: "Callable[..., object]", *arguments: object) -> "list[bytes]":
        draft = self._client.sock = self._umqtt.socket = _Draft()
        try:
            call(*arguments)
        except _Composed:
            pass
        finally:
            self._umqtt.socket = socket  # The user's own program may use umqtt too.
            self._client.sock = None
        return draft.parts

    def _write(self, parts: "list[bytes]") -> "Iterator[None]":
        deadline = Timer(_PATIENCE)
        for part in parts:
            rest = memoryview(part)
            while rest:
                if count := self._stream.write(rest, min(len(rest), _PIECE)):
                    rest = rest[count:]
                    deadline.reset()
                elif deadline.due():
                    raise OSError(errno.ETIMEDOUT)
                yield

    def _expect(self, reply: bytes, otherwise: str) -> "Iterator[None]":
        deadline = Timer(_PATIENCE)
        for byte in reply:
            while not self._has_read():
                if deadline.due():
                    raise OSError(errno.ETIMEDOUT)
                yield
            if self._reply[0] != byte:
                raise OSError(otherwise)

    def _has_read(self) -> bool:
        count = self._stream.readinto(self._reply)
        if count == 0:
            raise OSError("the broker closed the connection")
        return bool(count)


def _tls_context(ca: str) -> "Any":
    tls = __import__("tls")
    context = tls.SSLContext(tls.PROTOCOL_TLS_CLIENT)
    context.verify_mode = tls.CERT_REQUIRED
    try:
        with open(ca, "rb") as file:
            context.load_verify_locations(file.read())
    except (OSError, ValueError):
        raise OSError("the ca file is missing, or holds no certificate") from None
    return context
