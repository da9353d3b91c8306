"""What each fuzz target should have seen, worked out from the manual with CPython's libraries."""

import binascii
import json
import re
import struct
from contextlib import suppress
from decimal import Decimal
from urllib.parse import unquote_to_bytes, urlsplit

from cfpmine_host.protocol import assemble, decode
from cfpmine_host.verifier import check_own_window
from fuzz_targets import AFTER, LEVELS, LIMITS, summed, unpack, with_seals

CONTROL = re.compile("[\x00-\x1f\x7f-\x9f]")
READING = re.compile(r"([+-]?(?:[0-9]+\.?[0-9]*|\.[0-9]+))(?:[eE]([+-]?[0-9]+))?")
# A sensor's number runs on over a comma between digits, unless a later = makes it part of a name.
JOINED_NUMBER = (
    rb"(?![^ \t,;]*=)(?>[+-]?(?:\d+\.?\d*|\.\d+)(?:[eE][+-]?\d+)?)(?:\d|[:.+/T,-](?=\d))*"
)
PLAIN_FIELD = rb"(tt?)(?:=|: ?| = )(-?[0-9]{1,9}(?:\.[0-9]{1,20})?)( ?C| %)?"
PLAIN_LINE = rb"%s((, ?| |\t)%s){0,4}" % (PLAIN_FIELD, PLAIN_FIELD)
LEVEL_WORDS = ("below", "low", "mid", "high", "above")
PLAIN_URL = (
    rb"mqtt://([a-z]+(:([a-z]|%[0-9a-f]{2})*)?@)?[a-z0-9.]+(:[1-9][0-9]{0,3})?(/[a-z]{,64})?"
)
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
        # Even settings that are refused may have cost the miner, which a checkpoint brings back.
        said = [m for m in said if m["type"] != "ack" and m.get("event") != "restored"]
        words = line.replace(b"\x05", b"").split()
        is_command = line.lstrip(b"\x05").startswith(b"!")
        refused = any(message.get("error") == "command" for message in said)
        is_silent = re.match(rb"!\s*(stop|baseline\s+part)\b", b" ".join(words))
        assert said or not is_command or is_silent
        is_command = is_command and said
        if refused or not is_command:
            assert (after["values"], after["saved"]) == (before["values"], before["saved"])
        if refused:
            assert len(said) == 1
        if is_command and not {b"set", b"!set", b"baseline", b"!baseline"} & set(words[:2]):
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
    if header.get("kind") == "summary":
        [report] = assemble(decode(json.dumps(message).encode() for message in said))
        report.transactions[:] = map(tuple, window)
        check_own_window(report)
    elif header["window"] and header["exact"] and header["last"] - header["first"] < len(window):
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


def sections(file, wanted):
    at = 12
    while (tag := file[at : at + 4]) != b"csum":
        (size,) = struct.unpack_from("<I", file, at + 4)
        at += 8 + size
        if tag == wanted:
            yield file[at - size : at]


def number_from(stream):
    """The firmware reads five bytes at most, and keeps 30 bits."""
    number = 0
    for shift in range(0, 35, 7):
        byte = next(stream)
        number |= (byte & 127) << shift
        if byte < 128:
            break
    return number % (1 << 30)


def saved_window(file, length, tag=b"wind"):
    """The newest `length` transactions. It raises at a record that makes no sense."""
    names, window = {}, []
    for chunk in sections(file, tag):
        stream = iter(chunk)
        while stream.__length_hint__() and len(window) < length:
            value, kind = divmod(number_from(stream), 4)
            if kind == 0:
                names[len(names) + 1] = bytes([next(stream) for _ in range(value)])
            elif kind == 1:
                window.append(sorted({names[number_from(stream)].decode() for _ in range(value)}))
            else:
                window += [window[-value]] if kind == 2 else [window[-1]] * min(value, length)
    return window[:length][::-1]


def has_only_an_order(file):
    """The firmware would take any transactions among those names for the window's."""
    with suppress(LookupError, StopIteration, ValueError):
        return not saved_window(file, 1, b"rank")


def check_answers(seen):
    """Nothing can tell that a table with a right checksum lies, so only a window's are judged."""
    if seen["held"] and seen["window"]:
        assert sorted(seen["itemsets"]) == closed_itemsets(seen["window"])
    for items, count in seen["itemsets"]:
        assert count > 0 and not CONTROL.search("".join(items))


def check_it_went_on(seen, window=()):
    check_answers(seen)
    stream = [*window, *map(sorted, AFTER)]
    assert seen["window"] == stream[len(stream) - len(seen["window"]) :]


def checkpoint(text, seen):
    if "refused" in seen:
        assert seen["refused"] == seen["before"]
        return
    loaded, later, file = seen["loaded"], seen["later"], summed(text)
    check_answers(loaded)
    if has_only_an_order(file):
        with suppress(StopIteration):  # A number that its chunk cuts short may be read as any.
            assert loaded["window"] == saved_window(file, len(loaded["window"]))
    assert later["last"] == loaded["last"] + len(AFTER)
    check_it_went_on(later, loaded["window"])
    assert later["window"] == saved_window(bytes.fromhex(seen["saved"]), len(later["window"]))


def baseline(text, seen):
    """Whatever limits a baseline sets, an alert's share is true and it stands until cleared."""
    if seen is None:
        return
    check_it_went_on(seen)
    alerts = [event for event in seen["events"] if event["type"] == "alert"]
    assert not alerts or seen["events"][0]["type"] != "refused"
    standing = []
    for alert in alerts:
        if alert["state"] == "raised":
            lines = AFTER[alert["at"] - alert["recent"] : alert["at"]]
            count = sum(set(alert["items"]) <= set(line) for line in lines)
            assert alert["items"] and alert["share"] == round(count / len(lines), 4)
            standing.append(alert)
        else:
            standing.remove(next(each for each in standing if each["items"] == alert["items"]))
    assert standing == seen["standing"]


def checkpoint_file(text, seen):
    """Whatever a file holds, the board boots, mines and answers."""
    check_it_went_on(seen)
    assert [message["type"] for message in seen["said"][:4]] == [
        "baseline",
        "alerts",
        "event",
        "report",
    ]
    check_report(seen["said"][3:], seen["window"])


baseline_file = checkpoint_file


def broker(text, seen):
    if re.fullmatch(PLAIN_URL, text):
        url = urlsplit(text.decode())
        login = [unquote_to_bytes(part or "").hex() for part in (url.username, url.password)]
        found = [seen[key] for key in ("user", "password", "host", "port", "name")]
        assert found == [*login, url.hostname, url.port or 1883, url.path[1:]]
    elif isinstance(seen, str):
        assert "secret" not in seen
    else:
        assert 0 < seen["port"] < 65536 and 0 < seen["period"] <= 3600
        assert seen["is_secure"] == text.lower().startswith(b"mqtts")
        words = seen["host"] + seen["name"] + seen["discovery"] + seen["ntp"]
        assert re.fullmatch(r"[\w.:/-]+", words, re.ASCII)


def check(data, seen):
    name, _, text, _ = unpack(data)
    globals()[name](text, seen)
