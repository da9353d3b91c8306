"""A baseline from a healthy log. The host fits the levels, and the firmware learns the rest."""

import json
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from datetime import timedelta
from typing import Any

from cfpmine_host import reading
from cfpmine_host.api.budget import memory_for
from cfpmine_host.baseline.alike import open_healthy
from cfpmine_host.bundle import defaults
from cfpmine_host.device import Device, open_unix_port
from cfpmine_host.device.replay import replay
from cfpmine_host.errors import InputError
from cfpmine_host.protocol import Failure, Notice
from cfpmine_host.reading.lines import EMPTY_STEP

PATH_ON_BOARD = "cfpmine_baseline.json"

_PART = 200  # characters in one command
_RECENT = int(str(defaults.SETTINGS["recent"]))


@dataclass(frozen=True)
class Baseline:
    stored: dict[str, Any]
    """What the firmware has learnt, with the levels that it depends on."""
    options: reading.Options
    """Those that read another log as the healthy one was read."""
    settings: dict[str, object]
    """Those under which a board watches its own sensors."""
    note: str
    _text: bytes
    _spelling: Callable[[str], str]

    @property
    def recent(self) -> int:
        return int(self.stored["recent"])

    @property
    def transactions(self) -> int:
        return int(self.stored["transactions"])

    @property
    def file(self) -> bytes:
        return _as_json(self.stored).encode()

    def lines(self) -> Iterator[tuple[str, ...]]:
        """The healthy transactions, for a verifier."""
        for line in self._text.splitlines():
            names = () if line == EMPTY_STEP else line.split()
            yield tuple(self._spelling(name.decode()) for name in names)

    def send(self, device: Device, source: reading.Source | None = None) -> None:
        """Until its settings next change. It is to get the items of `source`, not readings."""
        items = self.stored["items"]
        if source:
            items = [source.wire_name(self._spelling(name)) for name in items]
        text = _as_json(self.stored | {"items": items, "levels": {}})
        # The last space keeps a console from taking a line for its own echo.
        parts = (f"!baseline part {text[at : at + _PART]} \n" for at in range(0, len(text), _PART))
        device.command("".join(parts) + "!baseline try")


def learn_baseline(
    healthy: reading.Data,
    options: reading.Options,
    recent: int | timedelta | None = None,
    run: reading.Data | None = None,
) -> Baseline:
    """Given the `run` that is to be watched, a column is read alike whatever it holds in each."""
    with open_healthy(healthy, options, run) as (source, run_options, notes):
        count = source.window_of(recent) if isinstance(recent, timedelta) else recent
        text = b"".join(source.blocks())
        stored = _learn(source, text, _RECENT if count is None else count)
    note = f"the baseline is {source.length:,} transactions, and alerts go by the last"
    return Baseline(
        stored | {"levels": source.sensors.levels},
        run_options,
        source.sensors.settings | {"baseline": 1, "recent": stored["recent"]},
        "; ".join([f"{note} {stored['recent']:,}", *notes]),
        text,
        source.spelling,
    )


def _learn(source: reading.Source, text: bytes, recent: int) -> dict[str, Any]:
    if source.length < 2 * recent:
        raise InputError(
            f"--baseline needs at least {2 * recent:,} transactions, twice --recent, "
            f"and has {source.length:,}"
        )
    source.check()
    settings = {"algorithm": "window", "window": max(source.length, 1), "recent": recent}
    settings |= {"memory": memory_for(source.length, source.size)} | source.limits
    with open_unix_port(settings) as device:
        said = list(replay(device, [text], 0, lambda _: "!baseline\n!baseline show"))
    for message in said:
        if isinstance(message, Failure):
            raise InputError(f"--baseline cannot be learnt: {message.message}")
    assert isinstance(said[-1], Notice)
    return dict(said[-1].fields["stored"])


def _as_json(stored: dict[str, Any]) -> str:
    return json.dumps(stored, ensure_ascii=False, separators=(",", ":"), sort_keys=True)
