"""Times each row beside its peer, keeps its result, and writes the docs' tables and charts."""

import argparse
import multiprocessing
import os
import sys
import tempfile
import time
import traceback
from pathlib import Path

from programs import ROOT

from . import machine, pages
from .cells import Row
from .results import Result, load, save
from .rows import ROWS


def measure(row: Row, path: Path) -> None:
    """Keeps the cells that came before a failure. With none, an earlier result stays."""
    result = Result(machine.hardware(row.needs_gpu), [])
    try:
        if row.needs_gpu and not machine.devices()["gpus"]:
            result.problem = "There is no GPU."
        else:
            for cell in row.measure():
                result.cells.append(cell)
    except Exception as error:
        traceback.print_exc()
        result.problem = str(error) or type(error).__name__
    if result.cells or not load(path).cells:
        save(result, path)
    print(f"{row.name}: {result.verdict}. {pages.worst_text(result)}", flush=True)
    sys.exit(1 if result.problem else 0)


def measure_apart(row: Row, path: Path) -> bool:
    """In a process of its own, so that a peer's crash or its memory cannot reach another row."""
    start = time.perf_counter()
    process = multiprocessing.get_context("fork").Process(target=measure, args=(row, path))
    process.start()
    process.join()
    print(f"{row.name}: status {process.exitcode} after {time.perf_counter() - start:.0f} s")
    return process.exitcode == 0


def main() -> int:
    parser = argparse.ArgumentParser("bench/score", description=__doc__)
    parser.add_argument("rows", nargs="*", metavar="ROW", help=f"of {', '.join(ROWS)}; or all")
    folder = ROOT / "bench/results"
    parser.add_argument("--results", type=Path, default=folder, help="has a file for each row")
    only = parser.add_mutually_exclusive_group()
    only.add_argument("--no-docs", action="store_true", help="only measure")
    only.add_argument("--docs-only", action="store_true", help="write the docs from the results")
    options = parser.parse_args()
    if unknown := [name for name in options.rows if name not in ROWS]:
        parser.error(f"there is no row called {unknown[0]}. There are: {', '.join(ROWS)}")
    paths = {name: options.results / f"{name}.json" for name in ROWS}

    ended = []
    if not options.docs_only:
        options.results.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory() as state:
            os.environ["XDG_STATE_HOME"] = state  # No stored tuning counts.
            machine.devices()  # Every row then has the same ceilings.
            ended = [measure_apart(ROWS[name], paths[name]) for name in options.rows or ROWS]
    if not options.no_docs:
        pages.write(ROOT / "docs", {name: load(path) for name, path in paths.items()})
    return 0 if all(ended) else 1


if __name__ == "__main__":
    sys.exit(main())
