"""main.py for the Unix port, with a stand-in for a Wi-Fi board's radio and clocks.

The arguments are the ports of a name server and a time server on loopback, and then settings.
`!do STATEMENT` runs a statement here. Time passes only when `clock.now` is raised.
"""

import sys

from cfpmine.board import hardware, loop, unix
from cfpmine.network import lookup
from fake_board import Clock


class Radio:
    """It is in reach of one network, whose name is `my home` and whose password is `p=ss word`."""

    is_in_reach = True
    login = None

    def __init__(self, interface):
        pass

    def active(self, is_on):
        pass

    def connect(self, name, password):
        assert not Radio.login, "an ESP32 would refuse"
        Radio.login = name, password

    def disconnect(self):
        Radio.login = None

    def isconnected(self):
        return Radio.is_in_reach and Radio.login == (b"my home", b"p=ss word")


class network:
    STA_IF, WLAN = 0, Radio

    def ipconfig(name):
        return {"dns": "127.0.0.1"}[name]


class machine:
    def unique_id():
        return b"\xe6\x61\x04"

    class RTC:
        def datetime(self, moment):
            print(f'{{"type":"date","date":{list(moment)}}}')


class socket:
    """The real module, but for the calls that would wait or leave this computer."""

    real = lookup.socket

    def __getattr__(self, name):
        return getattr(self.real, name)

    def getaddrinfo(self, host, port, family):
        if (host, port) == ("224.0.0.251", 5353):
            print('{"type":"multicast"}')
            host, port = "127.0.0.1", lookup.DNS_PORT
        assert host == "127.0.0.1", "a board would wait for a name"
        return self.real.getaddrinfo(host, port, family)


def run_command(console, station, line, real=loop.run_command):
    if line.startswith(b"do "):
        exec(line[3:], dict(globals(), station=station))
    else:
        real(console, station, line)


loop.run_command = run_command
hardware.time = clock = Clock()
lookup.socket = socket()
lookup.DNS_PORT, lookup.NTP_PORT = int(sys.argv.pop(1)), int(sys.argv.pop(1))
sys.modules.update(network=network, machine=machine)
if __name__ == "__main__":
    unix.main()
