"""Runs Kinescope and the peers' timing programs, from the PATH or from this checkout."""

import json
import os
import shutil
import subprocess
from pathlib import Path
from typing import Any

ROOT = Path(__file__).resolve().parents[1]
PATH = os.pathsep.join([os.environ["PATH"], f"{ROOT}/build/bin", f"{ROOT}/.peers"])


def find(program: str) -> str:
    if path := shutil.which(program, path=PATH):
        return path
    raise FileNotFoundError(f"There is no program called {program}.")


def peer(program: str, *words: object, may_fail: bool = False, **variables: str) -> Any:
    """What a program prints, as JSON."""
    command = [find(program), *map(str, words)]
    ended = subprocess.run(command, env=os.environ | variables, stdout=subprocess.PIPE)
    if ended.returncode != 0 and not (may_fail and ended.stdout):
        raise RuntimeError(f"{program} ended with status {ended.returncode}.")
    return json.loads(ended.stdout)


def kinescope(*words: object, may_fail: bool = False, **variables: str) -> Any:
    return peer("kinescope", *words, "--json", may_fail=may_fail, **variables)


def bench(kernel: str, batch: int, *options: object) -> Any:
    return kinescope("bench", kernel, "--batch", batch, *options)[0]


def print_table(heading: list[str], rows: list[list[Any]]) -> None:
    def cell(value: Any) -> str:
        if isinstance(value, str):
            return value
        return f"{value:,.0f}" if value >= 100 else f"{value:.3g}"

    for row in [heading, ["---"] * len(heading), *rows]:
        print("| " + " | ".join(map(cell, row)) + " |")
    print()
