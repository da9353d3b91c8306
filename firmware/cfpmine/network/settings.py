"""A board's `mqtt` and `wifi` settings. They are checked before the miner makes way for MQTT."""

import gc
import sys
from binascii import hexlify

from micropython import const

from ..memory.loading import AMPLE_HEAP
from .broker import Broker, split_login

# An ESP32 without PSRAM has little heap beside its radio, so it keeps less for the broker.
IS_CRAMPED = sys.platform == "esp32" and gc.mem_free() < AMPLE_HEAP
_TLS_ROOM = const(40 * 1024)


def broker_of(url: str, wifi: str) -> Broker:
    """Its name is the chip's if the URL has none. Raises ValueError for what a board cannot use."""
    split_login(wifi)
    broker = Broker(url)
    if broker.is_secure and not broker.ca:
        raise ValueError("on a board, mqtts needs ?ca=FILE")
    try:
        broker.name = broker.name or hexlify(__import__("machine").unique_id()).decode()
    except (ImportError, AttributeError):
        raise ValueError("end the URL with /NAME, a name for this board") from None
    return broker


def room_for(url: str) -> int:
    """The bytes that a miner leaves free for the connection."""
    return (5 if IS_CRAMPED else 16) * 1024 + _TLS_ROOM * url.lower().startswith("mqtts")
