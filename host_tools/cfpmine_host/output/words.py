"""Names, numbers and events as people read them, the same in every view."""

import json
import math
import re
from collections.abc import Container, Iterable
from datetime import datetime
from functools import lru_cache

from cfpmine_host.protocol import Alert, Event, Failure, Itemset, Report

NAMES_CACHED = 1 << 17
"""An answer repeats a few names very often, so what is made of each one is kept."""

_ALGORITHMS = {"cfp-mine": "CFP-Mine", "lc-clostream": "LC-CloStream", "window": "window search"}
_REASONS = {
    "memory": "budget full",
    "limit": "the most nodes or names that any budget holds",
    "heap": "heap short",
    "room": "room again",
    "retry": "to try for exact answers",
    "early": "ahead of need",
    "asked": "on request",
    "counts": "a count would have overflowed",
}
CHANCE = "Chance is what the count would be if the items were unrelated."
_MILLION = 1_000_000
_FEW_TRANSACTIONS = 50
_PLAIN_NAME = re.compile(r'(?![@%]|==>$)[^ ",#]+')


def printable(text: object) -> str:
    """Escape, as JSON would, whatever a terminal might obey or hide."""
    return "".join(char if char.isprintable() else json.dumps(char)[1:-1] for char in str(text))


@lru_cache(NAMES_CACHED)
def quoted(name: str) -> str:
    return printable(json.dumps(name, ensure_ascii=False))


@lru_cache(NAMES_CACHED)
def spelled(name: str) -> str:
    """A name fit for a list: bare if it cannot be misread, otherwise a JSON string."""
    return name if name.isprintable() and _PLAIN_NAME.fullmatch(name) else quoted(name)


@lru_cache(NAMES_CACHED)
def natural_order(name: str) -> tuple[bool, int, str]:
    """Numbers by value, then other names."""
    return (False, len(name), name) if name.isdecimal() else (True, 0, name)


def listed(names: Iterable[str], separator: str = ", ") -> str:
    return separator.join(map(spelled, sorted(names, key=natural_order)))


def counted(number: int, noun: str) -> str:
    plural = "es" if noun.endswith("ch") else "s"
    return f"{number:,} {noun}{'' if number == 1 else plural}"


def kibibytes(memory: int) -> str:
    return f"{memory / 1024:,.1f} KiB"


def size(memory: int) -> str:
    """Exactly, as a setting is given."""
    return f"{memory:,} bytes" if memory % 1024 else f"{memory // 1024:,} KiB"


def between(low: float, high: float, form: str = ",") -> str:
    ends = format(low, form), format(high, form)
    return ends[0] if ends[0] == ends[1] else "..".join(ends)


def percent(low: float, high: float) -> str:
    """Nearly always is never rounded up to always, nor seldom down to never."""
    low, high = (0.999 if 0.999 < share < 1 else share for share in (low, high))
    decimals = max(1, -math.floor(math.log10(100 * low))) if low else 1
    return between(low, high, f".{decimals}%")


def against_chance(itemset: Itemset) -> str:
    """How many times its expected count a summary's itemset has, to two digits."""
    if not itemset.expected or (ratio := itemset.count / itemset.expected) > _MILLION:
        return "over a million times"
    if ratio < 10:
        return f"{ratio:.{2 if ratio < 1.2 else 1}f} times"
    return f"{float(f'{ratio:.2g}'):,.0f} times"


def clock(time: datetime, after: datetime | None = None) -> str:
    """Such as "2024-03-12 Tue 08:00". The day is left out if it is that of `after`."""
    day = "" if after and after.date() == time.date() else f"{time:%Y-%m-%d %a} "
    seconds = f":{time:%S}" if time.second else ""
    return f"{day}{time:%H:%M}{seconds} {time:%Z}".rstrip()


def algorithm_name(algorithm: str) -> str:
    return _ALGORITHMS.get(algorithm) or printable(algorithm)


def itemset_noun(report: Report) -> str:
    return "pattern" if report.summary else f"{printable(report.kind or 'closed')} itemset"


def title(report: Report, total: int, noun: str) -> str:
    what = counted(total, noun)
    if report.summary:
        what = f"Summary: {what if total else 'no patterns'}"
    return f"{what} {'from' if report.last_time else 'in'} {scope(report)}."


def scope(report: Report) -> str:
    """Which transactions a report covers, and what was asked of them."""
    if not report.span:
        return "no transactions"
    span = f"transactions {report.first:,} to {report.last:,}"
    if report.first_time and report.last_time:
        times = f"{clock(report.first_time)} to {clock(report.last_time, report.first_time)}"
        span = f"{times} ({counted(report.span, 'transaction')})"
    parts = [span]
    if report.min_count > 1 or not report.summary:
        parts.append(f"count at least {report.min_count:,}")
    if report.min_confidence:
        parts.append(f"confidence at least {100 * report.min_confidence:g}%")
    if report.min_lift:
        parts.append(f"lift at least {report.min_lift:g}")
    if report.min_size > 1:
        parts.append(f"{report.min_size} items or more")
    if report.max_size:
        parts.append(f"at most {report.max_size} items")
    if report.containing:
        parts.append(f"containing {listed(report.containing, ' and ')}")
    if report.consequent:
        parts.append(f"concluding {listed(report.consequent, ' and ')}")
    if report.sort:
        parts.append(f"by {report.sort}")
    if report.top:
        parts.append(f"top {report.top:,}")
    return ", ".join(parts)


def sound(report: Report) -> bool:
    return report.exact and not report.lost and not report.gaps


def promise(report: Report) -> str:
    """How far a report can be trusted."""
    text = "Exact."
    if not report.exact:
        text = (
            f"Approximate: each true count is in the range shown, at most {report.error:,} wide. "
            f"An itemset may be missing if a larger one comes within {report.error:,} of its "
            f"count, and may be extra if its range starts below {report.min_count:,}."
        )
    if not report.complete:
        text += f" Incomplete: itemsets seen up to {counted(report.error, 'time')} may be missing."
    if lost := report.lost:
        text += f" {counted(lost, 'line')} lost on the link went uncounted."
    if report.gaps:
        places = " and ".join(f"{at:,}" for at in report.gaps)
        text += f" The board was off after transaction {places}; what it missed went uncounted."
    return text


def too_few(report: Report) -> bool:
    """Whether a summary is empty for want of data."""
    return bool(report.summary) and not report.itemsets and report.span < _FEW_TRANSACTIONS


def if_empty(report: Report) -> str:
    """What to try after an empty answer. It names only thresholds that can go lower."""
    if report.absent:
        return f"No such item: {listed(report.absent)}."
    if not report.span:
        return ""
    thresholds = {
        "--support": report.min_count > 1,
        "--confidence": report.min_confidence,
        "--lift": report.min_lift,
        "--min-size": report.min_size > 1,
    }
    if options := " or ".join(option for option, raised in thresholds.items() if raised):
        return f"A lower {options} may find some."
    if not report.summary:
        return ""
    if too_few(report):
        return "They are too few to tell a pattern from chance; --top 20 lists the most frequent."
    return (
        "Nothing stands out from chance: the items are unrelated, or there is too little data. "
        f"Try {'a longer --window' if report.first > 1 else 'more data'}, or a longer --step for "
        "a log of events; --top 20 lists the most frequent itemsets anyway."
    )


def levels_by_reading(report: Report) -> dict[str, list[tuple[str, str]]]:
    """Each reading's levels, lowest first, with what they mean."""
    found: dict[str, list[tuple[str, str]]] = {}
    for name, meaning in report.levels.items():
        reading, _, level = name.rpartition("=")
        found.setdefault(reading, []).append((level, meaning))
    return found


def legend(report: Report, names: Container[str]) -> list[str]:
    """What the levels among `names` stand for, in a line for each reading."""
    lines = []
    for reading, levels in levels_by_reading(report).items():
        if told := [
            f"{level} is {text}" for level, text in levels if f"{reading}={level}" in names
        ]:
            lines.append(printable(f"{reading}: {'; '.join(told)}"))
    return lines


def when(notice: Alert | Event, after: datetime | None = None) -> str:
    return clock(notice.time, after) if notice.time else f"transaction {notice.at:,}"


def alert_change(alert: Alert) -> str:
    """What an alert says of its items, which come before it in the sentence."""
    several = len(alert.items) > 1
    if not alert.raised:
        return f"{'are' if several else 'is'} no longer far from usual"
    return f"{'occur together' if several else 'occurs'} {alert.change} often than usual"


def rough_percent(share: float) -> str:
    return f"{100 * share:.3g}%"


def usual(shares: tuple[float, float]) -> str:
    return " to ".join(dict.fromkeys(map(rough_percent, shares)))


def alert_figures(alert: Alert) -> str:
    if alert.share is None or alert.usual is None:
        return ""
    lately = f"the last {alert.recent:,}" if alert.recent else "the latest"
    share = rough_percent(alert.share)
    return f"in {share} of {lately} transactions, against a usual {usual(alert.usual)}"


def alert(alert: Alert) -> str:
    """An alert in a sentence, without its time."""
    sentence = f"{listed(alert.items, ' and ')} {alert_change(alert)}"
    return f"{sentence}: {alert_figures(alert)}." if alert.raised else f"{sentence}."


def alert_total(total: int, standing: int) -> str:
    if not total:
        return "No alerts were raised against the baseline."
    if total == 1:
        return f"1 alert, which {'still stands' if standing else 'has ended'}."
    verb = "stands" if standing <= 1 else "stand"
    return f"{total:,} alerts, of which {standing or 'none'} still {verb}."


def and_alerts(verified: int) -> str:
    return f" and the figures of {counted(verified, 'alert')}" if verified else ""


def warning(text: str) -> str:
    """What a board says is amiss with its settings. Without its baseline it looks healthy."""
    if text.startswith("baseline not used"):
        text += ". The board raises no alerts until `cfpmine flash` is given --baseline again."
    return printable(text)


def describe(notice: Alert | Event | Failure) -> str:
    """An alert, an event or an error from the firmware, in a line."""
    if isinstance(notice, Alert):
        return f"{'Alert' if notice.raised else 'Cleared'} at {when(notice)}: {alert(notice)}"
    if isinstance(notice, Failure):
        place = "" if notice.at is None else f"at transaction {notice.at:,}: "
        return printable(place + notice.message)
    place = f"at {when(notice)}: " if notice.time or notice.at is not None else ""
    why = f" ({_REASONS.get(notice.reason, notice.reason)})" if notice.reason else ""
    return printable(place + _event_text(notice) + why)


def _event_text(event: Event) -> str:
    match event:
        case Event(kind="start" | "reset" | "restart"):
            return "the miner started afresh"
        case Event(kind="switch", algorithm=str(algorithm)):
            return f"switched to {algorithm_name(algorithm)}"
        case Event(kind="adjust", before=int(before), after=int(after)):
            return f"adjusted the tree from {before:,} to {after:,} nodes"
        case Event(kind="resize", before=int(before), after=int(after)):
            return f"resized its memory from {kibibytes(before)} to {kibibytes(after)}"
        case Event(kind="window"):
            return "holds the window again" if event.held else "let the window go"
        case Event(kind="span"):
            return "LC-CloStream began counting anew"
        case Event(kind="lost", lines=int(lines)):
            return f"lost {counted(lines, 'line')} on the link"
        case Event(kind="saved"):
            return "saved a checkpoint"
        case Event(kind="restored"):
            return "went on from its checkpoint"
        case Event(kind="raw-readings" | "unreadable" | "mqtt" | "save-put-off"):
            return str(event.fields.get("message"))
        case Event(kind="unread"):
            return "dropped output that nobody was reading"
    return json.dumps(event.fields)
