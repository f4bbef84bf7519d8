#include <catch2/catch_approx.hpp>
#include <catch2/generators/catch_generators.hpp>

#include <future>

#include "engine/io/npz.hpp"
#include "engine/robot/coordinates.hpp"
#include "engine/robot/load_robot.hpp"
#include "kernels/dynamics/displacement.hpp"
#include "kernels/dynamics/inverse_mass.hpp"
#include "kernels/runtime/registry.hpp"
#include "kernels/runtime/workload.hpp"
#include "kernels/trace/sheet_source.hpp"
#include "tests/support/command.hpp"
#include "tests/support/devices.hpp"
#include "tests/support/files.hpp"
#include "tests/support/kernels.hpp"

namespace kinescope::test {
namespace {

using Named = std::map<std::string, std::vector<double>>;
constexpr std::array second_order{"pose-hessian", "inverse-dynamics-hessian",
                                  "forward-dynamics-hessian", "step-hessian",
                                  "forward-dynamics-parameter-gradient"};

/// For one state.
Named results_of(Kernel& kernel, const Named& state) {
  std::vector<const void*> inputs;
  for (const Port& port : kernel.signature().inputs) inputs.push_back(state.at(port.name).data());
  Named results;
  std::vector<void*> outputs;
  for (const Port& port : kernel.signature().outputs)
    outputs.push_back((results[port.name] = std::vector(port.width(), std::nan(""))).data());
  kernel.run({inputs, outputs, 1});
  return results;
}

Named first_state(const NpzReader& file) {
  Named state;
  for (const char* name : {"q", "v", "a", "tau", "wrench"}) {
    if (!file.has(name)) continue;
    state[name] = file.numbers(name).to_doubles();
    state[name].resize(file.shape(name)[1]);
  }
  return state;
}

Robot floating_g1() {
  return load_robot(optional_data("g1_description/g1_29dof_rev_1_0.urdf"),
                    {.floating = true, .visuals = false});
}

Robot robot_named(const std::string& name) {
  if (name == "g1") return floating_g1();
  return load_robot(name.starts_with("random") ? fixture("pinocchio/" + name + ".urdf") : name,
                    {.floating = name.ends_with("floating"), .visuals = false});
}

/// Central differences of a kernel's outputs, with the coordinate as a last axis.
Named differences(const char* name, const Subject& subject, const Named& state,
                  const std::string& by) {
  constexpr double step = 1e-5;
  const auto kernel = find_kernel(name).prepare(subject, {});
  const dynamics::Model model = dynamics::constant_model(subject.tree, subject.convention);
  const size_t n = model.velocity_count;
  // The model has xyzw, whatever the convention.
  const auto roll = [&](std::vector<double> q, int places) {
    for (const Link& link : subject.tree.links) {
      if (subject.convention != Convention::mujoco || !link.joint.has_quaternion()) continue;
      const auto first = q.begin() + link.joint.quaternion_index();
      std::rotate(first, first + places, first + 4);
    }
    return q;
  };
  Named slopes;
  for (size_t k = 0; k < 2 * n; ++k) {
    const double change = k < n ? step : -step;
    Named moved = state;
    if (by == "q") {
      const std::vector<double> q = roll(state.at("q"), 1);
      trace::Vector way(n);
      way[k % n] = change;
      moved["q"] =
          roll(trace::constants_of(dynamics::displaced(model, {q.begin(), q.end()}, way)), 3);
    } else {
      moved[by][k % n] += change;
    }
    for (const auto& [output, values] : results_of(*kernel, moved)) {
      slopes[output].resize(values.size() * n);
      for (size_t i = 0; i < values.size(); ++i)
        slopes[output][i * n + k % n] += values[i] / (2 * change);
    }
  }
  return slopes;
}

TEST_CASE("A Hessian for a large batch has the numbers of one for a small batch") {
  const Robot robot = robot_named(GENERATE("panda", "bolt"));
  const char* name =
      GENERATE("inverse-dynamics-hessian", "forward-dynamics-hessian", "step-hessian");
  const Precision precision = GENERATE(Precision::f32, Precision::f64);
  constexpr size_t count = 35;
  std::vector<std::vector<double>> inputs;
  for (const Port& port : find_kernel(name).signature({robot.tree}).inputs) {
    std::vector<double>& numbers = inputs.emplace_back(count * port.width());
    for (size_t i = 0; i < numbers.size(); ++i) numbers[i] = std::sin(1.0 * i * inputs.size());
  }
  const auto outputs_for = [&](size_t batch) {
    return outputs_of(name, {robot.tree}, {.precision = precision, .batch = batch}, inputs, count);
  };
  CHECK((outputs_for(1024) == outputs_for(1)));
}

std::vector<double> step_differences(const Subject& subject, const Named& state) {
  const size_t n = subject.tree.velocity_count;
  std::vector<double> all(18 * n * n * n);
  for (size_t block = 0; const char* by : {"q", "v", "tau"}) {
    Named slopes = differences("step-gradient", subject, state, by);
    for (size_t entry = 0; entry < 6 * n * n; ++entry) {
      const size_t i = entry / (3 * n);
      const size_t j = entry % (3 * n);
      const double* from =
          j < 2 * n ? &slopes["A"][(i * 2 * n + j) * n] : &slopes["B"][(i * n + j - 2 * n) * n];
      std::copy_n(from, n, &all[(3 * entry + block) * n]);
    }
    ++block;
  }
  return all;
}

void check_against_differences(const Subject& subject, const Named& state,
                               const KernelConfig& config) {
  std::map<std::string, std::future<std::unique_ptr<Kernel>>> kernels;
  for (const char* name : second_order)
    kernels[name] =
        std::async(std::launch::async, &KernelEntry::prepare, &find_kernel(name), subject, config);
  const auto check = [&](const char* name, Named wanted) {
    for (const auto& [output, values] : results_of(*kernels[name].get(), state)) {
      CAPTURE(name, output);
      CHECK(relative_error(values, wanted[output]) < 2e-7);
    }
  };
  const auto slopes = [&](const char* name, const char* by) {
    return differences(name, subject, state, by);
  };

  check("pose-hessian", {{"H", slopes("jacobian", "q")["J"]}});
  Named by_v = slopes("inverse-dynamics-gradient", "v");
  check("inverse-dynamics-hessian",
        {{"d2tau_dq2", slopes("inverse-dynamics-gradient", "q")["dtau_dq"]},
         {"d2tau_dv2", by_v["dtau_dv"]},
         {"d2tau_dqdv", by_v["dtau_dq"]},
         {"dM_dq", slopes("mass-matrix", "q")["M"]}});
  Named by_q = slopes("forward-dynamics-gradient", "q");
  by_v = slopes("forward-dynamics-gradient", "v");
  check("forward-dynamics-hessian", {{"d2a_dq2", by_q["da_dq"]},
                                     {"d2a_dv2", by_v["da_dv"]},
                                     {"d2a_dqdv", by_v["da_dq"]},
                                     {"dMinv_dq", by_q["da_dtau"]}});
  check("step-hessian", {{"H", step_differences(subject, state)}});

  // −M⁻¹ Y, from kernels that are each checked against Pinocchio.
  const auto plain = [&](const char* name, const Named& at) {
    return results_of(*find_kernel(name).prepare(subject, {}), at);
  };
  Named moving = state;
  moving["a"] = plain("forward-dynamics", state)["a"];
  const std::vector<double> regressor = plain("regressor", moving)["Y"];
  const std::vector<double> inverse = plain("mass-matrix-inverse", state)["Minv"];
  const size_t n = subject.tree.velocity_count;
  const size_t columns = regressor.size() / n;
  std::vector<double> product(regressor.size());
  for (size_t k = 0; k < n * regressor.size(); ++k)
    product[k / n] -=
        inverse[k / n / columns * n + k % n] * regressor[k % n * columns + k / n % columns];
  check("forward-dynamics-parameter-gradient", {{"da_dpi", product}});
}

DEVICE_TEST("Second derivatives match Pinocchio's") {
  const std::string name = GENERATE("ur5", "go2", "g1");
  const Robot robot = robot_named(name);
  const NpzReader file(fixture("pinocchio/" + name + "_second_order.npz"));
  const Subject subject{robot.tree, robot.tree.independent_joints().back()};
  for (const char* kernel : {"inverse-dynamics-hessian", "pose-hessian"}) {
    for (const auto& [output, values] :
         results_of(*find_kernel(kernel).prepare(subject, {.device = device}), first_state(file))) {
      CAPTURE(name, output);
      CHECK(relative_error(values, file.numbers(output).to_doubles()) < 1e-9);
    }
  }
}

DEVICE_TEST("Second derivatives match differences of the gradients") {
  const std::string name =
      GENERATE("panda", "rover", "random_fixed", "random_floating", "random_mimic");
  CAPTURE(name);
  const Robot robot = robot_named(name);
  const NpzReader file(fixture("pinocchio/" + name + ".npz"));
  Subject subject{
      .tree = robot.tree, .frame = find_link(robot, file.texts("frame")[0]), .number = 0.3};
  check_against_differences(subject, first_state(file), {.device = device});
  if (name != "random_floating" && name != "random_mimic") return;

  // With inertias passed in, a wrench, and the other convention.
  subject.wrenches = Wrenches::at_frame;
  subject.number = 0.02;
  if (robot.tree.floats()) subject.convention = Convention::mujoco;
  check_against_differences(subject, first_state(file),
                            {.device = device, .live_parameters = true});
}

DEVICE_TEST("The floating G1's second derivatives match differences of its gradients") {
  const Robot robot = floating_g1();
  check_against_differences({.tree = robot.tree, .frame = robot.tool, .number = 0.01},
                            first_state(NpzReader(fixture("pinocchio/g1.npz"))),
                            {.device = device});
}

TEST_CASE("The floating G1's second derivatives fit 48 KB of shared memory", "[gpu]") {
  const Robot robot = floating_g1();
  const Subject subject{robot.tree, robot.tool};
  std::vector<std::pair<const KernelEntry*, std::future<std::unique_ptr<Kernel>>>> kernels;
  for (const Precision precision : {Precision::f32, Precision::f64}) {
    for (const char* name : second_order) {
      const KernelEntry& entry = find_kernel(name);
      KernelConfig config{.device = available(Device::cuda), .precision = precision};
      config.tuning = entry.default_tuning(subject, config);
      config.tuning->shared = 48;
      kernels.emplace_back(
          &entry, std::async(std::launch::async, &KernelEntry::prepare, &entry, subject, config));
    }
  }
  for (auto& [entry, future] : kernels) {
    CAPTURE(entry->name);
    const auto kernel = future.get();
    CHECK(kernel->occupancy(1 << 16)->shared_bytes <= 48 << 10);
    CHECK(Workload(*kernel, *entry->reference(subject), 301, Memory::device).error_of(*kernel) <
          entry->tolerance(kernel->config()));
  }
}

TEST_CASE("A sheet gives the same bits for any tuning, from any memory and in chunks", "[gpu]") {
  const Robot robot = robot_named(GENERATE("ur5", "panda"));
  const Subject subject{robot.tree, robot.tool};
  const KernelEntry& entry = find_kernel(GENERATE("inverse-dynamics-hessian", "step-hessian"));
  KernelConfig config{
      .device = available(Device::cuda), .precision = Precision::f32, .over_bus = true};
  const auto reference = entry.reference(subject);
  std::set<double> errors;
  for (const Tuning& tuning : {Tuning{.block_x = 64, .items = 3, .variant = trace::terms_global},
                               Tuning{.block_x = 256, .items = 5, .variant = trace::terms_shared},
                               Tuning{.block_x = 128, .variant = trace::terms_shared}}) {
    config.tuning = tuning;
    const auto kernel = entry.prepare(subject, config);
    for (const Memory memory : {Memory::device, Memory::pinned, Memory::pageable})
      errors.insert(Workload(*kernel, *reference, 9001, memory).error_of(*kernel));
  }
  CHECK(errors.size() == 1);
  CHECK(*errors.begin() < entry.tolerance(config));
}

TEST_CASE("One joint has second derivatives, and too many are refused") {
  Tree tree{.links = {Link{}}};
  const auto grow = [&] {
    tree.links.push_back({.parent = static_cast<int>(tree.links.size()) - 1,
                          .joint = {.type = JointType::revolute},
                          .inertial = {2, {0, 0, -0.5}}});
    tree.number_coordinates();
  };
  const KernelEntry& entry = find_kernel("inverse-dynamics-hessian");
  grow();
  // A pendulum's torque is m g l sin q.
  CHECK(results_of(*entry.prepare({tree}, {}),
                   {{"q", {0.4}}, {"v", {3}}, {"a", {1}}})["d2tau_dq2"][0] ==
        Catch::Approx(-9.81 * std::sin(0.4)));
  while (tree.velocity_count <= 64) grow();
  CHECK_THROWS_WITH(entry.prepare({tree}, {}), says("up to 64 degrees of freedom"));
}

}  // namespace
}  // namespace kinescope::test
