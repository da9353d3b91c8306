"""The options that say how to read a file, as the command and a notebook both give them."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, fields
from datetime import timedelta

from cfpmine_host.errors import InputError
from cfpmine_host.reading.levels import Levels

CHOICES = {
    "kind": ("lines", "readings", "spmf", "baskets", "table"),
    "decimal": ("point", "comma"),
    "time_format": ("dmy", "mdy", "ymd", "s", "ms", "us", "ns", "days"),
}
_SECONDS_IN = {"ms": 0.001, "s": 1, "m": 60, "min": 60, "h": 3600, "d": 86400, "w": 604800}
OPTIONS_OF = {
    "lines": ("level",),
    "baskets": ("separator", "skip", "missing"),
    "readings": ("level", "text", "ignore", "names", "step", "time", "time_format"),
}
_LONGEST_STEP = timedelta(days=10_000)


def flag(name: str) -> str:
    """The command's option for a field or a keyword."""
    return "--" + name.replace("_", "-")


def parse_duration(text: str | timedelta) -> timedelta:
    """A length of time such as `30s`, `5m` or `24h`. A bare number is seconds."""
    if isinstance(text, timedelta):
        text = f"{text.total_seconds():f}"
    match = re.fullmatch(r"([0-9]{1,8}(?:\.[0-9]+)?) ?([a-z]*)", str(text).lower())
    if not match or (match[2] or "s") not in _SECONDS_IN:
        raise InputError(f"{text!r} is not a length of time, such as 30s, 5m or 24h")
    return timedelta(seconds=float(match[1]) * _SECONDS_IN[match[2] or "s"])


@dataclass(frozen=True, kw_only=True)
class Options:
    """Each field is the command's option of that name; one that repeats takes a string or a list.

    `where` and `level` also take a mapping, such as {"unit": 21} and {"temp": (18, 22)}.
    """

    kind: str | None = None
    encoding: str | None = None
    separator: str | None = None
    decimal: str | None = None
    skip: int | None = None
    names: Sequence[str] = ()
    missing: Sequence[str] = ()
    columns: Sequence[str] = ()
    ignore: Sequence[str] = ()
    where: Sequence[str] | Mapping[str, object] = ()
    text: Sequence[str] = ()
    level: Sequence[str] | Mapping[str, Sequence[float | str]] = ()
    group: Sequence[str] = ()
    step: str | timedelta | None = None
    time: str | None = None
    end: str | None = None
    duration: str | None = None
    time_format: str | None = None
    trim: bool = False

    def __post_init__(self) -> None:
        for field in fields(self):
            if field.default == () and isinstance(value := getattr(self, field.name), str):
                object.__setattr__(self, field.name, (value,))
        for name, choices in CHOICES.items():
            if getattr(self, name) not in (None, *choices):
                raise InputError(f"{flag(name)} is one of {', '.join(choices)}")
        if self.separator and not re.fullmatch(r'[^"\r\n]|tab|\\t|space', self.separator):
            raise InputError("--separator is one character, such as ';', or the word tab or space")
        if (self.group and self.step) or (self.end and self.duration):
            raise InputError("--group does not go with --step, nor --end with --duration")
        if self.step is not None and (str(self.step).isdigit() or not parse_duration(self.step)):
            raise InputError("--step is a length with its unit, such as 30s, 5m or 1h")
        if self.step and parse_duration(self.step) > _LONGEST_STEP:
            raise InputError(f"--step is at most {_LONGEST_STEP.days:,} days")
        if self.skip and self.skip < 0:
            raise InputError("--skip is a number of lines, such as 2")
        try:
            "a".encode(self.encoding or "utf-8")
        except LookupError:
            raise InputError(f"--encoding {self.encoding!r} is unknown; try cp1252") from None

    @property
    def step_length(self) -> timedelta | None:
        return parse_duration(self.step) if self.step else None

    @property
    def conditions(self) -> list[tuple[str, str, bool]]:
        """Each --where as a column, a value and whether rows with that value are wanted."""
        if isinstance(self.where, Mapping):
            return [(column, str(value), True) for column, value in self.where.items()]
        matches = [re.fullmatch(r"(.*?[^<>])(!=|==?)(.*)", text) for text in self.where]
        if not all(matches):
            raise InputError("--where is written COLUMN=VALUE or COLUMN!=VALUE")
        return [(match[1], match[3], match[2] != "!=") for match in matches if match]

    @property
    def edges(self) -> dict[str, Levels | None]:
        """The columns that --level names, with their levels unless those are to be fitted."""
        if isinstance(self.level, Mapping):
            given = [(name, ",".join(map(str, edges))) for name, edges in self.level.items()]
        else:
            given = [one.rpartition("=")[::2] if "=" in one else (one, "") for one in self.level]
        return {name: Levels.parse(edges) if edges else None for name, edges in given}

    def check_for(self, kind: str) -> None:
        """Refuse an option that would do nothing, since its user expects otherwise."""
        usable = ("kind", "encoding", *OPTIONS_OF.get(kind, ()))
        for field in fields(self):
            option, given = flag(field.name), getattr(self, field.name)
            if given and kind != "table" and field.name not in usable:
                raise InputError(f"{option} has no meaning in data read as {kind}; see --kind")
            if given and field.name in ("end", "duration", "trim") and not self.step:
                raise InputError(f"{option} needs --step")
