"""Names, numbers and events as people read them, the same in every view."""

import json
import re
from collections.abc import Iterable

from cfpmine_host.protocol import Notice, Report

_ALGORITHMS = {"cfp-mine": "CFP-Mine", "lc-clostream": "LC-CloStream"}
_PLAIN_NAME = re.compile(r'(?![@%]|==>$)[^ ",#]+')


def printable(text: object) -> str:
    """Escape, as JSON would, whatever a terminal might obey or hide."""
    return "".join(char if char.isprintable() else json.dumps(char)[1:-1] for char in str(text))


def quoted(name: str) -> str:
    return printable(json.dumps(name, ensure_ascii=False))


def spelled(name: str) -> str:
    """A name fit for a list: bare if it cannot be misread, otherwise a JSON string."""
    return name if name.isprintable() and _PLAIN_NAME.fullmatch(name) else quoted(name)


def natural_order(name: str) -> tuple[bool, int, str]:
    """Numbers by value, then other names."""
    return (False, len(name), name) if name.isdecimal() else (True, 0, name)


def listed(names: Iterable[str], separator: str = ", ") -> str:
    return separator.join(map(spelled, sorted(names, key=natural_order)))


def counted(number: int, noun: str) -> str:
    plural = "es" if noun.endswith("ch") else "s"
    return f"{number:,} {noun}{'' if number == 1 else plural}"


def brief(number: int) -> str:
    """A round number, short enough for an axis."""
    for unit, letter in (1_000_000, "M"), (1000, "k"):
        if number >= 10 * unit and number % unit == 0:
            return f"{number // unit:,}{letter}"
    return f"{number:,}"


def kibibytes(size: int) -> str:
    return f"{size / 1024:,.1f} KiB"


def between(low: float, high: float, form: str = ",") -> str:
    ends = format(low, form), format(high, form)
    return ends[0] if ends[0] == ends[1] else "..".join(ends)


def algorithm_name(algorithm: str) -> str:
    return _ALGORITHMS.get(algorithm) or printable(algorithm)


def itemset_noun(report: Report) -> str:
    return f"{printable(report.header.get('kind', 'closed'))} itemset"


def scope(report: Report) -> str:
    """Which transactions a report covers, and what was asked of them."""
    if not report.span:
        return "no transactions"
    parts = [
        f"transactions {report.first:,} to {report.last:,}",
        f"count at least {report.min_count:,}",
    ]
    if confidence := report.header.get("min_confidence"):
        parts.append(f"confidence at least {100 * confidence:g}%")
    if lift := report.header.get("min_lift"):
        parts.append(f"lift at least {lift:g}")
    if report.min_size > 1:
        parts.append(f"{report.min_size} items or more")
    if report.containing:
        parts.append(f"containing {listed(report.containing, ' and ')}")
    if report.top:
        parts.append(f"top {report.top:,}")
    return ", ".join(parts)


def sound(report: Report) -> bool:
    return report.exact and not report.lost


def promise(report: Report) -> str:
    """How far a report can be trusted."""
    if report.exact:
        text = "Exact."
    else:
        text = (
            f"Approximate ({algorithm_name(report.algorithm)}): each true count is in the range "
            f"shown, at most {report.error:,} wide."
        )
    if not report.complete:
        text += f" Incomplete: itemsets seen up to {counted(report.error, 'time')} may be missing."
    if lost := report.lost:
        text += f" {counted(lost, 'line')} lost on the link went uncounted."
    return text


def happening(message: Notice) -> str:
    """An event or an error from the firmware, in a line."""
    details = {key: value for key, value in message.items() if key not in ("type", "event", "at")}
    what = message.get("event", "")
    if message["type"] == "error":
        what, details = message.get("message", message.get("error")), {}
    elif what == "switch":
        what = f"switched to {algorithm_name(details.pop('algorithm'))}"
    elif what in ("start", "restart"):
        what = "the miner started afresh"
    elif what == "adjust":
        before, after = details.pop("nodes_before"), details.pop("nodes_after")
        what = f"adjusted the tree from {before:,} to {after:,} nodes"
    figures = ", ".join(f"{key.replace('_', ' ')}: {value}" for key, value in details.items())
    place = f"at transaction {at:,}: " if isinstance(at := message.get("at"), int) else ""
    return printable(f"{place}{what} ({figures})" if figures else f"{place}{what}")
