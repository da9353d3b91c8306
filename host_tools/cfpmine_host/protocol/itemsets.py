"""Itemsets, one at a time and as a run of the protocol's lines."""

import json
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import overload

from cfpmine_host.protocol.fields import amount, names, typed


@dataclass(frozen=True, slots=True)
class Itemset:
    """The true support lies in count..count_max; the two are equal in an exact report."""

    items: tuple[str, ...]
    count: int
    count_max: int
    expected: float | None = None  # in a summary: the count if the items were independent


class ItemsetLines(Sequence[Itemset]):
    """Whole itemset lines as they were sent. They are decoded together, and only if need be."""

    def __init__(self, text: bytes) -> None:
        self.text = text

    @cached_property
    def decoded(self) -> list[Itemset]:
        """Raises ValueError if a line is damaged."""
        try:
            return [
                Itemset(
                    names(row["items"]),
                    count := typed(row["count"], int),
                    typed(row.get("count_max", count), int),
                    amount(row["expected"]) if "expected" in row else None,
                )
                for row in json.loads(b"[%b]" % self.text[:-1].replace(b"\n", b","))
            ]
        except (TypeError, KeyError, RecursionError) as error:
            raise ValueError("a damaged itemset") from error

    @cached_property
    def _length(self) -> int:
        return self.text.count(b"\n")

    def __len__(self) -> int:
        return self._length

    def __iter__(self) -> Iterator[Itemset]:
        return iter(self.decoded)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Sequence) and self.decoded == list(other)

    @overload
    def __getitem__(self, index: int) -> Itemset: ...
    @overload
    def __getitem__(self, index: slice) -> list[Itemset]: ...
    def __getitem__(self, index: int | slice) -> Itemset | list[Itemset]:
        return self.decoded[index]
