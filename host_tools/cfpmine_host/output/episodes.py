"""Alerts in pairs: each from when it was raised to when it ended."""

from collections import deque
from dataclasses import dataclass

from cfpmine_host.protocol import Alert, Event, Message, Report, Standing, Status

_MOST_KEPT = 10_000


@dataclass
class Episode:
    raised: Alert
    start: int
    end: int | None = None  # None while it stands
    cleared: Alert | None = None  # None also if it ended unheard, or with a restart


class Episodes:
    def __init__(self) -> None:
        self.latest: deque[Episode] = deque(maxlen=_MOST_KEPT)
        self.total = 0
        self._standing: dict[object, Episode] = {}
        self._before_restart: dict[object, Episode] = {}  # which a checkpoint brings back
        self._now = 0

    @property
    def standing(self) -> list[Alert]:
        return [episode.raised for episode in self._standing.values()]

    def unheard(self, standing: Standing) -> list[Alert]:
        """The alerts of this list whose raising was missed."""
        return [alert for alert in standing.alerts if alert.subject not in self._standing]

    def add(self, message: Message, earlier: int = 0) -> None:
        """`earlier` transactions came before the miner last began to count from 1."""
        self._now = max(self._now, earlier)
        if isinstance(message, Alert):
            self._add_alert(message, earlier + message.at)
        elif isinstance(message, Report | Status):
            self._now = earlier + message.last
        elif isinstance(message, Standing):
            self._end_all_but(message.alerts)
            for alert in message.alerts:
                self._add_alert(alert, earlier + alert.at)
        elif isinstance(message, Event) and message.kind in ("start", "reset"):
            self._before_restart = self._standing.copy()
            self._end_all_but([])
        elif isinstance(message, Event) and message.kind == "restored":
            self._standing, self._before_restart = self._before_restart | self._standing, {}
            for episode in self._standing.values():
                episode.end = None

    def _add_alert(self, alert: Alert, at: int) -> None:
        self._now = max(self._now, at)
        if alert.raised and alert.subject not in self._standing:
            self._standing[alert.subject] = episode = Episode(alert, at)
            self.latest.append(episode)
            self.total += 1
        elif not alert.raised and alert.subject in self._standing:
            episode = self._standing.pop(alert.subject)
            episode.end, episode.cleared = at, alert

    def _end_all_but(self, alerts: list[Alert]) -> None:
        for subject in self._standing.keys() - {alert.subject for alert in alerts}:
            self._standing.pop(subject).end = self._now
