"""Opens the real window on the X display, works it with xdotool, and reads its trace."""

import json
import os
import subprocess
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import numpy as np
from programs import find


class Window:
    def __init__(self, pid: int) -> None:
        self.facts = Path("/proc", str(pid))
        self.id = self.xdotool("search", "--sync", "--onlyvisible", "--pid", pid).split()[0]
        self.xdotool("windowfocus", self.id)

    @staticmethod
    def xdotool(*words: object) -> str:
        return subprocess.check_output([find("xdotool"), *map(str, words)], text=True, timeout=30)

    def press(self, keys: str) -> None:
        """For longer than a frame, as a finger would."""
        self.xdotool("keydown", keys, "sleep", 0.25, "keyup", keys)

    def click(self, x: int, y: int) -> None:
        self.xdotool("mousemove", "--window", self.id, x, y, "sleep", 0.2, "click", 1, "sleep", 0.3)

    def megabytes(self, name: str) -> float:
        """VmRSS is what it holds now, and VmHWM the most that it has held."""
        return 1024e-6 * int((self.facts / "status").read_text().split(f"{name}:")[1].split()[0])

    def cpu_seconds(self) -> float:
        user, system = (self.facts / "stat").read_text().rpartition(")")[2].split()[11:13]
        return (int(user) + int(system)) / os.sysconf("SC_CLK_TCK")


@contextmanager
def opened(*options: object, **variables: str) -> Iterator[Window]:
    if not os.environ.get("DISPLAY"):
        raise RuntimeError("There is no X display.")
    command = [find("kinescope"), *map(str, options)]
    with tempfile.TemporaryDirectory() as state:
        environment = os.environ | variables | {"XDG_STATE_HOME": state}
        environment.pop("WAYLAND_DISPLAY", None)
        with subprocess.Popen(command, env=environment) as process:
            try:
                yield (window := Window(process.pid))
                window.press("ctrl+q")
                process.wait(30)
            finally:
                process.kill()


class Trace:
    """Times are seconds on the trace's own clock."""

    def __init__(self, path: Path) -> None:
        self.events = [e for e in json.loads(path.read_bytes())["traceEvents"] if e["ph"] == "X"]
        # From one start to the next is what the user sees, with the swap and any waiting.
        self.frames = np.sort([start for start, _ in self.ranges("frame")])

    def ranges(self, name: str) -> list[tuple[float, float]]:
        found = [event for event in self.events if event["name"].startswith(name)]
        if not found:
            raise RuntimeError(f"The window's trace has no range called '{name}'.")
        return [(event["ts"] / 1e6, (event["ts"] + event["dur"]) / 1e6) for event in found]

    def first_picture(self) -> float:
        """The clock starts once the program is loaded, so that is timed apart."""
        start = time.perf_counter()
        subprocess.check_output([find("kinescope"), "--version"])
        return float(time.perf_counter() - start + self.frames[1])

    def frame_rate(self, last_seconds: float) -> float:
        frames = self.frames[self.frames > self.frames[-1] - last_seconds]
        return float((len(frames) - 1) / (frames[-1] - frames[0]))

    def longest_frame_ms(self, job: str) -> float:
        """From the first picture on, while a job runs and its result is taken up."""
        start, end = self.ranges(job)[0]
        starts, ends = self.frames[1:-1], self.frames[2:]
        return float(1e3 * (ends - starts)[(ends > start) & (starts < end + 0.3)].max())
