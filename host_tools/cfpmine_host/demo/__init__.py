"""What `make demo` shows: a simulated pump's fault, and a simulated home in a small budget."""

from pathlib import Path

SAMPLE = Path(__file__).with_name("home.txt")
