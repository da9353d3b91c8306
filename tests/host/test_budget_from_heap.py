"""With memory=0, the loop's budget follows from the heap that it has."""

import json
import subprocess

from cfpmine_host.bundle import FIRMWARE

KIB = 1024


def replies(micropython, heap, *lines):
    command = [micropython, "-X", f"heapsize={heap}k", FIRMWARE / "main.py", "memory=0"]
    said = subprocess.check_output(command, input="\n".join(lines), text=True)
    return list(map(json.loads, said.splitlines()))[1:]


def test_a_larger_heap_gives_a_larger_budget_up_to_a_limit(micropython):
    small, large, huge = (replies(micropython, heap, "!status")[0] for heap in (550, 650, 8000))
    assert 80 * KIB < large["memory"] - small["memory"] < 120 * KIB
    assert huge["memory"] == 512 * KIB
    assert "warning" not in small


def test_it_leaves_min_free_and_yields_to_a_memory_that_is_named(micropython):
    lines = ["!set", "!try min_free=400k", "!status", "!try memory=9000 window=7"]
    first, _, crowded, named = replies(micropython, 700, *lines)
    assert crowded["memory"] < first["memory"] and 400 * KIB < crowded["free_heap"] < 416 * KIB
    assert named["memory"] == 9000


def test_another_setting_keeps_the_miner(micropython):
    assert replies(micropython, 700, "a b", "!set top=3", "!status")[-1]["held"] == 1
