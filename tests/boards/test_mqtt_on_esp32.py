"""The image's own umqtt and network stack. The broker is on the chip, so no radio is needed."""

import json

import pytest
from cfpmine_host.flashing.boards import load_board
from cfpmine_host.flashing.build import build_package

# The broker acknowledges what has come once the board has been quiet for a few turns.
PROGRAM = r"""
import gc, socket
gc.threshold(4096)
from cfpmine.board.loop import Loop
gc.threshold(-1)
loop = Loop()
loop.station.apply({"mqtt": "mqtt://me:pw@127.0.0.1/pump"})
loop.miner.feed("door lamp\n" * 3)
loop.station.announce({"type": "alert", "at": 3})
while "cannot" not in loop.station.service("mqtt").command([])["state"]:
    loop.poll(5)

def when_ready(call):
    while True:
        for _ in range(20):
            loop.poll(5)
        try:
            if result := call():
                return result
        except OSError:
            pass

server = socket.socket()
server.bind(("127.0.0.1", 1883))
server.listen(1)
server.setblocking(False)
link = when_ready(server.accept)[0]
link.setblocking(False)
for reply in [b"\x20\2\0\0"] + [b"\x40\2\0\1"] * 6:
    packet = when_ready(link.read)
    while len(packet) < (packet[1] + 2 if packet[1] < 128 else packet[1] - 125 + packet[2] * 128):
        packet += when_ready(link.read)
    print("packet", packet.hex())
    link.write(reply)
loop.close()
"""


def published(packet):
    body = packet[2 if packet[1] < 128 else 3 :]
    end = 2 + int.from_bytes(body[:2])
    assert packet[0] & 0xFE == 0x32 and body[end : end + 2] == b"\0\1"
    return body[2:end].decode().rpartition("/")[2], body[end + 2 :]


@pytest.mark.parametrize("chip", ["esp32", "esp32c3"])
def test_it_publishes_once_a_broker_listens(boot, chip):
    board = load_board(chip)
    defaults = {"cfpmine_board.json": json.dumps(board.settings).encode()}
    printed = boot(chip, build_package(board.architecture) | defaults).run(PROGRAM)
    lines = [line.split() for line in printed.splitlines()]
    connect, *packets = [bytes.fromhex(words[1]) for words in lines if words[0] == "packet"]
    assert connect[2:] == (
        b"\0\4MQTT\4\xee\0\x50\0\x0ccfpmine-pump"
        b"\0\x19cfpmine/pump/availability\0\7offline\0\2me\0\2pw"
    )
    payloads = dict(map(published, packets))
    assert list(payloads)[:3] == ["config", "availability", "alert"]
    assert "problem" in json.loads(payloads["config"])["cmps"]
    assert json.loads(payloads["report"])["itemsets"][0]["count"] == 3
