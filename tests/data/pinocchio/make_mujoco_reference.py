"""Writes MuJoCo's results for the random floating robot beside this file. It needs mujoco 3."""

from pathlib import Path

import mujoco
import numpy as np

HERE = Path(__file__).resolve().parent


def main() -> None:
    free = '<link name="world"/><joint name="root" type="floating">'
    free += '<parent link="world"/><child link="link_0"/></joint></robot>'
    urdf = (HERE / "random_floating.urdf").read_text().replace("</robot>", free)
    model = mujoco.MjModel.from_xml_string(urdf)
    model.opt.timestep = 0.05
    model.opt.disableflags = mujoco.mjtDisableBit.mjDSBL_CONSTRAINT
    data = mujoco.MjData(model)

    random = np.random.default_rng(0)
    data.qpos = random.uniform(-2, 2, model.nq)
    mujoco.mj_normalizeQuat(model, data.qpos)
    data.qvel, data.qfrc_applied = random.uniform(-2, 2, (2, model.nv))
    arrays = {"q": data.qpos.copy(), "v": data.qvel.copy(), "tau": data.qfrc_applied.copy()}
    mujoco.mj_forward(model, data)
    arrays |= {"a": data.qacc.copy(), "A": np.zeros((2 * model.nv, 2 * model.nv))}
    mujoco.mjd_transitionFD(model, data, 1e-5, True, arrays["A"], None, None, None)
    mujoco.mj_step(model, data)
    arrays |= {"next_q": data.qpos, "next_v": data.qvel}
    batches = {name: array[np.newaxis] for name, array in arrays.items()}
    np.savez_compressed(HERE / "mujoco.npz", allow_pickle=False, **batches)


if __name__ == "__main__":
    main()
