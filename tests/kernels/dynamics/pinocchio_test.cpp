#include <catch2/generators/catch_generators.hpp>

#include <algorithm>
#include <future>
#include <numbers>

#include "engine/io/npz.hpp"
#include "engine/robot/coordinates.hpp"
#include "engine/robot/load_robot.hpp"
#include "kernels/dynamics/inverse_mass.hpp"
#include "kernels/runtime/registry.hpp"
#include "kernels/trace/traced_kernel.hpp"
#include "tests/support/command.hpp"
#include "tests/support/devices.hpp"
#include "tests/support/files.hpp"

namespace kinescope::test {
namespace {

using NamedNumbers = std::map<std::string, std::vector<double>>;
constexpr double time_step = 0.05;

NamedArrays outputs_for_file(Kernel& kernel, const NpzReader& file) {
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
  const auto array = [&](const std::string& key) { return file.numbers(key).to_doubles(); };
  const double inverse_bound = std::max(1e-4, 1e-8 * std::ranges::max(array("condition")));

  // A humanoid's kernels are slow to compile for a GPU, so all are prepared at once.
  struct Case {
    std::future<std::unique_ptr<Kernel>> kernel;
    NamedNumbers wanted;  ///< Outputs that it leaves out are the file's arrays of their names.
    double tolerance;
  };
  std::vector<Case> cases;
  for (const Precision precision : {Precision::f64, Precision::f32}) {
    KernelConfig config{.device = device, .precision = precision};
    Subject subject{.tree = tree, .frame = frame, .number = time_step};
    const auto check = [&](const char* kernel, double single_tolerance,
                           const NamedNumbers& wanted = {}) {
      cases.push_back({std::async(std::launch::async, &KernelEntry::prepare, &find_kernel(kernel),
                                  subject, config),
                       wanted, precision == Precision::f64 ? 1e-9 : single_tolerance});
    };
    check("pose", 1e-5, {{"pose", poses_of(file, {tree.links[frame]})}});
    check("link-poses", 1e-5, {{"poses", poses_of(file, tree.links)}});
    check("gravity", 1e-5, {{"tau", array("gravity")}});
    check("nonlinear-effects", 1e-5, {{"tau", array("nonlinear")}});
    for (const char* kernel :
         {"inverse-dynamics", "jacobian", "jacobian-rate", "mass-matrix", "energy", "coriolis",
          "centroidal", "inverse-dynamics-gradient", "regressor"})
      check(kernel, 1e-5);
    for (const char* kernel : {"forward-dynamics", "mass-matrix-inverse", "operational-inertia",
                               "forward-dynamics-gradient", "step-gradient"})
      check(kernel, inverse_bound);
    check("step", inverse_bound, {{"q", array("next_q")}, {"v", array("next_v")}});
    if (precision == Precision::f32) continue;

    // With inertias passed in, and a wrench.
    config.live_parameters = true;
    subject.wrenches = Wrenches::at_frame;
    check("inverse-dynamics", 0, {{"tau", array("tau_with_wrench")}});
    check("inverse-dynamics-gradient", 0, {{"dtau_dq", array("dtau_dq_with_wrench")}});
    check("forward-dynamics-gradient", 0, {{"da_dq", array("da_dq_with_wrench")}});
    config.tuning = Tuning{.method = dynamics::factors};
    check("forward-dynamics", 0);
  }
  for (Case& one : cases) {
    const auto kernel = one.kernel.get();
    for (const auto& [output, values] : outputs_for_file(*kernel, file)) {
      CAPTURE(name, kernel->signature().name, output, to_string(kernel->config().precision));
      CHECK(relative_error(values.to_doubles(),
                           one.wanted.contains(output) ? one.wanted[output] : array(output)) <
            one.tolerance);
    }
  }
}

Robot random_robot(const std::string& name) {
  return load_robot(fixture("pinocchio/" + name + ".urdf"),
                    {.floating = name.ends_with("floating"), .visuals = false});
}

DEVICE_TEST("Gallery robots' kinematics and dynamics match Pinocchio's") {
  const std::string name = GENERATE("panda", "ur5", "go2", "rover");
  check_against_pinocchio(name, load_robot(name, {.visuals = false}), device);
}

DEVICE_TEST("Random trees' kinematics and dynamics match Pinocchio's") {
  const std::string name = GENERATE("random_fixed", "random_floating", "random_mimic");
  check_against_pinocchio(name, random_robot(name), device);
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

DEVICE_TEST("MuJoCo's convention gives MuJoCo's accelerations, steps and derivatives") {
  const NpzReader file(fixture("pinocchio/mujoco.npz"));
  const Robot robot = random_robot("random_floating");
  const Subject subject{.tree = robot.tree, .convention = Convention::mujoco, .number = time_step};
  const auto error = [&](const char* kernel, const char* output, const char* wanted) {
    return relative_error(
        outputs_for_file(*find_kernel(kernel).prepare(subject, {.device = device}), file)[output]
            .to_doubles(),
        file.numbers(wanted).to_doubles());
  };
  // MuJoCo diagonalises inertias to about this accuracy, and takes differences for A.
  CHECK(error("forward-dynamics", "a", "a") < 1e-6);
  CHECK(error("inverse-dynamics", "tau", "tau") < 1e-5);
  CHECK(error("step", "q", "next_q") < 1e-6);
  CHECK(error("step", "v", "next_v") < 1e-6);
  CHECK(error("step-gradient", "A", "A") < 1e-6);
}

TEST_CASE("eval takes a step's length from --dt or from the file, in MuJoCo's convention too") {
  const NpzReader file(fixture("pinocchio/mujoco.npz"));
  const ScratchFolder folder;
  std::vector<std::string> words{"eval",         fixture("pinocchio/random_floating.urdf"),
                                 "step",         "--floating",
                                 "--convention", "mujoco",
                                 "--in",         folder / "in.npz",
                                 "-o",           folder / "out.npz"};
  NamedArrays arrays;
  for (const char* name : {"q", "v", "tau"}) arrays[name] = file.numbers(name);
  write_npz(folder / "in.npz", arrays);
  CHECK_THAT(refusal(words), says("--dt"));

  if (GENERATE(true, false)) {
    arrays["dt"] = Array({}, std::array{time_step});
    write_npz(folder / "in.npz", arrays);
  } else {
    words.insert(words.end(), {"--dt", "0.05"});
  }
  succeed(words);
  CHECK(relative_error(NpzReader(folder / "out.npz").numbers("q").to_doubles(),
                       file.numbers("next_q").to_doubles()) < 1e-6);
}

TEST_CASE("A wrench for each link acts as one wrench does") {
  const NpzReader file(fixture("pinocchio/random_floating.npz"));
  const Robot robot = random_robot("random_floating");
  const size_t links = robot.tree.links.size();
  const std::vector<double> one = file.numbers("wrench").to_doubles();
  std::vector<double> all(one.size() * links);
  for (size_t k = 0; k < one.size(); ++k)
    all[(k / 6 * links + find_link(robot, "link_7")) * 6 + k % 6] = one[k];
  NamedArrays arrays;
  for (const char* name : {"q", "v", "a"}) arrays[name] = file.numbers(name);
  arrays["wrench"] = Array({one.size() / 6, links, 6}, all);
  const ScratchFolder folder;
  write_npz(folder / "in.npz", arrays);
  for (const auto& [kernel, output] :
       {std::pair{"inverse-dynamics", "tau"}, {"inverse-dynamics-gradient", "dtau_dq"}}) {
    succeed({"eval", robot.path, kernel, "--floating", "--in", folder / "in.npz", "-o",
             folder / "out.npz"});
    CHECK(relative_error(NpzReader(folder / "out.npz").numbers(output).to_doubles(),
                         file.numbers(std::string(output) + "_with_wrench").to_doubles()) < 1e-9);
  }
}

TEST_CASE("Forward dynamics undoes inverse with rotors, by either method") {
  const auto [name, method] = GENERATE(
      std::pair{"random_mimic", dynamics::factors}, std::pair{"random_fixed", dynamics::aba},
      std::pair{"random_floating", dynamics::aba}, std::pair{"random_floating", dynamics::factors});
  const NpzReader file(fixture(formatted("pinocchio/{}.npz", name)));
  Tree tree = random_robot(name).tree;
  for (size_t i = 0; i < tree.links.size(); ++i) tree.links[i].joint.rotor_inertia = 0.1 * i;

  const ScratchFolder folder;
  NamedArrays arrays = outputs_for_file(*find_kernel("inverse-dynamics").prepare({tree}, {}), file);
  CHECK(relative_error(arrays["tau"].to_doubles(), file.numbers("tau").to_doubles()) > 1e-3);
  for (const char* array : {"q", "v"}) arrays[array] = file.numbers(array);
  write_npz(folder / "torques.npz", arrays);
  CHECK(relative_error(outputs_for_file(*find_kernel("forward-dynamics")
                                             .prepare({tree}, {.tuning = Tuning{.method = method}}),
                                        NpzReader(folder / "torques.npz"))["a"]
                           .to_doubles(),
                       file.numbers("a").to_doubles()) < 1e-11);
}

TEST_CASE("Forward dynamics names a joint that moves no mass") {
  Tree tree = load_robot("double-pendulum", {.visuals = false}).tree;
  const std::vector<int> joints = tree.independent_joints();
  int at_fault = joints[1];
  SECTION("at the end") {
    for (Link& link : std::span(tree.links).subspan(joints[1])) link.inertial = {};
  }
  SECTION("because the next joint can undo its motion") {
    at_fault = joints[0];
    tree.links[joints[0]].inertial = {};
    tree.links[joints[1]].origin = {};
  }
  for (const bool is_live : {false, true}) {
    CHECK_THROWS_WITH(find_kernel("forward-dynamics").prepare({tree}, {.live_parameters = is_live}),
                      says("no value: " + tree.links[at_fault].joint.name + "."));
  }
}

}  // namespace
}  // namespace kinescope::test
