"""Where fuzzing starts, and the inputs that once found a fault."""

from pathlib import Path

from fuzz_targets import TARGETS
from sketch_lines import SAME, VARIED

TESTS = Path(__file__).parents[1]

LINES = [
    b"a b\nb,c;a\r\n-\r# note\n\n- -\n!report\na a\tb",
    "küche 温度 🙂\n".encode() + b"\xc0\xaf\n\xed\xa0\x80\n\xf4\x90\x80\x80\n\xc2\x9b\n\x7f\n\x00",
    b"a b c d e f\na b c d e f g\n" + b"n" * 24 + b"\n" + b"n" * 25,
    b"a" + b" " * 410 + b"b\nc" + b" " * 411 + b"d\ne" + b" " * 600 + b"f\n#" + b"x" * 500,
    b"".join(b"%d %d x\n" % (number % 3, number) for number in range(30)),
]
READINGS = [
    b"t=-1.5\nt=-1.4999999999\nt=20.000000000001\nt=2e1\nt=+.5 tt=-0\ntt=1e-99999999\nt=5.",
    "é=0.001 t=low\né=99999999.5\nt=\nt=1e\nt=.\nt=1.2.3\nt=--1\nttt=1\nt=1E+1".encode(),
    b"t=21,5 t=nan\nt=ovf a\nt=25,1= a\nt=5,1= a\nt=1=2,3\nt=1e,5\nt=1-2,3",
]
PRINTS = [
    "\n".join(SAME).replace("temp", "t").encode(),
    "\n".join(line for line, *_ in VARIED).replace("temp", "t").encode(),
    b"t: -1.5 C tt: 0.001 %, t: 20\nt=1,tt=-1\n"
    + b"=1 ".join(b"%c" % c * 20 for c in b"abcdefghi"),
    b'"t\nt:"\\\nt:[\n"":1\n:\nt:1e\n' + b"n" * 300 + b"=1",
]
MEANS = [b"10.5 20.5 30.5\n\n-1.4 -1.6\n19.99999 20.00001\n999999 -999959.00001 20\n1e99 nan low"]
SEALED = [
    b"\x01\x00a b\n\x01\x02a\nnoise\n\x01\xffb\n\x01\x00-\n\x01\x01",
    b"door hall *002A17D3\r\ndoor hall *002A17D2\n*",
]
BASELINE = (
    b'{"version":1,"transactions":40,"recent":4,"items":["pump","flow=low","mains"],"checks":'
    b'[[1,2,0,0,0,1],[0,-3,0,0,0,2],[2,-1,0,1,2,2]],"others":[0,2],"groups":{"flow":"pump"},'
    b'"levels":{}}'
)
BASELINES = [BASELINE, BASELINE.replace(b"0,-3", b"0,0"), BASELINE.replace(b"pump", b"mains")]
WINDOW = b"wind\x04a\x05\x01\x0b\x04b\x09\x02\x01\x0a|wind\x10pump\x01\x0d\x01\x02\x03\x0e"
WITH_ALERTS = (
    b'head{"last":9,"names":3,"held":9}|%b|alrt{"version":1,"standing":[{"alert":{"type":"alert",'
    b'"change":"more","items":["a"]},"checks":[{"number":-1,"level":64,"evidence":0,"threshold":4},'
    b'{"number":0,"level":9,"evidence":2,"threshold":1}]}]}|base%b' % (WINDOW, BASELINE)
)
CHECKPOINTS = [
    b'head{"last":70,"names":3,"held":9,"levels":{},"gaps":[3],"lost":1}|rank\x04b\x04a|' + WINDOW,
    b'head{"last":70,"names":3,"held":9,"span":60,"error":4}|' + WINDOW + b"|ceil\x40\0\0\0"
    b"|tabl\x04a\x05\x1e\x20\x01\x04b\x09\x10\x14\x01\x02|ceil\x09\0\0\0|tabl\x10pump\x05\x05\x06\x03",
    WITH_ALERTS,
    WITH_ALERTS.replace(b"alrt{", b"alrt"),
    WITH_ALERTS.replace(b'"change"', b'"chance"'),
    WITH_ALERTS.replace(b'"evidence":2', b'"evidence":null'),
    WITH_ALERTS.replace(BASELINE, b"null"),
    b'head{"last":0,"names":0,"levels":"a"}',
    b'head{"last":0,"names":0,"levels":{"t":"10,1e"}}',
    *(path.read_bytes()[:-12] for path in sorted(TESTS.glob("host/checkpoints/*"))),
]
BROKERS = [
    b"mqtt://me:secret%20@localhost:1884/pump",
    b"MQTTS://secret@[::1]:8883/pump-1/?ca=ca.der&period=5&ntp=localhost&discovery=a/b",
]
COMMANDS = [
    b"a b\n!try level.\x06t=0,2\n!report window\n",
    b"a b\na\n!report 50% exact window top=2 min_size=1 containing=a\n!support a\n!status",
    b"!set window=3 memory=6k every=2 support=1\na\nb\n!try epsilon=0.1\n!reload\n!set window=",
    b"!try algorithm=lc-clostream level.t=1,2 max_name=9 max_items=2\nt=1\n!adjust\n!report 1",
    b"!set uart=1 baud=9600 rxbuf=1k rts=7 checked=1 watchdog=1 step=0.5 period=2 min_free=9",
    b'!try input=readings columns=a,b level.b=text\n1,2\n{"a":1}\n":2}\n{"type":"ack"}\n!status',
    b"!try summary=2 every=9\n"
    + b"a b c\n-\nd\n" * 9
    + b"!report summary=3 containing=a min_size=2",
    b"!set recent=4 memory=16k\n"
    + b"a\n" * 40
    + b"!baseline\n"
    + b"b\n" * 5
    + b"!baseline alerts\n!save\n!set window=3\n!baseline show\n!baseline off\n!set baseline=1",
    b"!try memory=16k\n!baseline part " + BASELINE + b"\n!baseline try\n" + b"b\n" * 5 + b"!reset",
    b"a b\n!save\n!try save=0\n!reset\n!reload\n!set save=5m algorithm=window\n!report window",
    b"!try mqtt=mqtt://me:secret@localhost/pump wifi=home:secret\n!mqtt\n!set mqtt=\n!status",
    b"!try top=1073741823 every=1\na\n!try summary=1073741823\na",
    b"!try save=0\na\n!try mqtt=localhost\n!try mqtt=mqtts://localhost/pump",
    b"!help\n!sy\x05nc 1\n!reset\n!set\n!",
]
SETTINGS = [
    (TESTS / "firmware/settings_v1/cfpmine.json").read_bytes(),
    b'{"version": 1, "settings": {"window": "5", "top": "", "support": 0.5}}',
    b'{"version": 1, "settings": {"support": 0.65536}}',
]

_TEXTS = {
    "feed": LINES,
    "feed_levels": READINGS,
    "uart": LINES,
    "checked": SEALED,
    "console": COMMANDS,
    "settings_file": SETTINGS,
    "readings": PRINTS,
    "means": MEANS,
    "checkpoint": CHECKPOINTS,
    "checkpoint_file": CHECKPOINTS,
    "baseline": BASELINES,
    "baseline_file": BASELINES,
    "broker": BROKERS,
}
SEEDS = [
    bytes([pick, size]) + text
    for pick, (name, _) in enumerate(TARGETS)
    for text in _TEXTS[name]
    for size in (6, 255)
]
