"""MQTT on a computer. The URL, the topics and the payloads are defined in the firmware."""

import os
from typing import TYPE_CHECKING

from cfpmine_host.bundle import firmware_module
from cfpmine_host.errors import InputError

__all__ = ["Broker", "parse_url", "topics"]

if TYPE_CHECKING:
    from cfpmine.network import topics
    from cfpmine.network.broker import Broker
else:
    topics = firmware_module("network/topics")
    Broker = firmware_module("network/broker").Broker

_PASSWORD_VARIABLE = "CFPMINE_MQTT_PASSWORD"


def parse_url(url: str) -> Broker:
    try:
        broker = Broker(url)
    except ValueError as error:
        raise InputError(f"--mqtt: {error}") from None
    broker.password = broker.password or os.fsencode(os.environ.get(_PASSWORD_VARIABLE, ""))
    return broker
