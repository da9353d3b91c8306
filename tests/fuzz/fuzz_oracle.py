"""What each fuzz target should have seen, worked out from the manual with CPython's libraries."""

import binascii
import json
import re
from decimal import Decimal

from fuzz_targets import LEVELS, LIMITS, unpack, with_seals

CONTROL = re.compile("[\x00-\x1f\x7f-\x9f]")
READING = re.compile(r"([+-]?(?:[0-9]+\.?[0-9]*|\.[0-9]+))(?:[eE]([+-]?[0-9]+))?")
# A sensor's number runs on over a comma between digits, unless a later = makes it part of a name.
JOINED_NUMBER = (
    rb"(?![^ \t,;]*=)(?>[+-]?(?:\d+\.?\d*|\.\d+)(?:[eE][+-]?\d+)?)(?:\d|[:.+/T,-](?=\d))*"
)
PLAIN_FIELD = rb"(tt?)(?:=|: ?| = )(-?[0-9]{1,9}(?:\.[0-9]{1,20})?)( ?C| %)?"
PLAIN_LINE = rb"%s((, ?| |\t)%s){0,4}" % (PLAIN_FIELD, PLAIN_FIELD)
LEVEL_WORDS = ("below", "low", "mid", "high", "above")
SEAL = 9


def leveled(name, levels):
    """The item for a name, or "" if it is a value that cannot be read."""
    if "," in name:  # Only a sensor's number runs on over one.
        return ""
    sensor, _, text = name.rpartition("=")
    if sensor not in levels:
        return name
    if not (reading := READING.fullmatch(text)):
        return f"{sensor}={text.lower()}" if text.lower() in LEVEL_WORDS else ""
    exponent = max(-(10**6), min(10**6, int(reading[2] or 0)))
    value = Decimal(f"{reading[1]}e{exponent}")
    low, high = map(Decimal, levels[sensor])
    return f"{sensor}={'low' if value <= low else 'mid' if value <= high else 'high'}"


def transaction(line, max_line, levels):
    """The line's names, or None if it is skipped. Raises ValueError if it is refused."""
    if len(line) > max_line or line.startswith(b"!"):
        raise ValueError
    word = rb"[^ \t,;]+"
    if levels:
        word = rb"(?:%s)=%s[^ \t,;]*|%s" % ("|".join(levels).encode(), JOINED_NUMBER, word)
    words = [] if line.startswith(b"#") else re.findall(word, line)
    items = [leveled(word.decode(errors="surrogateescape"), levels) for word in words]
    names = set(filter(None, items))
    if len(names) > LIMITS["max_items"]:
        raise ValueError
    if any(len(name.encode()) > LIMITS["max_name"] or CONTROL.search(name) for name in names):
        raise ValueError
    return None if not words else [] if [*filter(None, items)] == ["-"] else sorted(names)


def closed_itemsets(window):
    closed = set()
    for names in map(frozenset, window):
        closed |= {names} | {names & other for other in closed}
    return sorted([sorted(items), sum(map(items.issubset, window))] for items in closed if items)


def check_lines(lines, seen, levels=()):
    mined, refused = [], 0
    for line in lines:
        try:
            if (names := transaction(line, seen["max_line"], levels)) is not None:
                mined.append(names)
        except ValueError:
            refused += 1
    window = mined[-LIMITS["window"] :]
    assert (seen["last"], seen["refused"], seen["window"]) == (len(mined), refused, window)
    assert sorted(seen["itemsets"]) == closed_itemsets(window)


def feed(text, seen):
    check_lines(text.splitlines(), seen)


def feed_levels(text, seen):
    check_lines(text.splitlines(), seen, LEVELS)


def readings(text, seen):
    """Any line gives sound items or none, and a line in a plain style gives the right ones."""
    assert sorted(seen["itemsets"]) == closed_itemsets(seen["window"])
    for line, mined in zip(text.splitlines(), seen["lines"], strict=True):
        assert len(mined) <= 1
        for name in mined[0] if mined else ():
            assert not CONTROL.search(name) and not re.search("[ ,;]", name)
            sensor, _, value = name.partition("=")
            if not re.search(b"[\"']", line):
                assert not value[:1].isascii() or not value[:1].isdigit()
                assert sensor not in LEVELS or value in ("", *LEVEL_WORDS)
        fields = re.fullmatch(PLAIN_LINE, line) and re.findall(PLAIN_FIELD, line)
        if fields:
            names = {leveled(f"{n.decode()}={v.decode()}", LEVELS) for n, v, _ in fields}
            assert mined == [sorted(names)]


def means(text, seen):
    low, high = map(Decimal, LEVELS["t"])
    for line, names in zip(text.splitlines(), seen, strict=True):
        assert {*names} <= {f"t={word}" for word in LEVEL_WORDS} or b"=" in line or names[1:]
        words = line.split()
        if words and all(re.fullmatch(rb"[+-]?\d{1,6}(\.\d{0,5})?", word) for word in words):
            total, count = sum(Decimal(word.decode()) for word in words), len(words)
            level = "low" if total <= low * count else "mid" if total <= high * count else "high"
            assert names == [f"t={level}"]


def uart(text, seen):
    feed(text, seen)
    assert seen["lost"] == 0


def hexadecimal(digits):
    """The firmware gives every byte a digit's value, and leaves the checking to the CRC."""
    return int("".join(f"{(byte + byte // 64 * 9) % 16:x}" for byte in digits), 16)


def checked(text, seen):
    sound, lost, damaged, expected = [], 0, 0, None
    for line in filter(None, with_seals(text).splitlines()):
        crc = binascii.crc_hqx(line[:-4], 0xFFFF)
        if not SEAL <= len(line) <= seen["longest"] or hexadecimal(line[-4:]) != crc:
            damaged += 1
            continue
        number = hexadecimal(line[-8:-4])
        gap = 0 if expected is None else (number - expected) % 65536
        restarted = gap and (number == 0 or gap >= 32768)
        lost += max(damaged, 1 if restarted else gap)
        damaged, expected = 0, number + 1
        sound.append(line[:-SEAL])
    check_lines(sound, seen)
    assert seen["lost"] == lost + damaged


def no_constant(word):
    raise AssertionError(f"{word} is not JSON")


def console(text, seen):
    turns = seen["turns"]
    for line, before, after in zip(text.splitlines(), turns[:-1], turns[1:], strict=True):
        output = bytes.fromhex(after["said"]).decode().split("\n")
        assert output.pop() == "" and not any(map(CONTROL.search, output))
        said = [json.loads(each, parse_constant=no_constant) for each in output]
        assert [m["type"] for m in said].count("ack") == line.count(5)
        said = [message for message in said if message["type"] != "ack"]
        words = line.replace(b"\x05", b"").split()
        is_command = line.lstrip(b"\x05").startswith(b"!")
        refused = any(message.get("error") == "command" for message in said)
        assert said or not is_command
        if refused or not is_command:
            assert (after["values"], after["saved"]) == (before["values"], before["saved"])
        if refused:
            assert len(said) == 1
        if is_command and not {b"set", b"!set"} & set(words[:2]):
            assert after["saved"] == before["saved"]
        if refused or (is_command and said[0]["type"] in ("report", "status", "support", "sync")):
            assert after["window"] == before["window"]
        if is_command and said[0]["type"] == "report":
            check_report(said, after["window"])
    assert (seen["reopened"], seen["fault"]) == (turns[-1]["saved"], "")


def check_report(said, window):
    header = said[0]
    found = [[sorted(m["items"]), m["count"]] for m in said if m["type"] == "itemset"]
    assert said[-1] == {"type": "end", "itemsets": len(found)}
    if header["window"] and header["exact"] and header["last"] - header["first"] < len(window):
        wanted = [
            [items, count]
            for items, count in closed_itemsets(window)
            if count >= header["min_count"]
            and len(items) >= header.get("min_size", 1)
            and set(header.get("containing", ())) <= set(items)
        ]
        assert all(itemset in wanted for itemset in found)
        best = sorted((count for _, count in wanted), reverse=True)[: header.get("top")]
        assert sorted((count for _, count in found), reverse=True) == best


def settings_file(text, seen):
    assert seen["kept"] and seen["last"] == 1
    if seen["said"] != ["event"]:
        assert (seen["said"], seen["own"]) == (["event", "error"], {})
        return
    try:
        content = json.loads(text)
    except ValueError:
        return  # MicroPython's parser forgives more, such as a missing comma
    assert content["version"] == 1
    assert set(seen["own"]) == {k for k, v in content["settings"].items() if v != ""} - {"step"}
    for key, value in seen["own"].items():
        written = content["settings"][key]
        assert isinstance(written, str) or value in (written, str(written))


def check(data, seen):
    name, _, text, _ = unpack(data)
    globals()[name](text, seen)
