"""Marks for tests that cannot run everywhere."""

import sys
import unittest

large_heap = unittest.skipIf(sys.platform == "rp2", "the expected answers outgrow a Pico's heap")
