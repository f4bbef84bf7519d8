#include "engine/identification/identification.hpp"

#include <catch2/catch_approx.hpp>
#include <nlohmann/json.hpp>

#include <random>

#include "engine/io/files.hpp"
#include "engine/io/text.hpp"
#include "engine/motion/motion_kernels.hpp"
#include "engine/motion/trajectory_file.hpp"
#include "engine/robot/urdf_edit.hpp"
#include "tests/support/command.hpp"
#include "tests/support/devices.hpp"
#include "tests/support/files.hpp"

namespace kinescope::test {
namespace {

using Catch::Approx;

Workspace bare(const std::string& robot) {
  return Workspace(load_robot(robot, {.visuals = false, .settles_home = false}));
}

/// Every link heavier or lighter, with its centre moved, and every joint with friction.
Workspace perturbed(Workspace workspace) {
  for (int i = 0; const Link& link : workspace.robot->tree.links) {
    const double factor = 1 + 0.25 * std::sin(3 * i + 1);
    const auto& [mass, centre, inertia] = link.inertial;
    workspace.setup.link_inertials[i] = {
        factor * mass, centre + 0.01 * glm::cos(glm::dvec3(i, 2 * i, 3 * i)), factor * inertia};
    if (link.joint.velocity_count() == 1)
      workspace.setup.joint_losses[i] = {0.2 + 0.05 * i, 0.9 - 0.04 * i};
    ++i;
  }
  return workspace;
}

/// By the inverse dynamics, which share nothing with the regressor or the fit.
std::vector<double> torques(const Workspace& workspace, const Log& log) {
  MotionKernels kernels(workspace, {});
  std::vector<double> tau = kernels.torques(log.q, log.v, log.a);
  for (const Link& link : kernels.tree().links) {
    const Joint& joint = link.joint;
    for (size_t i = joint.v_index; joint.velocity_count() == 1 && i < tau.size();
         i += kernels.tree().velocity_count) {
      const double rate = joint.multiplier() * log.v[i];
      if (rate != 0)
        tau[i] += joint.multiplier() * (joint.damping * rate + std::copysign(joint.friction, rate));
    }
  }
  return tau;
}

struct Swing {
  size_t joints = 99;  ///< The first so many move.
  double pace = 1;
  double size = 1;
  double position_noise = 0;
  double torque_noise = 0;
  size_t rows = 6000;
  double step = 0.002;
};

Log swung(const Workspace& truth, const Swing& swing) {
  const Tree& tree = truth.robot->tree;
  Log log{.joints = tree.independent_joints()};
  std::erase_if(log.joints, [&](int link) { return tree.links[link].joint.velocity_count() > 1; });
  log.joints.resize(std::min(log.joints.size(), swing.joints));
  for (size_t row = 0; row < swing.rows; ++row) {
    const double time = log.time.emplace_back(swing.step * row);
    std::vector<double> q = truth.robot->home;
    std::vector<double> v(tree.velocity_count);
    std::vector<double> a = v;
    for (const int link : log.joints) {
      const Joint& joint = tree.links[link].joint;
      for (const double base : {0.9, 2.3, 4.7}) {
        const double rate = swing.pace * base * (1 + 0.3 * std::sin(7 * link + 5 * base));
        const double size = swing.size * (joint.is_hinge() ? 0.7 : 0.1) / base;
        const double angle = rate * time + link * base;
        q[joint.q_index] += size * std::sin(angle);
        v[joint.v_index] += size * rate * std::cos(angle);
        a[joint.v_index] -= size * rate * rate * std::sin(angle);
      }
    }
    for (auto [to, from] : {std::pair{&log.q, &q}, {&log.v, &v}, {&log.a, &a}})
      to->insert(to->end(), from->begin(), from->end());
  }
  log.effort = torques(truth, log);
  std::mt19937 random(swing.rows);
  std::normal_distribution<double> normal;
  for (double& effort : log.effort) effort += swing.torque_noise * normal(random);
  for (size_t i = 0; i < log.q.size() && !tree.floats(); ++i)
    log.q[i] += swing.position_noise * normal(random);
  return log;
}

/// Joint k's torque is off by `size`, to either side in turn.
Log with_offsets(Log log, size_t joints, double size) {
  for (size_t i = 0; i < log.effort.size(); ++i)
    log.effort[i] += i % joints % 2 == 0 ? size : -size;
  return log;
}

Workspace carrying(Workspace workspace, double payload) {
  workspace.setup.payload = payload;
  return workspace;
}

/// Every joint goes one way in 3 s, between rests, in rows of 5 ms.
Log one_move(const Workspace& truth, double torque_noise) {
  Log log{.joints = truth.robot->tree.independent_joints()};
  for (int row = 0; row < 800; ++row) {
    const double s = std::clamp((log.time.emplace_back(0.005 * row) - 0.5) / 3, 0.0, 1.0);
    for (const auto& [start, way] :
         {std::pair{0.0, 1.5}, {-1.2, 0.6}, {1, -0.5}, {0, 1}, {0.5, 0.5}, {0, 1}}) {
      log.q.push_back(start + way * s * s * s * (10 - 15 * s + 6 * s * s));
      log.v.push_back(way * 10 * std::pow(s * (1 - s), 2));
      log.a.push_back(way * 20 / 3 * s * (1 - s) * (1 - 2 * s));
    }
  }
  log.effort = torques(truth, log);
  std::mt19937 random(log.time.size());
  std::normal_distribution<double> normal;
  for (double& effort : log.effort) effort += torque_noise * normal(random);
  return log;
}

Identification identified(Workspace workspace, Log log, IdentifyOptions options = {},
                          Device device = Device::cpu) {
  workspace.log = std::make_shared<Log>(std::move(log));
  return identify(workspace, options, {.device = device});
}

/// Of a model's torques on another motion, as a share of them.
double error_of(const Workspace& model, const Workspace& truth, size_t joints = 99) {
  const Log other = swung(truth, {.joints = joints, .pace = 1.37, .size = 0.9, .rows = 1500});
  const std::vector<double> predicted = torques(model, other);
  double errors = 0;
  double all = 0;
  for (size_t i = 0; i < predicted.size(); ++i) {
    errors += std::pow(predicted[i] - other.effort[i], 2);
    all += std::pow(other.effort[i], 2);
  }
  return std::sqrt(errors / all);
}

Workspace with(Workspace workspace, const Identification& found) {
  apply(found, workspace);
  return workspace;
}

Estimate named(const std::vector<Estimate>& all, const std::string& name) {
  const auto found = std::ranges::find(all, name, &Estimate::name);
  REQUIRE(found != all.end());
  return *found;
}

std::string saved(const ScratchFolder& folder, const Workspace& workspace, const Log& log) {
  const std::string path = folder / "log.npz";
  write_trajectory(path, workspace, log.joints, {log.time, log.q, log.v, log.a, log.effort});
  return path;
}

}  // namespace

DEVICE_TEST("A perturbed Panda's base parameters and friction are found from noisy positions") {
  const Workspace model = bare("panda");
  const Workspace truth = perturbed(model);
  const Log log = swung(truth, {.joints = 7, .position_noise = 2e-4, .torque_noise = 0.05});
  const Identification found = identified(model, log, {}, device);
  CHECK(found.device == device);
  CHECK(found.inertial_count == 43);
  CHECK(found.base_parameters.size() == 43 + 21);
  CHECK(found.determined_count == 43 + 21);

  // With the truth as the model, the base parameters' model values are the true ones.
  const Identification exact = identified(truth, log);
  double squares = 0;
  for (const Estimate& base : found.base_parameters) {
    const double error =
        (base.value - named(exact.base_parameters, base.name).model) / base.deviation;
    CAPTURE(base.name, base.deviation);
    CHECK(std::abs(error) < 4);
    CHECK(base.deviation < (base.name.ends_with(".offset") ? 0.05 : 0.02));
    squares += error * error;
  }
  CHECK(std::sqrt(squares / found.base_parameters.size()) > 0.3);
  CHECK(named(found.parameters, "panda_joint2.friction").value == Approx(0.82).epsilon(0.03));
  CHECK(error_of(model, truth, 7) > 0.05);
  CHECK(error_of(with(model, found), truth, 7) < 0.002);

  const Estimate first_mass = named(found.parameters, "panda_link1.m");
  CHECK(first_mass.standing == Standing::undetermined);
  CHECK(first_mass.value == Approx(first_mass.model).epsilon(1e-3));
  CHECK(named(found.parameters, "panda_link7.m").standing == Standing::combined);
  CHECK(named(found.parameters, "panda_link5.mx").standing == Standing::determined);
  CHECK(formula_of(named(found.base_parameters, "panda_link1.Izz")) ==
        "panda_link1.Izz + panda_link2.Iyy");

  const Identification on_cpu = identified(model, log);
  for (size_t k = 0; k < found.parameters.size(); ++k)
    CHECK(found.parameters[k].value ==
          Approx(on_cpu.parameters[k].value).margin(1e-3 * found.parameters[k].deviation));
}

DEVICE_TEST("A 2 kg payload is weighed within 1% from a simulated log with noise") {
  const ScratchFolder folder;
  succeed({"simulate", "panda", "--payload", "2", "--via", "1,0.4,0.6,-1.2,0.8,2.4,0", "--to",
           "-0.6,-0.6,-0.4,-2.4,-0.8,1.2,1.5", "--duration", "5", "-o", folder / "clean.csv"});
  std::mt19937 random(folder.path().empty() ? 0 : 1);
  std::normal_distribution<double> normal;
  auto columns = read_columns(folder / "clean.csv");
  std::erase_if(columns, [](const auto& column) {
    return column.first.ends_with("/velocity") || column.first.ends_with("/acceleration");
  });
  std::string text = join(columns, [](const auto& column) { return column.first; }, ",");
  for (size_t row = 0; row < columns["time"].size(); ++row) {
    text += '\n' + join(
                       columns,
                       [&](const auto& column) {
                         const double noise = column.first == "time"              ? 0
                                              : column.first.ends_with("/effort") ? 0.3
                                                                                  : 1e-3;
                         return formatted("{}", column.second[row] + noise * normal(random));
                       },
                       ",");
  }
  // The payload that is set is only a first guess.
  const nlohmann::json report =
      run_json({"identify", "panda", folder.write("noisy.csv", text), "--payload-only", "--payload",
                "0.5", "--device", std::string(to_string(device)), "-o", folder / "report.json"});
  CHECK(report["payload"]["mass"] == Approx(2).epsilon(0.01));
  CHECK(report["payload"]["deviation"] < 0.1);
  CHECK(report == nlohmann::json::parse(read_file(folder / "report.json")));
}

TEST_CASE("One move with no noise is enough to weigh a payload") {
  const ScratchFolder folder;
  succeed({"simulate", "ur5", "--payload", "2", "--to", "1,-1.2,1.4,-1,1,0.5", "--duration", "4",
           "--drive", "computed-torque", "-o", folder / "move.npz"});
  succeed({"identify", "ur5", folder / "move.npz", "--payload-only", "-o", folder / "loaded.urdf"});
  const auto mass_of = [](const std::string& robot) {
    return run_json({"inspect", robot})["mass"].get<double>();
  };
  CHECK(mass_of(folder / "loaded.urdf") - mass_of("ur5") == Approx(2).epsilon(1e-3));
}

TEST_CASE("A payload off the tool's origin is found despite friction that the model lacks") {
  const Workspace model = bare("ur5");
  Workspace truth = model;
  truth.setup.joint_losses = perturbed(model).setup.joint_losses;
  REQUIRE(model.tree().links[model.setup.tool].inertial.mass == 0);
  truth.setup.link_inertials[model.setup.tool] = {2, {0.03, -0.05, 0.1}, glm::dmat3(0.004)};
  const Identification found = identified(
      model, swung(truth, {.position_noise = 1e-4, .torque_noise = 0.2}), {.payload_only = true});
  CHECK(found.payload.value().mass == Approx(2).epsilon(0.01));
  CHECK(glm::distance(found.payload.value().centre, {0.03, -0.05, 0.1}) < 0.002);
  CHECK(found.setup.joint_losses.empty());
  truth.setup.joint_losses.clear();
  CHECK(error_of(with(model, found), truth) < 0.002);
}

TEST_CASE("Offsets in the torques are found, and spoil neither a payload nor the links") {
  const Workspace model = bare("ur5");
  const Swing swing{.size = 0.5, .position_noise = 1e-4, .torque_noise = 0.1};
  const Identification loaded = identified(
      model, with_offsets(swung(carrying(model, 2), swing), 6, 1), {.payload_only = true});
  CHECK(loaded.setup.payload == Approx(2).epsilon(0.005));
  CHECK(loaded.joints[4].offset.value == Approx(1).margin(0.02));
  CHECK(loaded.joints[5].offset.value == Approx(-1).margin(0.02));
  CHECK((loaded.warnings.empty() && loaded.notes.empty()));

  const Workspace truth = perturbed(model);
  const Identification found = identified(model, with_offsets(swung(truth, swing), 6, 1));
  CHECK(error_of(with(model, found), truth) < 0.005);
  CHECK(found.setup.rotor_inertias.empty());
}

TEST_CASE("One move weighs a payload despite friction and offsets, and says how well") {
  const Workspace model = bare("ur5");
  Workspace truth = model;
  truth.setup.joint_losses = perturbed(model).setup.joint_losses;
  truth.setup.link_inertials[model.setup.tool] = {2, {0, 0, 0.1}, glm::dmat3(0.004)};
  const double offset = GENERATE(0, 1, -1);
  const Identification found =
      identified(model, with_offsets(one_move(truth, 0.2), 6, offset), {.payload_only = true});
  const Estimate& mass = found.parameters[0];
  CHECK(mass.value == Approx(2).margin(3 * mass.deviation));
  CHECK(mass.deviation < 0.05);
  CHECK(found.payload.value().centre.z == Approx(0.1).margin(3 * found.centre_deviation.z));
  CHECK(found.centre_deviation.z < 0.02);
  CHECK_THAT(join(found.warnings), says("The payload could be off by"));
  CHECK(std::ranges::count(split(summary_of(found)), "±") == 4);
}

TEST_CASE("Rotors that a log shows are allowed for and named, and are not taken for friction") {
  const Workspace model = bare("ur5");
  Workspace truth = model;
  for (const int link : model.robot->tree.independent_joints())
    truth.setup.rotor_inertias[link] = 0.5;
  const Swing swing{.position_noise = 1e-4, .torque_noise = 0.05};
  const Identification found = identified(model, swung(truth, swing));
  CHECK(found.setup.link_inertials.empty());
  CHECK(error_of(with(model, found), truth) < 0.002);

  const Identification loaded =
      identified(model, swung(carrying(truth, 2), swing), {.payload_only = true});
  CHECK(loaded.setup.payload == Approx(2).epsilon(0.003));
  CHECK(named(loaded.parameters, "elbow_joint.rotor").value == Approx(0.5).epsilon(0.03));
  CHECK_THAT(join(loaded.notes), says("wrist_3_joint=0.") && !says("friction"));
}

TEST_CASE("A weak joint's misfit is named, and is not put down to too little motion") {
  const Workspace model = bare("ur5");
  Log log = swung(model, {.torque_noise = 0.05});
  for (size_t row = 0; row < log.time.size(); ++row)
    log.effort[6 * row + 5] += std::sin(13 * log.time[row]);
  CHECK_THAT(join(identified(model, log).warnings),
             says("off the torques of wrist_3_joint by") && !says("too little motion"));
}

TEST_CASE("The small systematic errors of a log with no noise change no link") {
  const Workspace model = bare("ur5");
  // As an Euler step has it, the torques go with velocities that are half a step old.
  const auto stepped = [](const Workspace& truth) {
    Log log = one_move(truth, 0);
    for (size_t i = 0; i < log.v.size(); ++i) log.v[i] -= 0.006 * log.a[i];
    log.effort = torques(truth, log);
    return log;
  };
  const Identification found = identified(model, stepped(model));
  CHECK(found.setup.link_inertials.empty());
  for (const JointFit& joint : found.joints) CHECK(joint.after <= joint.before);

  const Identification loaded =
      identified(model, stepped(carrying(model, 5)), {.payload_only = true});
  CHECK(loaded.setup.payload == Approx(5).epsilon(0.002));
  CHECK(loaded.notes.empty());
}

TEST_CASE("A refusal names a cutoff that is its cause, and no other") {
  const Workspace model = bare("ur5");
  Log log = swung(carrying(model, 2), {.position_noise = 1e-3, .rows = 3000});
  CHECK_THROWS_WITH(identified(model, log, {.payload_only = true, .cutoff = 0.01}),
                    says("a cutoff of 0.01 Hz filters out"));
  CHECK_THROWS_WITH(identified(model, log, {.payload_only = true, .cutoff = 1e6}),
                    says("a cutoff of 1e+06 Hz lets in"));
  for (double& effort : log.effort) effort = -effort;
  CHECK_THROWS_WITH(identified(model, log, {.cutoff = 3}), says("signs and units"));
}

TEST_CASE("Identification minds the mounting, rotors, a payload, followers and a hanging base") {
  const std::string robot =
      GENERATE(as<std::string>(), "ur5", "solo8", fixture("pinocchio/random_mimic.urdf"));
  CAPTURE(robot);
  Workspace model = bare(robot);
  model.setup.payload = 0.4;
  model.setup.gravity = {0.5, 0, -5};
  model.setup.base_rpy = {1, 0.2, 0};
  Workspace truth = perturbed(model);
  const int first = swung(model, {.rows = 2}).joints.back();
  truth.setup.rotor_inertias[first] = 0.07;
  const Log log = swung(truth, {.rows = 4000});

  const Identification with_rotors = identified(model, log, {.rotors = true});
  CHECK(error_of(with(model, with_rotors), truth) < 1e-3);
  model.setup.rotor_inertias = truth.setup.rotor_inertias;
  const Identification found = identified(model, log);
  CHECK(found.setup.payload == 0.4);
  CHECK(found.setup.rotor_inertias == truth.setup.rotor_inertias);
  CHECK(error_of(with(model, found), truth) < 1e-3);
}

TEST_CASE("Gaps, glitches and missing efforts do not spoil a fit") {
  const Workspace model = bare("ur5");
  const Workspace truth = perturbed(model);
  Log log = swung(truth, {.position_noise = 1e-4, .torque_noise = 0.05});
  for (size_t row = 0; row < log.time.size(); ++row) {
    if (row >= 2000) log.time[row] += 60;
    if (row % 3 == 0 || row / 200 == 20) log.effort[6 * row + 1] = NAN;
    if (row / 20 == 50) log.effort[6 * row + 2] += 40;
    if (row == 3000) log.q[6 * row] += 0.5;
    log.effort[6 * row + 4] = 0;
  }
  const Identification found = identified(model, log);
  CHECK(found.joints.size() == 5);
  CHECK_THAT(join(found.notes), says("wrist_2_joint") && says("far from the rest"));
  CHECK(named(found.parameters, "wrist_2_joint.friction").standing == Standing::undetermined);
  Workspace fitted = with(model, found);
  const int unlogged = model.robot->tree.find_joint("wrist_2_joint").value();
  CHECK_FALSE(fitted.setup.joint_losses.contains(unlogged));
  fitted.setup.joint_losses[unlogged] = truth.setup.joint_losses.at(unlogged);
  CHECK(error_of(fitted, truth) < 0.003);
}

TEST_CASE("What a log cannot determine keeps the model's values, and a poor log is refused") {
  const Workspace model = bare("ur5");
  const Swing noisy{.position_noise = 1e-3, .torque_noise = 0.1, .rows = 3000};
  const auto log_with = [&](auto Swing::* member, auto value) {
    Swing swing = noisy;
    swing.*member = value;
    return swung(model, swing);
  };
  // The noise in still joints' positions must not pass for motion.
  const Identification found = identified(model, log_with(&Swing::joints, 1));
  CHECK(found.inertial_count == 1);
  CHECK(named(found.parameters, "shoulder_link.mx").standing == Standing::undetermined);
  CHECK(error_of(with(model, found), model) < 0.002);

  for (const bool payload_only : {false, true})
    CHECK_THROWS_WITH(identified(model, log_with(&Swing::size, 0), {payload_only}),
                      says("too little motion"));
  CHECK_THROWS_WITH(identified(model, log_with(&Swing::size, 0.005)), says("too little motion"));
  CHECK_THROWS_WITH(identified(model, log_with(&Swing::rows, 2)), says("too little motion"));
  Log log = swung(model, noisy);
  for (double& effort : log.effort) effort = -effort;
  CHECK_THROWS_WITH(identified(model, log), says("signs and units"));
  log.effort.clear();
  CHECK_THROWS_WITH(identified(model, log), says("it has no torques"));
}

TEST_CASE("The written URDF is valid, predicts the torques and finds its meshes") {
  const ScratchFolder folder;
  const Workspace truth = perturbed(bare("panda"));
  const std::string log = saved(
      folder, truth, swung(truth, {.joints = 7, .position_noise = 1e-4, .torque_noise = 0.3}));
  CHECK_THAT(succeed({"identify", "panda", log, "-o", folder / "mine.urdf"}).out,
             says("43 from the links' inertias"));
  const Workspace written(load_robot(folder / "mine.urdf", {.settles_home = false}));
  CHECK(written.robot->warnings().empty());
  CHECK(written.robot->visuals.size() == load_robot("panda").visuals.size());
  CHECK(error_of(written, truth, 7) < 0.005);

  const std::string before = read_file(folder / "mine.urdf");
  CHECK_THAT(refusal({"identify", folder / "mine.urdf", log, "-o", folder / "mine.urdf"}),
             says("the robot's own file"));
  CHECK_THAT(refusal({"identify", "ur5", log, "-o", folder / "mine.urdf"}), says("log.npz"));
  CHECK_THAT(refusal({"identify", "panda", log, "-o", folder / "mine.txt"}), says("Use .urdf"));
  CHECK(read_file(folder / "mine.urdf") == before);
}

TEST_CASE("An edited URDF keeps all its other bytes") {
  const ScratchFolder folder;
  folder.write("old/a&b.stl", "");
  const Robot robot = load_robot(folder.write("old/arm.urdf", R"(<?xml version='1.0'?>
<!-- 5 > 3 -->
<robot name="arm">
  <link name="base"><visual><geometry><mesh filename="a&amp;b.stl"/></geometry></visual></link>
  <link name='a&gt;'>
    <inertial><origin rpy="1 0 0" /> <mass  value = '1' />
      <inertia ixx="1" iyy="1"
               izz="1"/></inertial>
  </link>
  <link name="b" />
  <joint name="i" type="continuous"><parent link="base"/><child link="a>"/><dynamics damping="1"/></joint>
  <joint name="j" type="continuous"><parent link="a>"/><child link="b"/></joint>
</robot>
)"),
                                 {.visuals = false, .settles_home = false});
  Tree tree = robot.tree;
  tree.links[1].inertial = tree.links[2].inertial = {2, {0.5, 0, 0}, glm::dmat3(3)};
  tree.links[1].joint.friction = tree.links[2].joint.damping = 0.25;
  write_edited_urdf(folder / "new.urdf", robot, tree);
  CHECK(read_file(folder / "new.urdf") == R"(<?xml version='1.0'?>
<!-- 5 > 3 -->
<robot name="arm">
  <link name="base"><visual><geometry><mesh filename="old/a&#38;b.stl"/></geometry></visual></link>
  <link name='a&gt;'>
    <inertial><origin rpy="0 0 0" xyz="0.5 0 0" /> <mass  value = '2' />
      <inertia ixx="3" iyy="3"
               izz="3" ixy="0" ixz="0" iyz="0"/></inertial>
  </link>
  <link name="b" >
    <inertial><origin xyz="0.5 0 0"/><mass value="2"/><inertia ixx="3" ixy="0" ixz="0" iyy="3" iyz="0" izz="3"/></inertial>
  </link>
  <joint name="i" type="continuous"><parent link="base"/><child link="a>"/><dynamics damping="1" friction="0.25"/></joint>
  <joint name="j" type="continuous">
    <dynamics damping="0.25"/><parent link="a>"/><child link="b"/></joint>
</robot>
)");
}

TEST_CASE("Rows that are too far apart for differences are fitted with their own rates") {
  const Workspace model = bare("ur5");
  const Workspace truth = perturbed(model);
  const Identification found = identified(model, swung(truth, {.rows = 300, .step = 0.7}));
  CHECK(found.cutoff == 0);
  CHECK(error_of(with(model, found), truth) < 1e-5);
}

TEST_CASE("A robot that stands on the ground is refused") {
  const ScratchFolder folder;
  succeed({"simulate", "solo8", "--drive", "pd", "--duration", "1", "-o", folder / "stand.npz"});
  CHECK_THAT(refusal({"identify", "solo8", folder / "stand.npz", "-o", folder / "out.json"}),
             says("Contacts are not modelled"));
}

TEST_CASE("A robot with no inertias gets them") {
  const Workspace truth = perturbed(bare("ur5"));
  Robot empty = *truth.robot;
  for (Link& link : empty.tree.links) link.inertial = {};
  empty.has_inertia = false;
  const Workspace model(empty);
  const Workspace fitted = with(model, identified(model, swung(truth, {.torque_noise = 0.05})));
  CHECK(fitted.robot->has_inertia);
  CHECK(error_of(fitted, truth) < 0.002);
}

}  // namespace kinescope::test
