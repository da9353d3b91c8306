"""Notice a name that was asked for and is not in the data, and suggest the ones that are."""

from collections.abc import Iterable, Sequence

from cfpmine_host.observer import Observer
from cfpmine_host.output.words import spelled
from cfpmine_host.reading import Source

_SUGGESTIONS = 3


def absent_names(source: Source, names: Sequence[str], observer: Observer) -> tuple[str, ...]:
    """Those of `names` that no transaction holds. The observer is warned of each."""
    if not names or source.live:
        return ()
    absent = tuple(name for name in names if not _occurs(source, source.wire_name(name).encode()))
    known = source.names() if absent else set()
    for name in absent:
        near = ", ".join(map(spelled, _nearest(name, known)))
        observer.warning(f"no such item: {spelled(name)}" + (near and f"; the nearest: {near}"))
    return absent


def _occurs(source: Source, name: bytes) -> bool:
    return any(name in block and name in block.split() for block in source.blocks())


def _nearest(name: str, known: Iterable[str]) -> list[str]:
    """Letter case counts for nothing, and `temp` is nearest to `temp=low`."""
    from difflib import get_close_matches

    folded = {each.casefold(): each for each in sorted(known)}
    wanted = name.casefold()
    longer = sorted((each for each in folded if each.startswith(wanted)), key=len)
    near = dict.fromkeys([*longer, *get_close_matches(wanted, folded, _SUGGESTIONS)])
    return [folded[each] for each in near][:_SUGGESTIONS]
