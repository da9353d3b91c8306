"""Find which items occur together, and the rules among them. docs/python.md is the manual.

from cfpmine_host import mine, rules
"""

TYPE_CHECKING = False
if TYPE_CHECKING:
    from cfpmine_host.api.notebook import mine, rules
    from cfpmine_host.api.results import Itemsets, MiningWarning, Rules
    from cfpmine_host.derive.rules import Rule
    from cfpmine_host.errors import CommandError, DeviceError, InputError, VerificationError
    from cfpmine_host.protocol import Alert, Itemset

__all__ = [
    "Alert",
    "CommandError",
    "DeviceError",
    "InputError",
    "Itemset",
    "Itemsets",
    "MiningWarning",
    "Rule",
    "Rules",
    "VerificationError",
    "mine",
    "rules",
]

_HOMES = ("errors", "protocol", "derive.rules", "api.results", "api.notebook")


def __getattr__(name: str) -> object:
    """Names are imported on first use, so that a command loads only what it needs."""
    if name in __all__:
        from importlib import import_module

        for home in _HOMES:
            if found := getattr(import_module(f"{__name__}.{home}"), name, None):
                return found
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")


def __dir__() -> list[str]:
    return __all__
