"""The story of a run as one self-contained web page. It has no scripts, and fetches nothing."""

import textwrap
from collections import defaultdict
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import TYPE_CHECKING

import jinja2

from cfpmine_host.output import charts, health, table, tracks, words
from cfpmine_host.output.episodes import Episode
from cfpmine_host.output.files import check_page_path, write_whole
from cfpmine_host.output.history import History
from cfpmine_host.output.timeline import ClockTimeline, Timeline
from cfpmine_host.protocol import Message, Report
from cfpmine_host.reading import Source

if TYPE_CHECKING:
    from cfpmine_host.api.rules import RuleReport

_PATTERNS = 12
_LONGEST_TITLE = 300
_LEVELS = ("below", "above", "high", "mid", "low")  # in the order in which items are listed


class Page:
    """Gathers a run's messages, and then draws them. `files` are in use, and give the title."""

    def __init__(self, path: Path, files: Iterable[str | Path], title: str = "") -> None:
        files = list(files)
        check_page_path(path, *files)
        self.path = path
        self.history = History()
        names = ("standard input" if file == "-" else Path(file).name for file in files)
        self._title = title or textwrap.shorten(", ".join(names), _LONGEST_TITLE)

    def recorded(self, messages: Iterable[Message]) -> Iterator[Message]:
        """A top that follows a summary was recorded for programs, so it is passed over."""
        after_summary = False
        for message in messages:
            if not (after_summary and isinstance(message, Report) and message.top):
                self.history.add(message)
            if isinstance(message, Report):
                after_summary = bool(message.summary and message.itemsets)
            yield message

    def write(
        self,
        answer: Report,
        rows: int = 0,
        rules: "RuleReport | None" = None,
        source: Source | None = None,
        watched: bool = False,
    ) -> None:
        """`answer` is the latest report, or what was derived from it.

        `source` is the data, if it is at hand. `watched` says that there was a baseline.
        """
        history = self.history
        shown = table.best_first(answer, rows or answer.summary or _PATTERNS)
        patterns = [tracks.Track(itemset) for itemset in shown]
        time = _timeline(history, source)
        if source and source.length:
            tracks.count_in(source, patterns, time)
        else:
            tracks.read_off(history, patterns, time)
        text = _template().render(
            title=self._title,
            answer=answer,
            patterns=patterns,
            counted=source is not None,
            time=time,
            history=history,
            watched=watched,
            lanes=_lanes(history.episodes.latest, time),
            rules=rules,
            readings=list(words.levels_by_reading(answer).items()),
        )
        check_page_path(self.path)  # a run may be long, and the name may have been taken since
        write_whole(self.path, text.encode())


def _template() -> jinja2.Template:
    templates = jinja2.Environment(
        loader=jinja2.PackageLoader(__name__.rpartition(".")[0], "templates"),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    templates.globals.update(
        words=words, charts=charts, health=health, parted=_parted, LEVELS=_LEVELS
    )
    return templates.get_template("page.html")


def _timeline(history: History, source: Source | None) -> Timeline:
    if source and source.epoch and source.time_of(1) != source.time_of(source.length):
        return ClockTimeline(source.times, source.epoch)
    if source:
        return Timeline(0, source.length)
    return Timeline(*history.extent(), history.clock_times())


def _lanes(episodes: Iterable[Episode], time: Timeline) -> list[tuple[Episode, list[charts.Step]]]:
    """For each different alert, its first episode and all the times when it stood."""
    alike = defaultdict(list)
    for episode in episodes:
        alike[episode.raised.subject].append(episode)
    return [
        (same[0], [(time.place(e.start), time.place(e.end or time.end), 1) for e in same])
        for same in alike.values()
    ]


def _parted(names: Iterable[str]) -> list[tuple[str, str]]:
    """Each name, and the value after its `=` if it has one. Like levels come together."""

    def order(part: tuple[str, str]) -> tuple[object, ...]:
        level = _LEVELS.index(part[1]) if part[1] in _LEVELS else -1
        return bool(part[1]), level, *map(words.natural_order, part)

    parts = [(name, *name.rpartition("=")) for name in names]
    return sorted(
        ((key, value) if key and value else (name, "") for name, key, _, value in parts), key=order
    )
