"""Asking the network for an address or the time, as generators that yield while they wait.

MicroPython's getaddrinfo and ntptime wait for their answers, for longer than the watchdog does.
"""

import os
import socket
import struct
import time

from micropython import const

from ..board.hardware import Timer

TYPE_CHECKING = const(False)
if TYPE_CHECKING:
    from collections.abc import Generator, Iterator
    from typing import Any

DNS_PORT = 53
NTP_PORT = 123
_MDNS = ("224.0.0.251", 5353)  # It answers a plain query as a name server would.
_ANSWER_SECONDS = const(3)
_ONE_QUESTION = const(b"\x01\0\0\x01\0\0\0\0\0\0")
_IPV4 = const(b"\0\0\x01\0\x01")  # The end of a name, the type A and the class IN.
_POINTER = const(0xC0)
_NTP_REQUEST = const(0x23)


def find_address(host: str, port: int) -> "Generator[None, None, Any]":
    """Returns the address to connect to."""
    if not host.replace(".", "").isdigit():
        try:
            network = __import__("network")
        except ImportError:  # A computer, which knows its own ways to find a name.
            pass
        else:
            is_local = host.lower().endswith(".local")
            server = _MDNS if is_local else (network.ipconfig("dns"), DNS_PORT)
            host = yield from _resolve(host, _address(*server))
    return _address(host, port)


def set_clock(host: str) -> "Iterator[None]":
    """A certificate holds only between two dates, and a board starts with no idea of the date."""
    server = yield from find_address(host, NTP_PORT)
    token = os.urandom(8)
    request = bytes([_NTP_REQUEST]) + bytes(39) + token
    reply = yield from _exchange(request, server, token, 24, "time")
    if not reply[1]:
        raise OSError("the time server does not know the time")
    since_2000 = (struct.unpack_from("!I", reply, 40)[0] - 3_155_673_600) & 0xFFFFFFFF
    now = time.gmtime(since_2000 + 946_684_800 * (time.gmtime(0)[0] == 1970))
    __import__("machine").RTC().datetime(now[:3] + now[6:7] + now[3:6] + (0,))


def _address(host: str, port: int) -> "Any":
    return socket.getaddrinfo(host, port, socket.AF_INET)[0][-1]


def _resolve(host: str, server: object) -> "Generator[None, None, str]":
    token = os.urandom(2)
    name = b"".join(bytes([len(label)]) + label for label in host.encode().split(b".") if label)
    reply = yield from _exchange(token + _ONE_QUESTION + name + _IPV4, server, token, 0, "name")
    questions, answers = struct.unpack_from("!HH", reply, 4)
    place = 12
    for _ in range(questions):
        place = _after_name(reply, place) + 4
    for _ in range(answers):  # Aliases come first.
        place = _after_name(reply, place) + 10
        kind, _, _, size = struct.unpack_from("!HHiH", reply, place - 10)
        if kind == 1:
            return ".".join(map(str, reply[place : place + size]))
        place += size
    raise OSError("the name server knows no such host")


def _after_name(reply: bytes, place: int) -> int:
    while 0 < reply[place] < _POINTER:
        place += reply[place] + 1
    return place + (2 if reply[place] else 1)


def _exchange(
    request: bytes, server: "Any", token: bytes, place: int, kind: str
) -> "Generator[None, None, bytes]":
    """Returns the first reply that has `token` at `place`."""
    link = socket.socket(socket.AF_INET, socket.SOCK_DGRAM)
    try:
        link.setblocking(False)
        link.sendto(request, server)
        deadline = Timer(_ANSWER_SECONDS)
        while not deadline.due():
            yield
            try:
                reply = link.recv(512)
            except OSError:
                continue
            if reply.startswith(token, place):
                return reply
        raise OSError(f"the {kind} server does not answer")
    finally:
        link.close()
