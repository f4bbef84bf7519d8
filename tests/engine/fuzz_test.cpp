#include "tests/support/fuzz.hpp"

#include "engine/io/bytes.hpp"
#include "engine/io/files.hpp"
#include "engine/io/npy.hpp"
#include "engine/io/npz.hpp"
#include "engine/io/photo.hpp"
#include "engine/io/png.hpp"
#include "engine/motion/trajectory_file.hpp"
#include "engine/planning/request_file.hpp"
#include "engine/robot/limits_file.hpp"
#include "engine/scene/cloud_file.hpp"
#include "engine/scene/scene_file.hpp"
#include "engine/workspace/workspace_file.hpp"
#include "kernels/runtime/error.hpp"
#include "tests/support/command.hpp"
#include "tests/support/files.hpp"

namespace kinescope::test {
namespace {

namespace fs = std::filesystem;

struct Fixtures : ScratchFolder {
  Fixtures() { fs::copy(fixture("") + '/', path(), fs::copy_options::recursive); }
};

TEST_CASE("Changed robots, SRDFs and limits are read or refused", "[fuzz]") {
  const Fixtures folder;
  const auto load = [](const fs::path& path) {
    const Robot robot = load_robot(path, {.settles_home = false});
    if (!std::ranges::all_of(robot.home, [](double q) { return std::isfinite(q); }))
      FAIL_CHECK("Its home is not finite.");
  };
  for (const char* name : {"formats/awkward.urdf", "gantry.urdf", "pinocchio/random_mimic.urdf"})
    fuzz(folder / name, load);

  const std::string urdf = folder / "workspaces/version1/robot/arm.urdf";
  fuzz(folder.write("full.srdf", R"(<robot name="arm">
  <group name="first"><joint name="shoulder"/><link name="upper"/></group>
  <group name="both"><chain base_link="base" tip_link="hand"/><group name="first"/></group>
  <group_state name="home" group="first"><joint name="shoulder" value="0.5"/></group_state>
  <end_effector name="tool" parent_link="hand" group="both"/>
  <disable_default_collisions link="hand"/>
  <enable_collisions link1="hand" link2="base"/>
  <disable_collisions link1="base" link2="upper"/>
</robot>)"),
       [&](const fs::path& path) { load_robot(urdf, {.srdf = path}); });
  fuzz(folder.write("limits.yaml", R"(joint_limits:
  shoulder:
    has_position_limits: true
    min_position: -1
    max_position: !degrees 90
    has_velocity_limits: true
    max_velocity: 1.25
    has_acceleration_limits: true
    max_acceleration: 4
)"),
       [arm = load_robot(urdf)](const fs::path& path) {
         Robot robot = arm;
         apply_limits_file(path, robot);
       });
}

TEST_CASE("Changed workspaces are read or refused, and those that are read can be saved",
          "[fuzz]") {
  const Fixtures folder;
  for (const char* name :
       {"version1/everything", "version2/scene", "version3/sensors", "version4/planning"}) {
    fuzz(folder / formatted("workspaces/{}.kinescope", name), [&](const fs::path& path) {
      WorkspaceFile file = read_workspace(path, {.visuals = false, .settles_home = false});
      file.path = folder / "copy.kinescope";
      try {
        write_workspace(file);
        read_workspace(file.path, {.visuals = false, .settles_home = false});
      } catch (const Error& error) {
        FAIL_CHECK(error.what());
      }
    });
  }
}

TEST_CASE("Changed scenes and requests are read or refused", "[fuzz]") {
  const Fixtures folder;
  const Robot arm = load_robot(folder / "scenes/arm.urdf");
  fuzz(folder / "scenes/echoed.yaml", [&](const fs::path& path) { read_scene(path, arm); });
  fuzz(folder.write("mesh.yaml", R"(world:
  collision_objects:
    - id: wedge
      meshes:
        - vertices: [[0, 0, 0], [1, 0, 0], [0, 1, 0], [0, 0, 1]]
          triangles: [[0, 2, 1], [0, 1, 3], [0, 3, 2], [1, 2, 3]]
      mesh_poses: [{position: [1, 0, 0], orientation: [0, 0, 0, 1]}]
    - id: floor
      planes: [{coef: [0, 0, 1, 0.5]}]
      plane_poses: [{position: [0, 0, 0], orientation: [0, 0, 0, 1]}]
)"),
       [&](const fs::path& path) { read_scene(path, arm); });
  fuzz(folder.write("request.yaml", R"(allowed_planning_time: 2
max_velocity_scaling_factor: 0.5
start_state:
  joint_state: {name: [y, x], position: [0.01, -0.8]}
goal_constraints:
  - joint_constraints:
      - {joint_name: x, position: 0.7, tolerance_above: 0.01, tolerance_below: 0.01}
      - {joint_name: y, position: 0.1}
)"),
       [puck = Workspace(load_robot(folder / "puck.urdf"))](const fs::path& path) {
         Workspace workspace = puck;
         planning::is_request_file(path);
         planning::apply_request(path, workspace);
       });
}

TEST_CASE("Changed logs and archives are read or refused", "[fuzz]") {
  const Fixtures folder;
  const Robot puck = load_robot(folder / "puck.urdf");
  for (const char* name : {"log.csv", "log.json", "log.yaml", "log.npz"}) {
    succeed({"trajectory", puck.path, "--to", "0.5,0.2", "--samples", "4", "-o", folder / name});
    fuzz(folder / name, [&](const fs::path& path) {
      const Log log = read_log(path, puck);
      if (!std::ranges::is_sorted(log.time)) FAIL_CHECK("Its times are out of order.");
    });
  }
  fuzz(folder / "numpy/fortran_half.npz",
       [](const fs::path& path) { NpzReader(path).numbers("x"); });
}

TEST_CASE("Changed clouds and pictures are read or refused", "[fuzz]") {
  const ScratchFolder folder;
  std::string six;
  append_bytes(six, 1.F, 2.F, 3.F, 0.5F, 0.F, -1.F);
  std::string packed;
  append_bytes(packed, 25, 24, '\x17');
  const auto ply = [](const char* format) {
    return formatted(
        "ply\nformat {} 1.0\nelement vertex 2\nproperty float x\nproperty float y\n"
        "property float z\nelement edge 0\nproperty list uchar int ends\nend_header\n",
        format);
  };
  const std::string pcd =
      "VERSION 0.7\nFIELDS x y z\nSIZE 4 4 4\nTYPE F F F\nCOUNT 1 1 1\nWIDTH 2\nHEIGHT 1\n"
      "VIEWPOINT 0 0 0 1 0 0 0\nPOINTS 2\nDATA ";
  const std::string rows = "1 2 3\n0.5 0 -1\n";
  const std::map<std::string, std::string> clouds{
      {"text.ply", ply("ascii") + rows},
      {"binary.ply", ply("binary_little_endian") + six},
      {"text.pcd", pcd + "ascii\n" + rows},
      {"binary.pcd", pcd + "binary\n" + six},
      {"packed.pcd", pcd + "binary_compressed\n" + packed + six},
      {"cloud.xyz", "x y z\n" + rows},
      {"cloud.npy", npy_preamble("<f4", std::array<size_t, 2>{2, 3}) + six}};
  for (const auto& [name, bytes] : clouds) fuzz(folder.write(name, bytes), read_cloud);
  fuzz(folder.write("grey.png", encode_png({3, 2, std::vector<std::uint8_t>(24, 99)})), read_photo);
}

}  // namespace
}  // namespace kinescope::test
