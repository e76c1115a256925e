"""Keeps each finished piece of work in a file, so that an interruption loses only the piece in hand."""

import os
import pickle
from collections.abc import Callable
from dataclasses import dataclass
from hashlib import sha256
from pathlib import Path
from typing import TypeVar, cast

Value = TypeVar("Value")


@dataclass(frozen=True)
class Cache:
    folder: Path

    def get(self, key: object, compute: Callable[[], Value]) -> Value:
        file = self.folder / f"{sha256(repr(key).encode()).hexdigest()[:24]}.pickle"
        if not file.exists():
            self.folder.mkdir(parents=True, exist_ok=True)
            unfinished = file.with_suffix(f".{os.getpid()}")
            unfinished.write_bytes(pickle.dumps(compute()))
            unfinished.replace(file)
        return cast(Value, pickle.loads(file.read_bytes()))
