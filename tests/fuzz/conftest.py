"""The fuzz targets run on the stand-in board of the firmware's own tests."""

import sys
from pathlib import Path

sys.path.append(str(Path(__file__).resolve().parents[1] / "firmware"))
