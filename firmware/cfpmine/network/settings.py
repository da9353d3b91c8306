"""A board's `mqtt` and `wifi` settings. They are checked before the miner makes way for MQTT."""

from binascii import hexlify

from .broker import Broker, split_login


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
