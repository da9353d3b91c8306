"""How every check ends when it fails."""

import json
from collections.abc import Iterable

from cfpmine_host.errors import VerificationError
from cfpmine_host.protocol import Report


class Difference(VerificationError):
    """The first way in which a report is not what it should be."""

    def __init__(self, report: Report, what: str) -> None:
        super().__init__(
            f"wrong answer in the report on transactions {report.first} to {report.last}: {what}"
        )


def shown(names: Iterable[str]) -> str:
    """As JSON, in which no name can speak to the terminal."""
    return json.dumps(sorted(names))
