"""A broker's URL. The host tools read theirs with this too, so it imports nothing of ours.

A mistyped URL may have its password anywhere, so no message quotes any part of one.
"""

from binascii import unhexlify

_FORM = "write the broker as mqtt://USER:PASSWORD@HOST:PORT/NAME, or with mqtts for TLS"
_PORTS = {"mqtt": 1883, "mqtts": 8883}
_LONGEST_NAME = 64
_LONGEST_PERIOD = 3600


class Broker:
    """`mqtt[s]://[USER[:PASSWORD]@]HOST[:PORT][/NAME][?OPTION=VALUE&...]`, or else ValueError."""

    def __init__(self, url: str) -> None:
        scheme, _, rest = url.partition("://")
        login, _, rest = rest.rpartition("@")
        rest, _, query = rest.partition("?")
        place, _, name = rest.partition("/")
        scheme = scheme.lower()
        if scheme not in _PORTS:
            raise ValueError(_FORM)
        self.is_secure = scheme == "mqtts"
        self.user, self.password = split_login(login)
        self.host, self.port = _split_place(place, _PORTS[scheme])
        self.name = name.rstrip("/")
        if len(self.name) > _LONGEST_NAME or not is_plain(self.name):
            raise ValueError(f"a board's name is up to {_LONGEST_NAME} letters, digits, - and _")

        options = {}
        for pair in query.split("&") if query else ():
            key, _, value = pair.partition("=")
            options[key] = value
        self.ca, self.ntp = options.pop("ca", ""), options.pop("ntp", "")
        self.discovery = options.pop("discovery", "homeassistant")
        self.period = _number("period", options.pop("period", "60"), _LONGEST_PERIOD)
        if options or not is_plain(self.discovery, "/") or not is_plain(self.ntp, "."):
            raise ValueError("the URL's options are ca=FILE, discovery=PREFIX, ntp=HOST, period=N")
        if self.ca and not self.is_secure:
            raise ValueError("ca is for TLS, so begin the URL with mqtts")

    def __str__(self) -> str:
        return f"{self.host}:{self.port}"


def is_plain(text: str, others: str = "") -> bool:
    return all(c < "{" and (c.isalpha() or c.isdigit()) or c in "-_" + others for c in text)


def split_login(login: str) -> "tuple[bytes, bytes]":
    """The two parts of NAME:PASSWORD, in which %20 and its like stand for bytes."""
    name, _, password = login.encode().partition(b":")
    return _unquoted(name), _unquoted(password)


def _unquoted(text: bytes) -> bytes:
    first, *rest = text.split(b"%")
    try:
        return first + b"".join(unhexlify((part + b"%%")[:2]) + part[2:] for part in rest)
    except ValueError:
        raise ValueError("in a name or a password, write % as %25 and a space as %20") from None


def _split_place(place: str, usual_port: int) -> "tuple[str, int]":
    is_ipv6 = place.startswith("[")
    host, _, port = place[1:].partition("]") if is_ipv6 else place.partition(":")
    if not host or not is_plain(host, ":" if is_ipv6 else "."):
        raise ValueError(_FORM)
    return host, _number("the port", port.lstrip(":"), 0xFFFF) if port else usual_port


def _number(what: str, text: str, most: int) -> int:
    if not (is_plain(text) and text.isdigit() and 0 < int(text) <= most):
        raise ValueError(f"{what} in the URL must be a number from 1 to {most}")
    return int(text)
