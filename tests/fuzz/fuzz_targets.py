"""What one fuzz input does to the firmware. Runs on CPython and on the Unix port alike.

An input is a byte that picks the target, a byte that sets the size of the pieces, and text. Where
the text is a file, the second byte picks the miner instead.
Each target returns what it saw, as JSON values, for fuzz_oracle to judge.
"""

import binascii
import io
import json
import struct

from cfpmine import Miner, OutOfRoom
from cfpmine.board.mqtt import Publisher
from cfpmine.board.settings import _RANGES, Store
from cfpmine.checkpoint import MAGIC, VERSION, BadCheckpoint
from cfpmine.network.broker import Broker
from fake_board import Board, sealed
from oracle import as_text
from pump_streams import pump_lines

LIMITS = {"window": 8, "memory": 5120, "min_free": 0, "max_name": 24, "max_items": 6}
LEVELS = {"t": ("-1.5", "20"), "tt": ("0", "0"), "é": ("1e-3", "99999999")}
LARGEST_BUDGET = 1 << 20  # that an input may set, since a gigabyte takes minutes on CPython
SEAL_ME = 1  # a line that starts with this byte and another is sent as a sound checked line

MINERS = [
    dict(LIMITS, window=window, memory=memory, algorithm=algorithm)
    for algorithm in ("auto", "window", "lc-clostream", "cfp-mine")
    for window, memory in ((8, 12288), (1, 3100), (40, 3200), (40, 12288))
]
BEFORE = [["before"], ["before", "too"]]
AFTER = pump_lines(1, 8) + [line + ["leak"] for line in pump_lines(2, 12, "reversed")]
AFTER_TEXT = as_text(AFTER)


def pieces(text, size):
    return [text[at : at + size] for at in range(0, len(text), size)]


def with_seals(text):
    """No fuzzer would guess a CRC, so it may ask for one, with the next byte as its number."""
    return b"".join(
        sealed(line[2:], line[1] * 257 // 2)
        if len(line) > 1 and line[0] == SEAL_ME
        else line + b"\n"
        for line in text.split(b"\n")
    )


def state_of(miner):
    return {
        "max_line": miner.max_line,
        "last": miner.last,
        "refused": miner.status()["refused"],
        "window": [sorted(names) for names in miner.transactions()],
        "itemsets": [[sorted(found.items), found.count] for found in miner.report(exact=True)],
    }


def feed(text, size, levels=None):
    miner = Miner(levels=levels, **LIMITS)
    for piece in pieces(text + b"\n", size):
        miner.feed(piece)
    return state_of(miner)


def feed_levels(text, size):
    return feed(text, size, LEVELS)


def readings(text, size):
    """What each line gives."""
    miner = Miner(levels=LEVELS, input="readings", columns="t,door", **dict(LIMITS, max_items=12))
    lines = []
    for line in text.splitlines():
        last = miner.last
        for piece in pieces(line + b"\n", size):
            miner.feed(piece)
        lines.append([sorted(names) for names in miner.transactions()][-1:] * (miner.last - last))
    return dict(state_of(miner), lines=lines)


def means(text, size):
    """Each line is a step, and each of its words a reading."""
    miner = Miner(levels=LEVELS, stepped=True, **LIMITS)
    steps = []
    for line in text.splitlines():
        for word in line.split():
            miner.feed(b"t=" + word.replace(b",", b"").replace(b";", b"") + b"\n")
        miner.end_step()
        steps.append(list(list(miner.transactions())[-1]))
    return steps


def on_board(action):
    def target(text, size):
        board = Board()
        board.setUp()
        # Only in its turn does that service look up a host or connect, and no input may cause that.
        turn, Publisher.turn = Publisher.turn, lambda _: None
        budgets, _RANGES["memory"] = _RANGES["memory"], (0, LARGEST_BUDGET)
        try:
            return action(board, text, size)
        finally:
            Publisher.turn, _RANGES["memory"] = turn, budgets
            board.tearDown()

    return target


def receive(board, text, size, checked):
    board.boot(uart=1, checked=checked, **LIMITS)
    for piece in pieces(text, size):
        board.receive(piece)
    station = board.loop.station
    return dict(state_of(station.miner), lost=station.count_lost(), longest=station.link.longest)


@on_board
def uart(board, text, size):
    return receive(board, text + b"\n", size, 0)


@on_board
def checked(board, text, size):
    return receive(board, with_seals(text), size, 1)


def snapshot(board):
    station = board.loop.station
    return {
        "values": dict(station.values),
        "saved": dict(station.store.saved),
        "window": [sorted(names) for names in station.miner.transactions()],
    }


@on_board
def console(board, text, size):
    board.make_folder()
    board.boot()
    turns = [snapshot(board)]
    for line in text.splitlines():
        board.terminal.typed = line + b"\n"
        board.run_until_idle()
        turns.append(dict(snapshot(board), said=board.terminal.shown.hex()))
        board.terminal.shown = b""
    store = Store(board.folder)
    return {"turns": turns, "reopened": store.saved, "fault": store.fault}


@on_board
def settings_file(board, text, size):
    board.make_folder()
    with open(board.folder + "/cfpmine.json", "wb") as file:
        file.write(text)
    said = board.boot()
    board.type(b"!try step=0\n-\n")
    with open(board.folder + "/cfpmine.json", "rb") as file:
        kept = file.read() == text
    station = board.loop.station
    return {
        "said": [message["type"] for message in said],
        "kept": kept,
        "last": station.miner.last,
        "own": {key: value for key, value in station.own.items() if key != "step"},
    }


def summed(text):
    """A checkpoint with a right checksum, so that damage gets past it and reaches the kernels.

    Text that is not a file already is chunks with no lengths, and with a | between them.
    """
    if not text.startswith(MAGIC):
        chunks = [chunk for chunk in text.split(b"|") if len(chunk) >= 4]
        chunks = [chunk[:4] + struct.pack("<I", len(chunk) - 4) + chunk[4:] for chunk in chunks]
        text = MAGIC + VERSION + b"".join(chunks)
    return text + b"csum" + struct.pack("<II", 4, binascii.crc32(text))


def answers_of(miner):
    report = miner.report(approximate=miner.status()["held"] == 0)
    return {
        "last": miner.last,
        "window": list(miner.transactions()),
        "held": report.window,
        "itemsets": [[list(found.items), found.count] for found in report],
        "standing": miner.alerts(),
    }


def go_on(miner):
    try:
        miner.feed(AFTER_TEXT)
    except OutOfRoom:
        pass
    return answers_of(miner)


def checkpoint(text, size):
    miner = Miner(**MINERS[size % len(MINERS)])
    miner.feed(as_text(BEFORE))
    before = answers_of(miner)
    try:
        miner.load(io.BytesIO(summed(text)))
    except BadCheckpoint:
        return {"before": before, "refused": answers_of(miner)}
    seen = {"loaded": answers_of(miner), "later": go_on(miner)}
    file = io.BytesIO()
    miner.save(file)
    return dict(seen, saved=file.getvalue().hex())


def baseline(text, size):
    try:
        stored = json.loads(text)
    except ValueError:
        return None
    events = []
    miner = Miner(on_event=events.append, **MINERS[size % 4 * 4])
    try:
        miner.use_baseline(stored)
    except ValueError:
        events.append({"type": "refused"})
    return dict(go_on(miner), events=events)


def boot_with(board, name, content, **settings):
    board.make_folder()
    with open(board.folder + "/" + name, "wb") as file:
        file.write(content)
    board.boot(window=8, memory=16384, **settings)
    board.type(AFTER_TEXT)
    said = board.type(b"!baseline show\n!baseline alerts\n!save\n!report\n")
    return dict(answers_of(board.loop.miner), said=said)


@on_board
def checkpoint_file(board, text, size):
    return boot_with(board, "cfpmine.checkpoint", summed(text), baseline=size % 2)


@on_board
def baseline_file(board, text, size):
    return boot_with(board, "cfpmine_baseline.json", text, baseline=1)


def broker(text, size):
    try:
        url = Broker("".join(map(chr, text)))
    except ValueError as error:
        return str(error)
    return dict(url.__dict__, user=url.user.hex(), password=url.password.hex())


TARGETS = (
    ("feed", feed),
    ("feed_levels", feed_levels),
    ("uart", uart),
    ("checked", checked),
    ("console", console),
    ("settings_file", settings_file),
    ("readings", readings),
    ("means", means),
    ("checkpoint", checkpoint),
    ("checkpoint_file", checkpoint_file),
    ("baseline", baseline),
    ("baseline_file", baseline_file),
    ("broker", broker),
)


def unpack(data):
    """The target's name and function, the text, and the size of its pieces."""
    pick, size = (data + b"\0\0")[:2]
    return TARGETS[pick % len(TARGETS)] + (data[2:], size + 1)


def observe(data):
    _, target, text, size = unpack(data)
    return target(text, size)
