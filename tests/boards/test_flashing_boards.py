"""The real flash command and the real mpremote, against emulated boards."""

import json

import pytest
from cfpmine_host.errors import DeviceError
from sensor_streams import of_type, settle

USERS_MAIN = b"import cfpmine  # a program of the user's own\n"


def settings_on(board):
    with board.connect() as device:
        return device.settings().fields


def read(board, path):
    return board.run(f"print(open({path!r}).read(), end='')").encode()


@pytest.mark.watchdogs
def test_flashing_again_with_the_watchdog_on_keeps_the_settings(boot_flashed, chip, flash, shell):
    board = boot_flashed(chip)
    flash(board, "--set", "window=77", "watchdog=1")
    # A stale source file would be imported in place of its .mpy. It also forces a whole copy.
    shell("mpremote", "connect", board.url, "touch", "lib/cfpmine/__init__.py", "+", "sleep", 1)
    flash(board, "--set", "support=5")
    settings = settings_on(board)
    assert (settings["window"], settings["watchdog"], settings["support"]) == (77, 1, "5")
    assert "__init__.py" not in board.run("import os; print(os.listdir('lib/cfpmine'))")


def test_the_watchdog_spares_the_loop_and_the_repl_but_not_a_hung_program(boot_flashed, flash):
    pico = boot_flashed("pico")
    flash(pico, "--set", "watchdog=1")
    pico.wait(9)
    pico.run("import time; time.sleep(9)")
    assert pico.resets == 0
    with pytest.raises(DeviceError, match="disconnected"):
        pico.run("from cfpmine.board.loop import Loop; import time; Loop(); time.sleep(9)")
    assert pico.resets == 1
    assert settings_on(pico)["watchdog"] == 1


def test_a_users_main_is_replaced_only_when_told_and_then_kept_aside(boot, flash):
    pico = boot("pico", {"main.py": USERS_MAIN, "main.py.1.bak": b"older"})
    assert "--replace-main" in flash(pico, status=2)
    assert pico.run("import os; print(*sorted(os.listdir()))").split() == [
        "main.py",
        "main.py.1.bak",
    ]
    assert "/main.py.2.bak" in flash(pico, "--replace-main")
    assert (read(pico, "main.py.1.bak"), read(pico, "main.py.2.bak")) == (b"older", USERS_MAIN)

    pico.run("with open('main.py', 'a') as main: main.write('# now it is theirs')")
    assert "--replace-main" in flash(pico, status=2)


def test_a_refused_setting_leaves_the_board_running_as_it_was(boot_flashed, flash):
    pico = boot_flashed("pico")
    assert "installed and running, but refused" in flash(pico, "--set", "window=0", status=2)
    assert settings_on(pico)["window"] == 200


def test_damaged_settings_are_reported_and_kept(boot_flashed, flash):
    pico = boot_flashed("pico", {"cfpmine.json": b'{"version": 1, "sett'})
    assert "damaged" in flash(pico)
    assert read(pico, "cfpmine.json") == b'{"version": 1, "sett'


def test_the_wrong_board_is_refused_with_the_right_ones_name(boot, shell):
    pico = boot("pico")
    said = shell("cfpmine", "flash", "--board", "esp32", "--port", pico.url, status=3)
    assert "--board pico" in said
    assert pico.run("import os; print(os.listdir())") == "[]\n"


def test_a_full_file_system_leaves_the_old_firmware_running(boot_flashed, flash):
    pico = boot_flashed("pico", {"ballast": bytes(1_000_000)})
    pico.run(
        "import os\n"
        "open('lib/cfpmine/stale', 'w').close()\n"
        "with open('more', 'wb') as more:\n"
        "    for _ in range(os.statvfs('/')[3] - 6): more.write(bytes(4096))"
    )
    assert "free space" in flash(pico, status=3)
    assert settings_on(pico)["window"] == 200


def test_levels_fitted_to_a_log_sort_the_boards_readings(boot_flashed, flash, tmp_path):
    log = tmp_path / "log.csv"
    log.write_text("temp,door\n" + "".join(f"{10 + n * 7 % 30}.5,{n % 2}\n" for n in range(90)))
    pico = boot_flashed("pico")
    flash(pico, "--levels-from", log)
    with pico.connect() as device:
        pico.feed(b"temp=-3 door\ntemp=25.5\ntemp=39.5\n")
        settle(pico, device)
        report = device.command("!report window")[-1]
    assert list(map(set, report.transactions)) == [
        {"temp=low", "door"},
        {"temp=mid"},
        {"temp=high"},
    ]


def test_a_baseline_from_a_log_raises_alerts_on_the_board(boot_flashed, flash, tmp_path):
    log = tmp_path / "log.csv"
    log.write_text("temp,door\n" + "".join(f"{10 + n * 7 % 30}.5,{n % 2}\n" for n in range(200)))
    pico = boot_flashed("pico")
    assert "Warning" not in flash(pico, "--baseline", log, "--recent", 10)
    with pico.connect() as device:
        pico.feed(b"temp=900 door=1\ntemp=900 door=0\n" * 6)
        said, _ = settle(pico, device)
    assert ["temp=above"] in [alert["items"] for alert in of_type(said, "alert")]


def test_the_library_alone_installs_with_mip(boot, chip, shell, tmp_path):
    board = boot(chip)
    shell("cfpmine", "flash", "--board", board.name, "--mip", tmp_path)
    shell("mpremote", "connect", board.url, "mip", "install", tmp_path / "package.json")
    printed = board.run(
        "import json, os\n"
        "from cfpmine import Miner\n"
        "miner = Miner(window=10, memory=8192)\n"
        "miner.feed(b'x a\\nx b\\nx a\\n')\n"
        "found = {' '.join(sorted(each.items)): each.count for each in miner.report()}\n"
        "print(json.dumps([found, 'main.py' in os.listdir()]))"
    )
    assert json.loads(printed) == [{"x": 3, "a x": 2, "b x": 1}, False]
