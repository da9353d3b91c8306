"""Wire names for items such as `whole milk`, which a line cannot carry as they are spelled."""

import re
import unicodedata

# Separators and control characters, and what would make a comment, a command or an empty step.
_UNSAFE = re.compile(r"[ ,;\x00-\x1f\x7f-\x9f]+|^[#!]|^-$")


class Names:
    """A one-to-one map between spellings and wire names. A name never entered is its own."""

    def __init__(self) -> None:
        self._wire_names: dict[str, str] = {}
        self._spellings: dict[str, str] = {}

    def enter(self, spelling: str, wanted: str | None = None) -> str:
        """Give `spelling` a wire name of its own, as close to `wanted` (or itself) as can be."""
        if spelling not in self._wire_names:
            name = stem = _UNSAFE.sub("_", wanted or spelling)
            copies = 1
            while name in self._spellings:
                copies += 1
                name = f"{stem}~{copies}"
            self._wire_names[spelling] = name
            self._spellings[name] = spelling
        return self._wire_names[spelling]

    def spelling(self, wire_name: str) -> str:
        return self._spellings.get(wire_name, wire_name)

    def wire_name(self, spelling: str) -> str:
        return self._wire_names.get(spelling) or _UNSAFE.sub("_", spelling)

    @property
    def differ(self) -> bool:
        return any(name != spelling for name, spelling in self._spellings.items())

    def lookalikes(self) -> tuple[str, str] | None:
        """Two spellings that were probably meant as one, such as `Door` and `door`."""
        seen: dict[str, str] = {}
        for spelling in self._wire_names:
            first = seen.setdefault(folded(spelling).rstrip("."), spelling)
            if first != spelling:
                return first, spelling
        return None


def folded(text: str) -> str:
    """The same for two texts that differ only in letter case, spacing or the form of a letter."""
    return " ".join(unicodedata.normalize("NFKC", text).casefold().split())
