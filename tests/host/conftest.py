"""Fixtures for every host test: the command, the Unix port and the optional data folder."""

import os
import signal
import subprocess
import sys
from pathlib import Path

import pytest
from cfpmine_host.runtime import find_micropython

# A shell's background job ignores Ctrl-C, and the commands that the tests interrupt would too.
signal.signal(signal.SIGINT, signal.default_int_handler)


@pytest.fixture(scope="session")
def command():
    """The path of the installed cfpmine command."""
    return Path(sys.executable).with_name("cfpmine")


@pytest.fixture(scope="session")
def cfpmine(command):
    """Run the command as a user would, and return the finished process with its output as text."""

    def run(*words, stdin="", **options):
        return subprocess.run(
            [command, *map(str, words)],
            input=stdin or "",
            capture_output=True,
            encoding="utf-8",
            **{"timeout": 300, **options},
        )

    return run


@pytest.fixture(scope="session")
def micropython():
    """The path of a Unix port that has viper."""
    return find_micropython() or pytest.skip("this machine has no Unix port with viper")


@pytest.fixture(scope="session")
def data():
    """The folder of real streams, logs and known answers."""
    if "CFPMINE_DATA" not in os.environ:
        pytest.skip("CFPMINE_DATA is not set")
    return Path(os.environ["CFPMINE_DATA"]).resolve()
