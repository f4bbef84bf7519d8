"""Runs Kinescope and the peers' timing programs, from the PATH or from this checkout."""

import json
import os
import subprocess
from pathlib import Path
from typing import Any

ROOT = Path(__file__).resolve().parents[1]
PATH = os.pathsep.join([os.environ["PATH"], f"{ROOT}/build/bin", f"{ROOT}/.peers"])


def peer(*words: object) -> Any:
    """What a program prints, as JSON."""
    command = [str(word) for word in words]
    return json.loads(subprocess.check_output(command, env=os.environ | {"PATH": PATH}))


def kinescope(*words: object) -> Any:
    return peer("kinescope", *words, "--json")


def bench(kernel: str, batch: int, *options: str) -> Any:
    return kinescope("bench", kernel, "--batch", batch, *options)[0]


def print_table(heading: list[str], rows: list[list[Any]]) -> None:
    def cell(value: Any) -> str:
        if isinstance(value, str):
            return value
        return f"{value:,.0f}" if value >= 100 else f"{value:.3g}"

    for row in [heading, ["---"] * len(heading), *rows]:
        print("| " + " | ".join(map(cell, row)) + " |")
    print()
