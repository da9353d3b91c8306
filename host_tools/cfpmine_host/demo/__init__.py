"""What `make demo` shows: a simulated home, mined in a small budget and verified."""

from pathlib import Path

SAMPLE = Path(__file__).with_name("home.txt")
