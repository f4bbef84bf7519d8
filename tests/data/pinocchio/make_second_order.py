"""Writes Pinocchio's second derivatives beside this file. Only its C++ interface has them.

Usage: python make_second_order.py NAME URDF [--floating], after bench/peers/build pinocchio-2.
"""

import json
import subprocess
import sys
from pathlib import Path

import numpy as np

HERE = Path(__file__).resolve().parent
name, urdf, *floating = sys.argv[1:]
program = HERE.parents[2] / ".peers/pinocchio-2"
run = json.loads(subprocess.check_output([str(program), urdf, "1", *floating]))
n = len(run["v"])
torques, pose = (np.array(operation["output"]) for operation in run["operations"])
tensors = [tensor.T for tensor in torques.reshape(4, n, n, n)]
arrays = dict(zip(["d2tau_dq2", "d2tau_dv2", "d2tau_dqdv", "dM_dq"], tensors, strict=True))
arrays |= {"H": pose.reshape(n, n, 6).T, "q": run["q"], "v": run["v"], "a": run["third"]}
rows = {key: np.array([value]) for key, value in arrays.items()}
np.savez_compressed(HERE / f"{name}_second_order.npz", allow_pickle=False, **rows)
