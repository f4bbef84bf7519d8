"""Plans a folder of problems, and checks each exported motion with coal and Pinocchio.

Usage: python bench/plan_check.py ROBOT PROBLEMS [--every N] [OPTIONS OF kinescope plan]
It looks at 320 points a radian along the timed curve, on the URDF's own collision shapes, and
checks the ends and the limits. It needs PyYAML too. Its exit status is 1 if a plan is at fault.
"""

import argparse
import json
import subprocess
import sys
import tempfile
from collections import Counter, defaultdict
from pathlib import Path
from typing import Any
from xml.etree import ElementTree

import numpy as np
import pinocchio
import yaml  # type: ignore[import-untyped, unused-ignore]
from plan_judge import Judge
from programs import PATH, kinescope, print_table

POINTS_A_RADIAN = 320
USUAL_ACCELERATION = 1.5
SLACK = 1e-6
FAULTS = ["Collide", "Break a limit", "Miss an end"]


def read_yaml(path: str) -> Any:
    return yaml.load(Path(path).read_text(), yaml.CSafeLoader)


def curve_at(motion: Any, times: Any) -> Any:
    """By the quintics that a controller puts through each sample's position and rates."""
    i = np.clip(np.searchsorted(motion["time"], times) - 1, 0, len(motion["time"]) - 2)
    gap = np.diff(motion["time"])[i, None]
    share = (times - motion["time"][i])[:, None] / gap

    def from_end(k: Any, u: Any, step: Any) -> Any:
        q, v, a = (motion[name][k] for name in "qva")
        terms = q * (1 + 3 * u + 6 * u**2) + step * v * u * (1 + 3 * u) + step**2 * a * u**2 / 2
        return (1 - u) ** 3 * terms

    return from_end(i, share, gap) + from_end(i + 1, 1 - share, -gap)


def fine_points(motion: Any) -> Any:
    times = np.linspace(motion["time"][0], motion["time"][-1], 8 * len(motion["time"]))
    steps = np.linalg.norm(np.diff(curve_at(motion, times), axis=0), axis=1)
    lengths = np.concatenate([[0], np.cumsum(steps)])
    even = np.linspace(0, lengths[-1], 2 + int(1.01 * POINTS_A_RADIAN * lengths[-1]))
    return curve_at(motion, np.interp(even, lengths, times))


class Check:
    def __init__(self, robot: Any) -> None:
        self.limits = robot["limits"]
        self.judge = Judge(robot["path"])
        self.followers = {
            joint.attrib["name"]: mimic.attrib
            for joint in ElementTree.parse(robot["path"]).iterfind("joint")
            for mimic in joint.iterfind("mimic")
        }

    def whole(self, rows: Any, names: list[str], rest: dict[str, float] | None = None) -> Any:
        """Rates, or with `rest` for the joints that are not exported, positions."""
        model = self.judge.model

        def column(name: str) -> Any:
            if mimic := self.followers.get(name):
                offset = float(mimic.get("offset", 0)) if rest else 0
                return float(mimic.get("multiplier", 1)) * column(mimic["joint"]) + offset
            if name in names:
                return rows[:, names.index(name)]
            i = self.judge.joints.index(name)
            low, high = model.lowerPositionLimit[i], model.upperPositionLimit[i]
            return np.full(len(rows), np.clip(rest[name], low, high) if rest else 0)

        return np.column_stack([column(name) for name in self.judge.joints])

    def breaks_limits(self, q: Any, v: Any, a: Any) -> bool:
        model = self.judge.model
        given = [self.limits.get(name, {}).get("acceleration") for name in self.judge.joints]
        accelerations = np.array([limit or USUAL_ACCELERATION for limit in given])
        torques = [
            pinocchio.rnea(model, self.judge.data, *row).copy() for row in zip(q, v, a, strict=True)
        ]
        rates = [(v, model.velocityLimit), (a, accelerations), (torques, model.effortLimit)]
        return bool(
            np.any(q < model.lowerPositionLimit - SLACK)
            or np.any(q > model.upperPositionLimit + SLACK)
            or any(
                np.any((np.abs(rate) > limit * (1 + SLACK)) & (limit > 0)) for rate, limit in rates
            )
        )

    def counts_of(self, row: Any) -> Counter[str]:
        request, motion = read_yaml(row["request"]), dict(np.load(row["output"]))
        names = list(motion["joint_names"])
        state = request["start_state"]["joint_state"]
        start = dict(zip(state["name"], state["position"], strict=True))
        goal = {
            c["joint_name"]: c["position"]
            for c in request["goal_constraints"][0]["joint_constraints"]
        }
        ends = np.array([[pose[name] for name in names] for pose in [start, start | goal]])
        misses = np.abs([motion["q"][[0, -1]] - ends, motion["v"][[0, -1]]]).max() > SLACK

        self.judge.enter(read_yaml(row["scene"]))
        points = self.whole(fine_points(motion), names, start)
        hit = next(filter(self.judge.collides, points), None)
        if hit is not None:
            print(
                row["problem"], "collides:", *map(sorted, self.judge.touching(hit)), file=sys.stderr
            )
        q = self.whole(motion["q"], names, start)
        breaks = self.breaks_limits(q, *(self.whole(motion[rate], names) for rate in "va"))
        # This shows that the check can fail, and that the problems need a planner.
        is_blocked = any(map(self.judge.collides, np.linspace(q[0], q[-1], 32)))
        faults = dict(zip(FAULTS, [hit is not None, breaks, bool(misses)], strict=True))
        return Counter({"Points": len(points), "Not straight": is_blocked} | faults)


def link_sample(problems: Path, every: int, sample: Path) -> None:
    for request in sorted(problems.rglob("request*.yaml"))[::every]:
        for file in [request, request.with_name(request.name.replace("request", "scene"))]:
            link = sample / file.relative_to(problems)
            link.parent.mkdir(parents=True, exist_ok=True)
            link.symlink_to(file.resolve())


def main(scratch: Path) -> bool:
    parser = argparse.ArgumentParser(description=__doc__, allow_abbrev=False)
    parser.add_argument("robot")
    parser.add_argument("problems", type=Path)
    parser.add_argument("--every", type=int, default=1, help="take every Nth problem")
    given, options = parser.parse_known_args()
    link_sample(given.problems, given.every, scratch / "problems")
    command = ["env", f"PATH={PATH}", "kinescope", "plan", given.robot, *options, "--json"]
    command += ["--problems", f"{scratch}/problems", "-o", f"{scratch}/plans", "--format", "npz"]
    # Its status is 1 if a problem is unsolved, and it still reports.
    printed = subprocess.run(command, stdout=subprocess.PIPE, check=False).stdout
    if not printed:
        return True
    report = json.loads(printed)

    check = Check(kinescope("inspect", given.robot))
    table: dict[str, Counter[str]] = defaultdict(Counter)
    for row in report["problems"]:
        table[row["folder"]].update(Valid=row["valid"], Solved=row["solved"])
        if row["solved"]:
            table[row["folder"]].update(check.counts_of(row))
    table["all"] = sum(table.values(), Counter[str]())
    heading = ["Valid", "Solved", "Not straight", "Points", *FAULTS]
    rows = [[name, *(f"{counts[key]:,d}" for key in heading)] for name, counts in table.items()]
    print_table(["Folder", *heading], rows)
    return any(table["all"][fault] for fault in FAULTS)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        sys.exit(main(Path(folder)))
