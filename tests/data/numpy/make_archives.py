"""Writes small archives beside this file, in forms that only NumPy makes."""

from pathlib import Path

import numpy as np

HERE = Path(__file__).resolve().parent

np.savez(HERE / "complex.npz", x=(np.arange(6).reshape(2, 3) * (1 - 1j)).astype(">c8"))
half = np.asfortranarray(np.arange(12, dtype=np.float16).reshape(2, 2, 3))
np.savez_compressed(HERE / "fortran_half.npz", x=half, length=1)
