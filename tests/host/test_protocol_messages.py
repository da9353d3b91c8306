"""Lines become whole reports, or a plain statement that a report was damaged."""

import pytest
from cfpmine_host.device.console import LineJoiner
from cfpmine_host.protocol import BROKEN_REPORT, Itemset, assemble, decode

HEADER = (
    b'{"type":"report","algorithm":"cfp-mine","exact":true,"complete":true,'
    b'"first":3,"last":4,"min_count":1,"error":0,"novel":1}'
)
ITEMSET = b'{"type":"itemset","items":["a","b"],"count":2}'
END = b'{"type":"end","itemsets":1}'
EVENT = b'{"type":"event","event":"adjust"}'


def messages(*lines):
    return list(assemble(decode(lines)))


def test_a_report_is_gathered_from_among_noise_and_events():
    noise = [b"MPY: soft reboot", b"\xff\xfe{", b"[1]", b'{"type":7}', b"[" * 100_000]
    event, report = messages(ITEMSET, END, *noise, HEADER, EVENT, ITEMSET, END)
    assert event.kind == "adjust"
    assert (report.itemsets, report.span) == ([Itemset(("a", "b"), 2, 2)], 2)


@pytest.mark.parametrize(
    "lines",
    [
        [HEADER, END],
        [HEADER, ITEMSET],
        [HEADER, ITEMSET[:20], END],
        [HEADER, ITEMSET.replace(b"2", b'"2"'), END],
        [HEADER, ITEMSET.replace(b'"a"', b"1"), END],
        [HEADER.replace(b'"first":3,', b""), ITEMSET, END],
        [HEADER.replace(b'"novel":1', b'"lost":"x"'), ITEMSET, END],
    ],
)
def test_part_of_a_report_is_never_taken_for_a_shorter_one(lines):
    broken, whole = messages(*lines, HEADER, ITEMSET, END)
    assert broken.kind == BROKEN_REPORT
    assert len(whole.itemsets) == 1


@pytest.mark.parametrize("lossless", [False, True])
@pytest.mark.parametrize("size", [1, 7, 1000])
def test_a_report_is_the_same_however_its_bytes_are_cut(size, lossless):
    text = b"\n".join([HEADER, ITEMSET, ITEMSET, EVENT, ITEMSET, END.replace(b"1", b"3"), b""])
    joiner = LineJoiner()
    pieces = (joiner.whole_lines(text[at : at + size]) for at in range(0, len(text), size))
    _, report = assemble(decode(pieces), lossless)
    assert list(report.itemsets) == [Itemset(("a", "b"), 2, 2)] * 3


@pytest.mark.parametrize("cause", [b"stopped", b"overrun"])
def test_a_report_that_the_firmware_ends_early_is_not_taken_for_damage(cause):
    ending = b'{"type":"error","error":"%b","message":"why"}' % cause
    failure, whole = messages(HEADER, ITEMSET, ending, HEADER, ITEMSET, END)
    assert (failure.kind, len(whole.itemsets)) == (cause.decode(), 1)
