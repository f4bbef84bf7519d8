#include <catch2/generators/catch_generators.hpp>

#include <algorithm>
#include <future>

#include "engine/io/npz.hpp"
#include "engine/robot/coordinates.hpp"
#include "engine/robot/load_robot.hpp"
#include "kernels/runtime/registry.hpp"
#include "tests/support/command.hpp"
#include "tests/support/devices.hpp"
#include "tests/support/files.hpp"

namespace kinescope::test {
namespace {

NamedArrays outputs_of(Kernel& kernel, const NpzReader& file) {
  const KernelConfig& config = kernel.config();
  const bool has_wrench = kernel.signature().inputs.back().name == "wrench";
  std::vector<Array> arrays;
  std::vector<const void*> inputs;
  for (const Port& port : kernel.signature().inputs) {
    const bool takes_wrench = port.name == "tau" && has_wrench;
    inputs.push_back(arrays
                         .emplace_back(file.numbers(takes_wrench ? "tau_with_wrench" : port.name)
                                           .converted_to(config.precision))
                         .data());
  }
  const size_t count = arrays[0].shape()[0];
  NamedArrays results;
  std::vector<void*> outputs;
  for (const Port& port : kernel.signature().outputs) {
    outputs.push_back(
        (results[port.name] = Array({count * port.width()}, config.precision)).data());
  }
  kernel.run({inputs, outputs, count});
  return results;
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

  // A humanoid's matrices are slow to compile for a GPU, so all kernels are prepared at once.
  struct Case {
    std::future<std::unique_ptr<Kernel>> kernel;
    std::vector<double> wanted;  ///< If empty, the file's array of each output's name.
    double tolerance;
  };
  std::vector<Case> cases;
  for (const Precision precision : {Precision::f64, Precision::f32}) {
    KernelConfig config{.device = device, .precision = precision};
    const auto check = [&](const char* kernel, const std::vector<double>& wanted = {},
                           double single_tolerance = 1e-5) {
      cases.push_back({std::async(std::launch::async, &KernelEntry::prepare, &find_kernel(kernel),
                                  Subject{tree, frame, config.live_parameters}, config),
                       wanted, precision == Precision::f64 ? 1e-9 : single_tolerance});
    };
    check("pose", poses_of(file, {tree.links[frame]}));
    check("link-poses", poses_of(file, tree.links));
    check("gravity", file.numbers("gravity").to_doubles());
    check("nonlinear-effects", file.numbers("nonlinear").to_doubles());
    for (const char* kernel :
         {"inverse-dynamics", "jacobian", "jacobian-rate", "mass-matrix", "energy"})
      check(kernel);
    for (const char* kernel : {"coriolis", "centroidal", "mass-matrix-inverse"})
      check(kernel, {}, 1e-4);
    // Rounding the torques to f32 already moves a light link's acceleration.
    check("forward-dynamics", {}, 1e-3);

    // With inertias passed in, and a wrench.
    config.live_parameters = true;
    check("inverse-dynamics", file.numbers("tau_with_wrench").to_doubles());
    if (precision == Precision::f64) check("forward-dynamics");
  }
  for (Case& one : cases) {
    const auto kernel = one.kernel.get();
    for (const auto& [output, values] : outputs_of(*kernel, file)) {
      CAPTURE(name, kernel->signature().name, output, to_string(kernel->config().precision));
      CHECK(relative_error(values.to_doubles(),
                           one.wanted.empty() ? file.numbers(output).to_doubles() : one.wanted) <
            one.tolerance);
    }
  }
}

DEVICE_TEST("Gallery robots' kinematics and dynamics match Pinocchio's") {
  const std::string name = GENERATE("panda", "ur5", "go2", "rover");
  check_against_pinocchio(name, load_robot(name, {.visuals = false}), device);
}

DEVICE_TEST("Talos's kinematics and dynamics match Pinocchio's") {
  check_against_pinocchio("talos", load_robot("talos", {.visuals = false}), device);
}

DEVICE_TEST("The iiwa14's and G1's kinematics and dynamics match Pinocchio's") {
  const std::string iiwa =
      optional_data("drake_models/iiwa_description/urdf/iiwa14_primitive_collision.urdf");
  const std::string g1 = optional_data("g1_description/g1_29dof_rev_1_0.urdf");
  check_against_pinocchio("iiwa14", load_robot(iiwa, {.visuals = false}), device);
  check_against_pinocchio("g1", load_robot(g1, {.floating = true, .visuals = false}), device);
}

TEST_CASE("Forward dynamics undoes inverse with rotors, and with a follower below its leader") {
  const std::string name = GENERATE("ur5", "go2");
  const NpzReader file(fixture("pinocchio/" + name + ".npz"));
  Tree tree = load_robot(name, {.visuals = false}).tree;
  const std::vector<int> joints = tree.independent_joints();
  for (const int link : joints) tree.links[link].joint.rotor_inertia = 0.1 * link;
  const Link follower{.name = "follower",
                      .parent = joints[4],
                      .origin = {.translation = {0.1, 0.2, 0}},
                      .joint = {.type = JointType::revolute,
                                .mimic = Mimic{joints[3], -1.5, 0.2},
                                .rotor_inertia = 0.3},
                      .inertial = {2, {0.1, 0, 0.3}, glm::dmat3(0.05)}};
  if (name == "ur5") tree.links.push_back(follower);
  tree.number_coordinates();

  const ScratchFolder folder;
  NamedArrays arrays = outputs_of(*find_kernel("inverse-dynamics").prepare({tree}, {}), file);
  for (const char* array : {"q", "v"}) arrays[array] = file.numbers(array);
  write_npz(folder / "torques.npz", arrays);
  CHECK(relative_error(outputs_of(*find_kernel("forward-dynamics").prepare({tree}, {}),
                                  NpzReader(folder / "torques.npz"))["a"]
                           .to_doubles(),
                       file.numbers("a").to_doubles()) < 1e-11);
}

TEST_CASE("Forward dynamics names a joint that moves no mass") {
  Tree tree = load_robot("double-pendulum", {.visuals = false}).tree;
  const int last = tree.independent_joints().back();
  for (Link& link : std::span(tree.links).subspan(last)) link.inertial = {};
  CHECK_THROWS_WITH(find_kernel("forward-dynamics").prepare({tree}, {}),
                    says(tree.links[last].joint.name));
  CHECK_THROWS_WITH(find_kernel("forward-dynamics").prepare({tree}, {.live_parameters = true}),
                    says("no mass"));
}

}  // namespace
}  // namespace kinescope::test
