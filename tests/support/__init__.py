"""What the tests share: generated prints, small cases and galleries, and ways to read results."""

from pathlib import Path

ROOT = Path(__file__).parents[2]
STORED_FORMATS = ROOT / "tests" / "formats"  # a case or gallery of each format
