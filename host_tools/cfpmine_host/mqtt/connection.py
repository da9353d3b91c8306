"""One connection to a broker, with paho-mqtt. It works only while its owner calls it."""

import socket
import ssl
import time
from collections.abc import Callable

from paho.mqtt.client import Client
from paho.mqtt.enums import CallbackAPIVersion
from paho.mqtt.reasoncodes import ReasonCode

from cfpmine_host.errors import DeviceError, InputError
from cfpmine_host.mqtt import Broker

_KEEPALIVE = 30
_STEP_SECONDS = 0.05


class Connection:
    """Every method raises DeviceError if the broker fails, or is silent for `timeout` seconds."""

    def __init__(
        self, broker: Broker, timeout: float, will: tuple[str, bytes] | None = None, name: str = ""
    ) -> None:
        self._broker, self._timeout = broker, timeout
        self._verdict: ReasonCode | None = None
        client = self._client = Client(CallbackAPIVersion.VERSION2, name)
        client.on_connect = self._note_verdict
        client.connect_timeout = timeout
        if broker.user:
            user = broker.user.decode(errors="replace")
            client.username_pw_set(user, broker.password)  # type: ignore[arg-type]
        if broker.is_secure:
            client.tls_set_context(_tls_context(broker.ca))
        if will:
            client.will_set(*will, qos=1, retain=True)
        try:
            client.connect(broker.host, broker.port, _KEEPALIVE)
        except (OSError, ValueError) as error:
            raise self._failure(getattr(error, "strerror", None) or error) from None
        self._wait_until(client.is_connected)

    def publish(self, topic: str, payload: bytes, retain: bool) -> None:
        """Returns once the broker has acknowledged it."""
        receipt = self._client.publish(topic, payload, 1, retain)
        self._wait_until(lambda: not receipt.rc and receipt.is_published())

    def subscribe(self, topics: str, listener: Callable[[str, bytes], None]) -> None:
        """Unacknowledged, since a broker drops what is beyond its queue for those that are."""
        self._client.on_message = lambda _, __, each: listener(each.topic, bytes(each.payload))
        self._client.subscribe(topics)

    def listen(self, seconds: float = _STEP_SECONDS) -> None:
        deadline = time.monotonic() + seconds
        while (left := deadline - time.monotonic()) > 0:
            self._step(min(left, 1))

    def close(self) -> None:
        """With no farewell, so that the broker publishes our will."""
        if isinstance(link := self._client.socket(), socket.socket):
            link.close()

    def _note_verdict(
        self, client: Client, data: object, flags: object, code: ReasonCode, *_: object
    ) -> None:
        self._verdict = code

    def _wait_until(self, is_done: Callable[[], bool]) -> None:
        deadline = time.monotonic() + self._timeout
        while not is_done():
            if time.monotonic() > deadline:
                raise self._failure(f"no answer in {self._timeout:g} s")
            self._step(_STEP_SECONDS)

    def _step(self, seconds: float) -> None:
        if self._client.loop(seconds):
            if self._verdict is not None and self._verdict.is_failure:
                raise self._failure(f"{self._verdict}; check the user and the password")
            raise self._failure("the connection was closed")

    def _failure(self, cause: object) -> DeviceError:
        self.close()
        return DeviceError(f"cannot use the broker at {self._broker}: {cause}")


def _tls_context(ca: str) -> ssl.SSLContext:
    try:
        return ssl.create_default_context(cafile=ca or None)
    except OSError as error:
        raise InputError(f"--mqtt: cannot read the ca file: {error.strerror}") from None
