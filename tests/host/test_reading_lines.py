"""Wire lines, FIMI, SPMF and baskets, and telling them from tables."""

import json

import pytest
from cfpmine import Miner
from cfpmine_host import reading
from cfpmine_host.errors import InputError
from hypothesis import given, settings
from hypothesis import strategies as st
from reading_help import options, read, rows

PIECES = [*"ab1 \t,;\n\n\r#!-é\u00a0\u2028\x85\x0c\x00\x7f@", "\r\n"]


def as_the_firmware_reads(data):

    miner = Miner(window=16, memory=8192)
    miner.feed(data + b"\n")
    return [set(names) for names in miner.transactions()], miner.status()["refused"]


@settings(max_examples=200, derandomize=True, deadline=None, database=None)
@given(st.lists(st.sampled_from([*map(str.encode, PIECES), b"\xff"]), max_size=14).map(b"".join))
def test_a_plain_file_is_read_as_the_firmware_reads_it(tmp_path_factory, data):
    path = tmp_path_factory.getbasetemp() / "any.txt"
    expected, refused = as_the_firmware_reads(data.rstrip(b"\0"))  # padding is no line
    if refused:
        with pytest.raises(InputError, match=r"line \d+: |--encoding"):
            read(path, data)
    else:
        found = read(path, data)
        assert found.rows == expected
        assert as_the_firmware_reads(found.wire) == (expected, 0)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("- -\n-\na -\n", [{"-"}, set(), {"a", "-"}]),
        (" #a b\n#c\n,!d\n", [{"#a", "b"}, {"!d"}]),
        ("\ufeffa,b\r\n\r\n1;01\r", [{"a", "b"}, {"1", "01"}]),
        ("door,lamp\n1,2\n3,4\n", [{"door", "lamp"}, {"1", "2"}, {"3", "4"}]),
        ("a,b\nc,d\nc,d\nc,d\n", [{"a", "b"}, *[{"c", "d"}] * 3]),
        ('@home "x\n%y\n', [{"@home", '"x'}, {"%y"}]),
        ("door lamp\ndoor off\nlamp off\n", [{"door", "lamp"}, {"door", "off"}, {"lamp", "off"}]),
        ("", []),
    ],
)
def test_plain_lines_are_never_taken_for_anything_else(tmp_path, text, expected):
    assert read(tmp_path / "lines.txt", text).rows == expected


@pytest.mark.parametrize(
    ("bad", "cause"),
    [
        (b"a \xff", "not UTF-8"),
        (b"a\x03", "control character 0x03"),
        (b"!reset", "starts with '!'"),
        (b"x" * 1001, "longer than 1,000 bytes"),
        (b" ".join(b"%d" % n for n in range(1001)), "1,001 items"),
        (b"x" * 3_000_000, "longer than"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_bad_line_is_named_with_its_cause(tmp_path, bad, cause):
    with pytest.raises(InputError, match=f"line 30002: .*{cause}"):
        read(tmp_path / "bad.txt", b"# note\r\n" + b"a b\r\n" * 30_000 + bad + b"\nc\n")


def test_a_bad_line_on_standard_input_is_exit_status_2(cfpmine):
    done = cfpmine("mine", "-", stdin="a b\n!status\n")
    assert (done.returncode, done.stdout) == (2, "")
    assert "standard input: line 2" in done.stderr


def test_limits_are_raised_to_suit_the_file(tmp_path):
    wide = " ".join(map(str, range(150)))
    found = read(tmp_path / "big.txt", f"{wide}\n{'é' * 40}\n")
    assert found.limits == {"max_name": 80, "max_items": 150}
    assert read(tmp_path / "big.txt", "a " * 500).limits == {}


def test_a_capture_is_not_mined(tmp_path):
    with pytest.raises(InputError, match="cfpmine show"):
        read(tmp_path / "run.txt", '{"type":"event","event":"start"}\n')


def test_readings_in_lines_are_cut_only_when_asked(tmp_path):
    path = tmp_path / "capture.txt"
    text = "t=-1.5 n=1 door\nt=2 n=0\nt=7.25 t=oops n=1\n"
    assert read(path, text).rows == rows("t=-1.5 n=1 door / t=2 n=0 / t=7.25 t=oops n=1")
    assert "--level t" in read(path).notes
    assert read(path, typed="--level t").rows == rows("t=low n=1 door / t=mid n=0 / t=high n=1")
    assert reading.sensor_settings(path, options()) == {"level.t": "-1.5,2"}


def test_spmf_names_are_used_and_are_no_transactions(tmp_path):
    text = "@CONVERTED_FROM_TEXT\n@ITEM=1=green apple\n@ITEM=2=3\n% note\n1 2\n\n2 4 \n"
    assert read(tmp_path / "x.txt", text).rows == [{"green apple", "3"}, {"3", "4"}]


def test_spmf_sequences_are_refused(tmp_path):
    with pytest.raises(InputError, match="line 2: '-1'"):
        read(tmp_path / "x.txt", "@ITEM=1=a\n1 -1 -2\n")


@pytest.mark.parametrize("name", ["pasquier.txt", "pasquier_named.txt"])
def test_pasquiers_example_gives_spmfs_answer(cfpmine, data, name):
    fruit = dict(zip("12345", ["apple", "orange", "tomato", "milk", "bread"], strict=True))
    expected = {}
    for line in (data / "answers/pasquier.closed.min2.txt").read_text().splitlines():
        numbers, count = line.split("#SUP:")
        items = frozenset(fruit[n] if "named" in name else n for n in numbers.split())
        expected[items] = int(count)
    done = cfpmine("mine", data / "answers" / name, "--support", 2, "--format", "jsonl")
    assert itemsets(done) == expected


def itemsets(done):
    assert done.returncode == 0, done.stderr
    lines = map(json.loads, done.stdout.splitlines())
    return {frozenset(x["items"]): x["count"] for x in lines if x["type"] == "itemset"}


BASKETS = [{"whole milk", "eggs", "tea"}, {"whole milk"}, {"tea", "eggs"}]


@pytest.mark.parametrize(
    "text",
    [
        "whole milk,eggs,tea\nwhole milk,,\ntea,eggs,\n",
        "whole milk;eggs;tea\r\nwhole milk\r\n;;\r\ntea; eggs \r\n",
        '\ufeff"whole milk"\teggs\ttea\nwhole\u00a0milk\tnan\tNaN\ntea\teggs\ttea\n',
        "Item 1,Item 2,Item 3\nwhole milk,eggs,tea\nwhole milk,,\ntea,eggs,\n",
        "# shop 2, March\nwhole milk,eggs,tea\nwhole milk\ntea,eggs\n",
        "0,1,2\nwhole milk,eggs,tea\nwhole milk,,\ntea,eggs,\n",
    ],
)
def test_baskets_keep_their_spaces_and_have_no_empty_item(tmp_path, text):
    assert read(tmp_path / "shop.csv", text).rows == BASKETS


def test_names_that_the_wire_cannot_carry_come_back_apart(cfpmine, tmp_path):
    names = ["whole milk", "whole_milk", "whole;milk", "#1", "!x", "a\nb"]
    path = tmp_path / "shop.csv"
    path.write_text(",".join(f'"{name}"' for name in names) + "\nwhole milk,,\n")
    done = cfpmine("mine", path, "--support", 1, "--format", "jsonl", "--verify")
    assert itemsets(done) == {frozenset(names): 1, frozenset(["whole milk"]): 2}


@pytest.mark.parametrize(
    ("text", "advice"),
    [
        ("milk,bread\neggs,tea\n", "--kind table or --kind baskets"),
        ("door lamp\nlamp\n", "--kind lines or --kind baskets"),
        ("Shop report\n\nmilk,tea\nmilk\ntea,jam,milk\n", "--skip 1"),
        ("21.5,1\n22.5,0\n", "no header row"),
    ],
)
def test_an_ambiguous_file_gets_a_message_naming_the_option(tmp_path, text, advice):
    with pytest.raises(InputError, match=advice):
        read(tmp_path / "x.csv", text)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("milk,7up,tea\nmilk,42\ntea,42\n3,milk\n", "milk 7up tea / milk 42 / tea 42 / 3 milk"),
        ("a,b,c\nd,e,\nf,,\n", "a b c / d e / f"),
        ("1,2,3\n2,3,5\n", "1 2 3 / 2 3 5"),
    ],
)
def test_a_full_first_basket_is_no_header(tmp_path, text, expected):
    assert read(tmp_path / "shop.csv", text).rows == rows(expected)


def test_kind_settles_it(tmp_path):
    path = tmp_path / "x.csv"
    assert read(path, "a,b\nc,d\n", "--kind baskets").rows == rows("a b / c d")
    assert read(path, typed="--kind table").rows == rows("a=c b=d")
    with pytest.raises(InputError, match="--step has no meaning"):
        read(path, typed="--kind lines --step 5m")
