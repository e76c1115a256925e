"""The figures that scanning and training must agree on. src/detect/constants.ts reads the same file."""

import json
from pathlib import Path

FILE = Path(__file__).parent.parent / "models" / "constants.json"
_constants = json.loads(FILE.read_text(encoding="utf-8"))

ASKS: list[str] = list(_constants["asks"])
LURES: list[str] = list(_constants["lures"])
THRESHOLDS: dict[str, float] = _constants["thresholds"]
WINDOW: int = _constants["window"]
SKIM_TOKENS: int = _constants["skim"]["tokens"]
SENTENCE_WIDTH: int = _constants["sentence"]["width"]
SENTENCE_SHORTEST: int = _constants["sentence"]["shortest"]
SKIM_SHARE: float = _constants["skim"]["share"]
PAIR_SLOTS: int = _constants["skim"]["pairSlots"]
PAIR_FACTOR: int = _constants["skim"]["pairFactor"]
SHORTEST: int = _constants["skim"]["shortest"]
