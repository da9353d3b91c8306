"""The firmware on the Unix port, publishing by itself to a real Mosquitto."""

import json
import socket
import struct
from pathlib import Path

import pytest
import trustme
from mosquitto import PASSWORD, UMQTT, boot, broker, wait_until, witness  # noqa: F401

# ruff: noqa: F811
HERE = Path(__file__).parent
WIFI = "wifi=my%20home:p=ss%20word"


@pytest.fixture
def server():
    """A name server and time server in one, which answers only when a test does."""
    with socket.socket(socket.AF_INET, socket.SOCK_DGRAM) as server:
        server.bind(("127.0.0.1", 0))
        server.settimeout(60)
        yield server


@pytest.fixture
def boot_with_wifi(boot, server):
    def boot_with_wifi(*settings):
        port = str(server.getsockname()[1])
        path = f"{UMQTT}:{HERE.parent / 'firmware'}"
        board = boot(port, port, *settings, program=HERE / "wifi_board.py", path=path)
        board.wait_for(event="start")
        skip(board, 1)
        return board

    return boot_with_wifi


def skip(board, seconds):
    board.type(f"!do clock.sleep_ms({seconds * 1000})")


def skip_until(board, **fields):
    """Let time pass until the board says something new with these fields."""
    before = len(board.said(**fields))
    wait_until(
        lambda: skip(board, 1) or len(board.said(**fields)) > before, lambda: board.lines[-9:]
    )
    return board.said(**fields)[before]


def mines_on(board):
    before = board.type("!status")["last"]
    return board.type("door lamp\n" * 50 + "!status")["last"] == before + 50


def announce(board, first, last):
    alert = '{"type": "alert", "state": "raised", "change": "more", "items": ["é"], "at": at}'
    board.type(f"!do for at in range({first}, {last + 1}): station.announce({alert})")


def answer_name(server, name):
    """As a real server answers for an alias: with the alias first, and names as pointers."""
    query, asker = server.recvfrom(512)
    assert query[2:] == b"\1\0\0\1" + bytes(6) + name + b"\0\0\1\0\1"
    alias = b"\xc0\x0c" + struct.pack("!HHIH", 5, 1, 60, 6) + b"\3hub\xc0\x0c"
    address = b"\3hub\xc0\x0c" + struct.pack("!HHIH4B", 1, 1, 60, 4, 127, 0, 0, 1)
    header = struct.pack("!5H", 0x8180, 1, 2, 0, 0)
    server.sendto(bytes(each ^ 1 for each in query[:2]) + header, asker)  # another's answer
    server.sendto(query[:2] + header + query[12:] + alias + address, asker)


def test_a_board_announces_itself_and_its_patterns_and_leaves_a_will(boot, broker, witness):
    board = boot("support=2")
    board.type("door 温度\n" * 3 + 'door a"b\\\n' * 2 + f"!try mqtt={broker.url}/hall")
    report = witness.wait_for("cfpmine/hall/report")
    found = [(sorted(each["items"]), each["count"]) for each in report["itemsets"]]
    assert found == [(["door"], 5), (["door", "温度"], 3), (['a"b\\', "door"], 2)]
    assert (report["exact"], report["first"], report["last"]) == (True, 1, 5)
    assert witness.wait_for("cfpmine/hall/status")["last"] == 5
    assert witness.wait_for("cfpmine/hall/problem")["standing"] == []
    assert witness.heard[0][0] == "homeassistant/device/cfpmine_hall/config"
    assert not board.said(type="report") and board.type("!mqtt")["state"] == "connected"
    board.kill()
    witness.wait_for("cfpmine/hall/availability", "offline".__eq__)
    assert witness.all("cfpmine/hall/availability") == ["online", "offline"]


def test_each_period_brings_a_status_and_a_report_only_if_there_is_news(
    boot_with_wifi, broker, witness
):
    board = boot_with_wifi(f"mqtt={broker.url}?period=5&discovery=")
    witness.wait_for("cfpmine/e66104/report")
    skip(board, 5)
    wait_until(lambda: len(witness.all("cfpmine/e66104/status")) == 2)
    board.type("door")
    skip(board, 5)
    witness.wait_for("cfpmine/e66104/report", lambda report: report["last"])
    assert [status["last"] for status in witness.all("cfpmine/e66104/status")] == [0, 0, 1]
    assert len(witness.all("cfpmine/e66104/report")) == 2
    assert all(topic.startswith("cfpmine/") for topic, _ in witness.heard)


def test_a_report_that_is_too_long_becomes_a_shorter_one(boot, broker, witness):
    board = boot("support=1", "top=200", "window=3000", "memory=200k")
    lines = "".join(f"{'x' * 50}{number}\n" * number for number in range(1, 71))
    board.type(f"{lines}!try mqtt={broker.url}/wide")
    report = witness.wait_for("cfpmine/wide/report")
    assert 40 < report["top"] < 70
    assert [each["count"] for each in report["itemsets"]] == [*range(70, 70 - report["top"], -1)]


def test_the_report_is_a_summary_if_that_is_set(boot, broker, witness):
    board = boot("summary=3", "top=0")
    board.type("door lamp\ntap sink\n-\n" * 60 + f"!try mqtt={broker.url}/hall")
    report = witness.wait_for("cfpmine/hall/report")
    found = sorted(sorted(each["items"]) for each in report["itemsets"])
    assert report["kind"] == "summary" and found == [["door", "lamp"], ["sink", "tap"]]
    assert board.type("!set")["top"] == 0


def test_a_report_for_which_the_heap_has_no_room_holds_up_no_alert(boot_with_wifi, broker, witness):
    board = boot_with_wifi(f"mqtt={broker.url}/pump")
    witness.wait_for("cfpmine/pump/report")
    relay = "sys.modules['cfpmine.board.relay']"
    board.type(f"door\n!do {relay}.report_entry = lambda _: bytes(1 << 29)")
    skip(board, 60)
    board.wait_for(error="memory")
    announce(board, 1, 1)
    witness.wait_for("cfpmine/pump/alert")
    assert not board.said(error="mqtt")


def test_mining_goes_on_while_each_step_of_connecting_stalls(
    boot_with_wifi, broker, witness, server
):
    login = f"board:{PASSWORD}@localhost:{broker.secure_port}"
    url = f"mqtts://{login}/pump?ca={broker.ca}&ntp=127.0.0.1"
    board = boot_with_wifi()
    board.type(f"!do Radio.is_in_reach = False\n!try {WIFI} mqtt={url}")
    announce(board, 1, 1)
    assert "Wi-Fi" in skip_until(board, error="mqtt")["message"] and mines_on(board)

    board.type("!do Radio.is_in_reach = True")
    assert "time server does not answer" in skip_until(board, error="mqtt")["message"]
    server.recv(512)
    skip(board, 30)
    request, asker = server.recvfrom(512)
    assert mines_on(board)
    after_2036 = struct.pack("!II", 123_010_304, 0)  # 2040-01-01, when NTP's seconds have wrapped
    server.sendto(b"\x24\x02" + bytes(22) + request[40:] + bytes(8) + after_2036, asker)
    assert board.wait_for(type="date")["date"] == [2040, 1, 1, 6, 0, 0, 0, 0]

    assert mines_on(board)
    broker.freeze()  # So the handshake stalls.
    answer_name(server, b"\x09localhost")
    assert mines_on(board) and not board.said(event="mqtt")
    broker.thaw()
    assert witness.wait_for("cfpmine/pump/alert")["at"] == 1
    assert PASSWORD not in "".join(board.lines) and "p=ss" not in "".join(board.lines)


def test_a_local_name_is_asked_by_multicast_and_a_bad_answer_does_no_harm(
    boot_with_wifi, broker, witness, server
):
    board = boot_with_wifi(f"mqtt=mqtt://hub.local:{broker.port}/pump")
    for count, answer in enumerate([struct.pack("!5H", 0x8183, 0, 0, 0, 0), b"\x81"], 1):
        query, asker = server.recvfrom(512)
        server.sendto(query[:2] + answer, asker)
        wait_until(lambda count=count: len(board.said(error="mqtt")) == count)
        skip(board, 30)
    answer_name(server, b"\3hub\5local")
    witness.wait_for("cfpmine/pump/status")
    assert board.said(type="multicast") and "no such host" in board.said(error="mqtt")[0]["message"]


def test_an_unacknowledged_alert_is_sent_again_and_only_the_oldest_are_ever_dropped(
    boot_with_wifi, broker, witness
):
    board = boot_with_wifi(f"mqtt={broker.url}/pump")
    witness.wait_for("cfpmine/pump/report")
    broker.save()
    broker.freeze()
    announce(board, 1, 70)
    assert mines_on(board) and not board.said(error="mqtt")
    assert "ETIMEDOUT" in skip_until(board, error="mqtt")["message"]
    state = board.type("!mqtt")
    assert (state["waiting_alerts"], state["dropped_alerts"]) == (64, 6)
    broker.kill()
    broker.start()
    skip_until(board, event="mqtt")
    witness.wait_for("cfpmine/pump/status", lambda status: status["dropped_alerts"] == 6)
    assert [alert["at"] for alert in witness.all("cfpmine/pump/alert")] == [*range(7, 71)]


def test_alerts_wait_for_a_mended_url_and_turning_mqtt_off_leaves_the_broker(
    boot_with_wifi, broker, witness
):
    board = boot_with_wifi()
    board.type(f"!try mqtt=mqtt://127.0.0.1:{broker.secure_port}/pump")
    skip(board, 1)
    board.wait_for(error="mqtt")
    announce(board, 1, 1)
    board.type(f"!try mqtt={broker.url}/pump window=50")
    assert "write the broker" in board.type("!try mqtt=localhost")["message"]
    skip(board, 1)
    assert witness.wait_for("cfpmine/pump/alert")["at"] == 1
    assert board.type("!try mqtt=\n!mqtt")["state"] == "off"
    witness.wait_for("cfpmine/pump/availability", "offline".__eq__)


def test_a_turn_with_nothing_to_publish_allocates_nothing(boot_with_wifi, broker, witness):
    board = boot_with_wifi(f"mqtt={broker.url}/pump")
    witness.wait_for("cfpmine/pump/report")
    turns = (
        "import micropython as m; turn = station.services[0].turn\n"
        "for _ in range(1000):\n m.heap_lock(); turn(); m.heap_unlock()"
    )
    announce(board, 1, 1)
    wait_until(lambda: not board.type("!mqtt")["waiting_alerts"])
    board.type(f"!do exec({turns!r})")
    assert not board.said(type="error")


def test_nothing_from_the_broker_is_a_command(boot):
    with socket.create_server(("127.0.0.1", 0)) as listener:
        listener.settimeout(60)
        board = boot(f"mqtt=mqtt://127.0.0.1:{listener.getsockname()[1]}/pump")
        board.type("door")
        with listener.accept()[0] as link:
            link.sendall(b"\x20\2\0\0" + b"\x30\x0b\0\1x\n!reset\n")
            assert "not MQTT" in board.wait_for(error="mqtt")["message"]
    assert board.type("!status")["last"] == 1


def test_tls_refuses_another_issuer_and_another_name(boot, broker, tmp_path):
    trustme.CA().cert_pem.write_to_path(other := tmp_path / "other.pem")
    causes = {
        f"{PASSWORD}@localhost:{broker.secure_port}/a?ca={other}": "not correctly signed",
        f"{PASSWORD}@127.0.0.1:{broker.secure_port}/a?ca={broker.ca}": "does not match",
        f"{PASSWORD}@localhost:{broker.secure_port}/a?ca={tmp_path}/none": "ca file is missing",
        f"wrong@localhost:{broker.secure_port}/a?ca={broker.ca}": "check the user and the password",
    }
    for rest, cause in causes.items():
        board = boot(f"mqtt=mqtts://board:{rest}")
        assert cause in board.wait_for(error="mqtt")["message"] and not board.said(event="mqtt")
    assert "needs ?ca=" in board.type("!try mqtt=mqtts://localhost/a")["message"]


def test_without_umqtt_the_board_mines_and_says_how_to_get_it(boot, broker):
    board = boot(f"mqtt={broker.url}/pump", path="")
    assert "mpremote mip install umqtt.simple" in board.wait_for(error="mqtt")["message"]
    assert mines_on(board)


def test_no_reply_holds_a_password_however_the_command_is_mistyped(boot, broker):
    board = boot()
    place = f"127.0.0.1:{broker.port}"
    for secret in "hunter2", "hunter2==", "my hunter2", "a hunter2=", "hunter2%", "hunter2/@?":
        url, wifi = f"mqtt://me:{secret}@{place}/a", f"home:{secret}"
        for words in [
            *(f"{key}{url}" for key in ("mqtt=", "mqtt ", "", "mqt=", "mqtt:", "top=", "support=")),
            *(f"{key}{wifi}" for key in ("wifi=", "wifi ", "wifi = ", "wifi:", "wifi.password=")),
            f"mqtt={url}?period=x",
            f"{url}?period=5",
            f"mqtt={url.replace('@', '')}",
            f"mqtt={url.replace('://', ':/')}",
            f"wifi=home {secret}",
            f"wifi={secret}",
        ]:
            board.type(f"!set {words}\n!sett {words}\n!mqtt {words}\n!report {words}\n!status")
    board.type("!report 1")
    assert [line for line in board.lines if "hunter2" in line] == []
    assert (board.type("!set")["mqtt"], board.type("!set wifi=")["wifi"]) == ("hidden", "")


def test_the_network_code_is_loaded_only_when_it_is_set(boot, tmp_path):
    program = tmp_path / "main.py"
    program.write_text(
        "import sys\nfrom cfpmine.board import loop, settings, unix\n"
        "loop.Loop(unix.Pipe(), settings.Store(None)).poll()\n"
        "print(__import__('json').dumps({'modules': list(sys.modules), 'type': 'loaded'}))"
    )
    modules = json.dumps(boot(program=program).wait_for(type="loaded")["modules"])
    assert "cfpmine.miner" in modules and "mqtt" not in modules and "network" not in modules
