#include <catch2/generators/catch_generators.hpp>

#include <algorithm>

#include "engine/io/npz.hpp"
#include "engine/robot/coordinates.hpp"
#include "engine/robot/load_robot.hpp"
#include "kernels/runtime/registry.hpp"
#include "tests/support/devices.hpp"
#include "tests/support/files.hpp"

namespace kinescope::test {
namespace {

std::vector<double> outputs_of(const char* name, const Subject& subject, const KernelConfig& config,
                               const NpzReader& file) {
  const auto kernel = find_kernel(name).prepare(subject, config);
  std::vector<Array> arrays;
  std::vector<const void*> inputs;
  for (const Port& port : kernel->signature().inputs) {
    inputs.push_back(
        arrays.emplace_back(file.numbers(port.name).converted_to(config.precision)).data());
  }
  const size_t count = arrays[0].shape()[0];
  const Array output({count * kernel->signature().outputs[0].width()}, config.precision);
  kernel->run({inputs, std::array<void*, 1>{output.data()}, count});
  return output.to_doubles();
}

/// The file's poses of those links, state after state.
std::vector<double> poses_of(const NpzReader& file, const std::vector<Link>& links) {
  const std::vector<std::string> names = file.texts("link_names");
  const std::vector<double> all = file.numbers("poses").to_doubles();
  std::vector<double> poses;
  for (auto state = all.begin(); state != all.end(); state += 16 * names.size()) {
    for (const Link& link : links) {
      const auto pose = state + 16 * (std::ranges::find(names, link.name) - names.begin());
      poses.insert(poses.end(), pose, pose + 16);
    }
  }
  return poses;
}

void check_against_pinocchio(const std::string& name, const Robot& robot, Device device) {
  const NpzReader file(fixture("pinocchio/" + name + ".npz"));
  const Tree& tree = robot.tree;
  REQUIRE(joint_names(tree, tree.independent_joints()) == file.texts("joint_names"));
  const int frame = find_link(robot, file.texts("frame")[0]);

  for (const auto& [precision, tolerance] :
       {std::pair{Precision::f64, 1e-9}, {Precision::f32, 1e-5}}) {
    CAPTURE(name, to_string(precision));
    KernelConfig config{.device = device, .precision = precision};
    const auto error = [&](const char* kernel, bool has_wrench, const std::vector<double>& wanted) {
      return relative_error(outputs_of(kernel, {tree, frame, has_wrench}, config, file), wanted);
    };
    CHECK(error("pose", false, poses_of(file, {tree.links[frame]})) < tolerance);
    CHECK(error("link-poses", false, poses_of(file, tree.links)) < tolerance);
    CHECK(error("inverse-dynamics", false, file.numbers("tau").to_doubles()) < tolerance);
    config.live_parameters = true;
    CHECK(error("inverse-dynamics", true, file.numbers("tau_with_wrench").to_doubles()) <
          tolerance);
  }
}

DEVICE_TEST("Gallery robots' poses and torques match Pinocchio's") {
  const std::string name = GENERATE("panda", "ur5", "go2", "talos", "rover");
  check_against_pinocchio(name, load_robot(name, {.visuals = false}), device);
}

DEVICE_TEST("The iiwa14's and G1's poses and torques match Pinocchio's") {
  const std::string iiwa =
      optional_data("drake_models/iiwa_description/urdf/iiwa14_primitive_collision.urdf");
  const std::string g1 = optional_data("g1_description/g1_29dof_rev_1_0.urdf");
  check_against_pinocchio("iiwa14", load_robot(iiwa, {.visuals = false}), device);
  check_against_pinocchio("g1", load_robot(g1, {.floating = true, .visuals = false}), device);
}

}  // namespace
}  // namespace kinescope::test
