"""Names, numbers and events as people read them, the same in every view."""

import json
import re
from collections.abc import Iterable

from cfpmine_host.protocol import Notice, Report

_ALGORITHMS = {"cfp-mine": "CFP-Mine", "lc-clostream": "LC-CloStream"}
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


def kibibytes(size: int) -> str:
    return f"{size / 1024:,.1f} KiB"


def between(low: float, high: float, form: str = ",") -> str:
    ends = format(low, form), format(high, form)
    return ends[0] if ends[0] == ends[1] else "..".join(ends)


def percent(low: float, high: float) -> str:
    """Nearly always is never rounded up to always."""
    low, high = (0.999 if 0.999 < share < 1 else share for share in (low, high))
    return between(low, high, ".1%")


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
        text = f"Approximate: each true count is in the range shown, at most {report.error:,} wide."
    if not report.complete:
        text += f" Incomplete: itemsets seen up to {counted(report.error, 'time')} may be missing."
    if lost := report.lost:
        text += f" {counted(lost, 'line')} lost on the link went uncounted."
    return text


def happening(message: Notice) -> str:
    """An event or an error from the firmware, in a line."""
    place = f"at transaction {at:,}: " if isinstance(at := message.get("at"), int) else ""
    reason = message.get("reason")
    why = f" ({_REASONS.get(reason, reason)})" if isinstance(reason, str) else ""
    return printable(place + _what_happened(message) + why)


def _what_happened(message: Notice) -> str:
    match message:
        case {"type": "error", "message": str(text)}:
            return text
        case {"event": "start" | "reset" | "restart"}:
            return "the miner started afresh"
        case {"event": "switch", "algorithm": str(algorithm)}:
            return f"switched to {algorithm_name(algorithm)}"
        case {"event": "adjust", "nodes_before": int(before), "nodes_after": int(after)}:
            return f"adjusted the tree from {before:,} to {after:,} nodes"
        case {"event": "resize", "bytes_before": int(before), "bytes_after": int(after)}:
            return f"resized its memory from {kibibytes(before)} to {kibibytes(after)}"
        case {"event": "window", "held": held}:
            return "holds the window again" if held else "let the window go"
        case {"event": "span"}:
            return "LC-CloStream began counting anew"
        case {"event": "lost", "lines": int(lines)}:
            return f"lost {counted(lines, 'line')} on the link"
        case {"event": "unread"}:
            return "dropped output that nobody was reading"
    return json.dumps(message)
