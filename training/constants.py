"""The figures that scanning and training must agree on. src/detect/constants.ts reads the same file."""

import json
from pathlib import Path

FILE = Path(__file__).parent.parent / "models" / "constants.json"
_constants = json.loads(FILE.read_text(encoding="utf-8"))

LURES: list[str] = list(_constants["lures"])
THRESHOLDS: dict[str, float] = _constants["thresholds"]
WINDOW: int = _constants["window"]
GIST_TOKENS: int = _constants["gistTokens"]
SKIM_SHARE: float = _constants["skim"]["share"]
PAIR_SLOTS: int = _constants["skim"]["pairSlots"]
PAIR_FACTOR: int = _constants["skim"]["pairFactor"]
SHORTEST: int = _constants["skim"]["shortest"]
