"""Runs GRiD's and Pinocchio's timing programs, and checks that they compute what we do."""

import subprocess
import tempfile
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
from programs import ROOT, find, kinescope, peer

from .machine import side_by_side
from .robots import ALL, Robot

FIRST_ORDER = """pose jacobian jacobian-rate inverse-dynamics forward-dynamics gravity
    nonlinear-effects mass-matrix mass-matrix-inverse coriolis energy centroidal
    operational-inertia regressor inverse-dynamics-gradient forward-dynamics-gradient step
    step-gradient"""
SECOND_ORDER = """pose-hessian forward-dynamics-parameter-gradient inverse-dynamics-hessian
    forward-dynamics-hessian step-hessian"""
# Each order has programs of its own, as a peer's take long to compile.
OPERATIONS = {1: FIRST_ORDER.split(), 2: SECOND_ORDER.split()}

# Our output that a peer's first numbers are. The others differ in frame or in form.
COMPARABLE = {
    "inverse-dynamics": "tau",
    "forward-dynamics": "a",
    "gravity": "tau",
    "nonlinear-effects": "tau",
    "mass-matrix": "M",
    "mass-matrix-inverse": "Minv",
    "inverse-dynamics-gradient": "dtau_dq",
    "forward-dynamics-gradient": "da_dq",
    "inverse-dynamics-hessian": "d2tau_dq2",
    "forward-dynamics-hessian": "d2a_dq2",
}


@dataclass
class PeerRun:
    printed: Any
    faults: dict[str, str]

    def times(self, key: str = "kernel_us") -> dict[str, float]:
        """Where it has two ways, the faster."""
        times: dict[str, float] = {}
        for result in self.printed["operations"]:
            times[result["kernel"]] = min(result[key], times.get(result["kernel"], np.inf))
        return times


def checked(robot: Robot, printed: Any, is_grid: bool) -> PeerRun:
    """Compares a peer's first result with that of our f64 kernel."""
    urdf, *base = robot.words()
    q, v, third = ([printed[name]] for name in ["q", "v", "third"])

    def error_of(result: Any) -> float:
        with tempfile.TemporaryDirectory() as folder:
            name, given, answers = result["kernel"], Path(folder, "a.npz"), Path(folder, "b.npz")
            np.savez(given, q=q, v=v, a=third, tau=third)
            kinescope("eval", urdf, name, *base, "--device", "cpu", "--in", given, "-o", answers)
            ours = np.load(answers)[COMPARABLE[name]][0]
        theirs = np.reshape(result["output"][: ours.size], ours.shape[::-1])
        theirs = theirs if is_grid and ours.ndim == 3 else theirs.T
        if name.startswith("mass"):  # Peers fill one triangle.
            ours, theirs = np.triu(ours), np.triu(theirs)
        return float(np.abs(theirs - ours).max() / np.abs(ours).max())

    results = [result for result in printed["operations"] if result["kernel"] in COMPARABLE]
    faults = {
        result["kernel"]: f"The peer's result differs by {error:.2g}."
        for result, error in zip(results, side_by_side(error_of, results), strict=True)
        if not error < 1e-3
    }
    return PeerRun(printed, faults)


def grid(robot: Robot, order: int, batch: int) -> PeerRun:
    return checked(robot, peer(f"grid-{robot.name}-{order}", batch), is_grid=True)


def pinocchio(robot: Robot, order: int, batch: int) -> PeerRun:
    urdf, *base = robot.words()
    return checked(robot, peer(f"pinocchio-{order}", urdf, batch, *base), is_grid=False)


def build(library: str) -> None:
    """Makes those of `grid` or `pinocchio` that are missing."""
    for order in OPERATIONS:
        for robot in ALL:
            name = f"grid-{robot.name}-{order}" if library == "grid" else f"pinocchio-{order}"
            try:
                find(name)
            except FileNotFoundError:
                subprocess.check_call([ROOT / "bench/peers/build", name, *robot.words()])
