"""A row's result is one JSON file, so copying files together merges runs."""

import json
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any

from .cells import Cell


@dataclass
class Result:
    hardware: str
    cells: list[Cell]
    problem: str = ""  # Why some or all of its cells are missing.

    @property
    def judged(self) -> list[Cell]:
        """The worst first."""
        return sorted((cell for cell in self.cells if cell.is_judged), key=lambda c: c.margin)

    @property
    def missed(self) -> list[Cell]:
        return [cell for cell in self.judged if cell.margin < 1]

    @property
    def verdict(self) -> str:
        if self.missed:
            return "Not met"
        return "Met" if self.judged and not self.problem else "Not measured"


def rounded(value: Any) -> Any:
    if isinstance(value, dict):
        return {key: rounded(each) for key, each in value.items() if each not in (None, "", {})}
    return float(f"{value:.5g}") if isinstance(value, float) else value


def save(result: Result, path: Path) -> None:
    """With a cell on each line, which keeps differences readable."""
    heading = json.dumps({"hardware": result.hardware, "problem": result.problem})
    cells = ",\n".join(json.dumps(rounded(asdict(c)), ensure_ascii=False) for c in result.cells)
    path.write_text(f'{heading[:-1]}, "cells": [\n{cells}\n]}}\n', encoding="utf-8")


def load(path: Path) -> Result:
    if not path.exists():
        return Result("", [], "It has not been run.")
    saved = json.loads(path.read_bytes())
    return Result(saved["hardware"], [Cell(**cell) for cell in saved["cells"]], saved["problem"])
