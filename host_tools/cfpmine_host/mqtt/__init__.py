"""MQTT on a computer. The URL, the topics and the payloads are defined in the firmware."""

import os
from collections.abc import Generator
from typing import TYPE_CHECKING

from cfpmine_host.bundle import firmware_module
from cfpmine_host.errors import InputError
from cfpmine_host.protocol import Message

__all__ = ["Broker", "Polls", "parse_url", "topics"]

if TYPE_CHECKING:
    from cfpmine.network import topics
    from cfpmine.network.broker import Broker
else:
    topics = firmware_module("network/topics")
    Broker = firmware_module("network/broker").Broker

Polls = Generator[tuple[list[Message], str], None, None]
"""Again and again: what a board has said, and why it cannot be heard, if it cannot."""

_PASSWORD_VARIABLE = "CFPMINE_MQTT_PASSWORD"


def parse_url(url: str) -> Broker:
    try:
        broker = Broker(url)
    except ValueError as error:
        raise InputError(f"--mqtt: {error}") from None
    broker.password = broker.password or os.fsencode(os.environ.get(_PASSWORD_VARIABLE, ""))
    return broker
