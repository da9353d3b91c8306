"""The service that publishes to a broker. It takes one step in each turn, and no step waits."""

import errno

from micropython import const

from .. import __version__
from ..network.broker import split_login
from ..network.lookup import find_address, set_clock
from ..network.session import Session
from ..network.settings import IS_CRAMPED, broker_of, room_for
from ..network.topics import Outbox, connected, problem
from .commands import run_command
from .hardware import Timer
from .relay import Relay
from .reports import send_periodic
from .service import Service
from .settings import DEFAULTS

TYPE_CHECKING = const(False)
if TYPE_CHECKING:
    from collections.abc import Generator, Iterator
    from typing import Any

    from .console import Console
    from .settings import Values
    from .station import Station

_MOST_ALERTS = 16 if IS_CRAMPED else 64
_LONGEST_REPORT = 2048 if IS_CRAMPED else 4096  # A Pico W takes so much without waiting.
_JOINING_ROOM = const(6 * 1024)  # An ESP32 takes it for good when it first gets an address.

_FIRST_PAUSE = 0.25  # Seconds before another try. It doubles with each failure.
_LONGEST_PAUSE = const(30)
_JOINING_SECONDS = const(30)


class Publisher(Service):
    def __init__(self, console: "Console", station: "Station") -> None:
        super().__init__(console, station)
        self._url = self._wifi = self._joined = ""
        self._outbox = Outbox("", "", "", 0)
        self._relay: Any = Relay(console, _LONGEST_REPORT)
        self._steps: Generator[None, None, None] | None = None
        self._state = "off"
        self._has_joined = False

    def make_way(self, values: "Values") -> int:
        """Start the radio before a miner takes the heap. Returns the bytes to leave free then."""
        room = room_for(values["mqtt"])
        if values["wifi"]:
            try:
                self._has_joined |= _radio().isconnected()  # It stays so through a soft reset.
            except OSError:
                pass  # The first attempt to connect will say so.
            room += _JOINING_ROOM * (IS_CRAMPED and not self._has_joined)
        return room

    def start(self, is_new_miner: bool) -> None:
        values = self.station.values
        if (values["mqtt"], values["wifi"]) != (self._url, self._wifi):
            self._configure(values["mqtt"], values["wifi"])
        self._reported_at = -1
        self._is_stale = True
        self._pause, self._retry = _FIRST_PAUSE, Timer(0.001)

    def stop(self) -> None:
        steps, self._steps = self._steps, None
        if steps:
            steps.close()

    def turn(self) -> None:
        if self._steps:
            try:
                next(self._steps)
            except Exception as error:  # Drivers raise what they like, and so may a garbled reply.
                self._fail(error)
        elif self._url and self._retry.due():
            self._steps = self._run()

    def hear(self, event: "Values") -> None:
        if self._url and event["type"] == "alert":
            self._outbox.add(event)
            self._is_stale = True

    def command(self, words: "list[str]") -> "Values":
        outbox = self._outbox
        reply = {"type": "mqtt", "state": self._state, "name": outbox.name}
        return dict(reply, waiting_alerts=len(outbox.alerts), dropped_alerts=outbox.dropped)

    def _configure(self, url: str, wifi: str) -> None:
        """Alerts that wait are kept, since the change may be what mends the connection."""
        if url:
            broker = broker_of(url, wifi)
            outbox = Outbox(broker.name, broker.discovery, __version__, _MOST_ALERTS)
            outbox.alerts, outbox.dropped = self._outbox.alerts, self._outbox.dropped
            self._broker, self._outbox = broker, outbox
        self.stop()
        self._url, self._wifi = url, wifi
        self._state = "connecting" if url else "off"

    def _run(self) -> "Generator[None, None, None]":
        """One connection, from joining the network until something fails."""
        broker = self._broker
        session = Session(broker, self._outbox)
        if self._wifi:
            yield from self._join()
        if broker.ntp:
            yield from set_clock(broker.ntp)
            broker.ntp = ""  # Once is enough, and the server may be gone by the next time.
        address = yield from find_address(broker.host, broker.port)
        try:
            yield from session.open(address)
            self._state = "connected"
            self.console.send(connected(broker, self._outbox.name))
            yield from self._publish(session)
        finally:
            session.close()

    def _join(self) -> "Iterator[None]":
        radio = _radio()
        if self._joined != self._wifi or not radio.isconnected():
            radio.disconnect()  # An ESP32 refuses to connect while it is trying to.
            yield
            radio.connect(*split_login(self._wifi))
            self._joined = self._wifi
            deadline = Timer(_JOINING_SECONDS)
            while not radio.isconnected():
                if deadline.due():
                    raise OSError("cannot join the Wi-Fi network: check its name and password")
                yield
        self._has_joined = True

    def _publish(self, session: Session) -> "Iterator[None]":
        """Keep the outbox up to date while the session empties it."""
        period = Timer(self._broker.period)
        self._note_problem()
        self._note_state()
        for is_idle in session.publish():
            if self._is_stale:
                self._note_problem()
            if is_idle and period.due():
                self._pause = _FIRST_PAUSE  # Only a connection that lasts counts as a success.
                self._note_state()
            yield

    def _note_problem(self) -> None:
        self._outbox.add(problem(self.station.miner.alerts()))
        self._is_stale = False

    def _note_state(self) -> None:
        station, relay = self.station, self._relay
        relay.outbox = self._outbox
        try:
            run_command(relay, station, b"status")
            if self._reported_at != station.miner.last:
                send_periodic(relay, station, DEFAULTS["top"])  # All would not fit.
                self._reported_at = station.miner.last
        except MemoryError:  # The connection is kept, since alerts may yet fit.
            self.console.refuse("memory", "out of heap for the broker's report")

    def _fail(self, error: Exception) -> None:
        self._steps = None
        self._retry = Timer(self._pause)
        self._pause = min(2 * self._pause, _LONGEST_PAUSE)
        cause = errno.errorcode.get(getattr(error, "errno", 0), str(error).strip())
        self._state = f"cannot publish to {self._broker}: {cause}"
        self.console.refuse("mqtt", self._state)


def _radio() -> "Any":
    try:
        network = __import__("network")
        radio = network.WLAN(network.STA_IF)
    except (ImportError, AttributeError):
        raise OSError("this board has no Wi-Fi; use cfpmine watch --mqtt") from None
    radio.active(True)
    return radio


service = Publisher
