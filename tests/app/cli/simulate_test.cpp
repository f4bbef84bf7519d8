#include <catch2/catch_approx.hpp>
#include <catch2/generators/catch_generators.hpp>
#include <nlohmann/json.hpp>

#include <algorithm>
#include <numbers>

#include "engine/io/files.hpp"
#include "engine/io/folders.hpp"
#include "engine/io/npz.hpp"
#include "engine/robot/gallery.hpp"
#include "engine/robot/load_robot.hpp"
#include "engine/simulation/insight.hpp"
#include "tests/support/command.hpp"
#include "tests/support/devices.hpp"
#include "tests/support/files.hpp"

namespace kinescope::test {
namespace {

using Catch::Approx;
using Words = std::vector<std::string>;

/// What `kinescope simulate` writes.
struct Run {
  Run(const std::string& robot, Words options, Device device = Device::cpu) {
    const ScratchFolder folder;
    options.insert(options.begin(), {"simulate", robot, "-o", folder / "run.npz", "--device",
                                     std::string(to_string(device))});
    messages = succeed(options).err;
    const NpzReader file(folder / "run.npz");
    for (const std::string& name : file.names()) {
      if (name != "joint_names") arrays[name] = file.numbers(name);
    }
  }

  std::vector<double> all(const std::string& name) const { return arrays.at(name).to_doubles(); }
  /// A negative row counts from the end.
  std::vector<double> row(const std::string& name, int index) const {
    const std::vector<double> values = all(name);
    const int width = arrays.at(name).shape().back();
    const auto first = (index < 0 ? values.end() : values.begin()) + index * std::ptrdiff_t{width};
    return {first, first + width};
  }
  Balance balance(const Tree& tree, int index) const {
    return balance_of(tree, {row("q", index), row("v", index), row("a", index), row("tau", index)});
  }

  NamedArrays arrays;
  std::string messages;
};

double largest(const std::vector<double>& values) {
  return std::abs(std::ranges::max(values, {}, [](double x) { return std::abs(x); }));
}

/// The gallery's pendulum, 1 kg at 0.5 m, with something added to its joint.
std::string pendulum_with(const ScratchFolder& folder, const std::string& extra,
                          const std::string& type = "continuous") {
  std::string urdf = read_file(share_folder() / "assets/robots/pendulum.urdf");
  urdf.replace(urdf.find("continuous"), 10, type);
  urdf.insert(urdf.find("<limit"), extra);
  return folder.write("pendulum.urdf", urdf);
}

const std::string tumbler = fixture("pinocchio/random_floating.urdf");
const Words tumbling{"--floating", "--no-ground", "--no-limits", "--from",
                     "0,0,1,0.1,0.2,0.3,0.9,1,-1,0.2"};

Words operator+(Words a, const Words& b) {
  a.insert(a.end(), b.begin(), b.end());
  return a;
}

DEVICE_TEST("A pendulum swings with the period of the elliptic integral") {
  const double period = 4 * std::sqrt(0.5 / 9.81) * std::comp_ellint_1(std::sin(1.0));
  const Run run("pendulum",
                {"--from", "2", "--duration", formatted("{}", period), "--integrator", "rk4"},
                device);
  CHECK(run.all("time").back() == period);
  CHECK(run.row("q", -1)[0] == Approx(2).margin(1e-9));
  CHECK(run.row("v", -1)[0] == Approx(0).margin(1e-8));
  CHECK(run.row("a", 0)[0] == Approx(-9.81 / 0.5 * std::sin(2)));
}

DEVICE_TEST("Euler is of the first order and RK4 of the fourth, on a floating base too") {
  const auto [integrator, order] = GENERATE(std::pair{"euler", 1}, std::pair{"rk4", 4});
  const ScratchFolder folder;
  const std::string torques =
      folder.write("tau.csv", "time,root_joint.x,root_joint.rz,joint_1,joint_4\n0,20,8,3,-2\n");
  const auto end = [&](const char* kind, const char* step) {
    return Run(tumbler,
               tumbling + Words{"--torques", torques, "--duration", "0.4", "--integrator", kind,
                                "--dt", step},
               device)
        .row("q", -1);
  };
  const std::vector<double> exact = end("rk4", "0.0002");
  const double ratio = relative_error(end(integrator, "0.004"), exact) /
                       relative_error(end(integrator, "0.002"), exact);
  CHECK(std::log2(ratio) == Approx(order).margin(0.15));
}

DEVICE_TEST("A free robot keeps its energy and momentum") {
  const ScratchFolder folder;
  const std::string kick =
      folder.write("tau.csv", "time,root_joint.x,root_joint.rz,joint_1\n0,100,20,10\n0.1,0,0,0\n");
  const Run run(tumbler,
                tumbling + Words{"--gravity", "0,0,0", "--torques", kick, "--duration", "2",
                                 "--substeps", "100", "--integrator", "rk4"},
                device);
  const Tree tree = load_robot(tumbler, {.floating = true}).tree;
  const Balance early = run.balance(tree, 1);
  const Balance late = run.balance(tree, -1);
  REQUIRE(early.kinetic > 1);
  CHECK(late.kinetic == Approx(early.kinetic).epsilon(1e-9));
  CHECK(glm::distance(late.linear_momentum, early.linear_momentum) <
        1e-7 * glm::length(early.linear_momentum));
  CHECK(glm::distance(late.angular_momentum, early.angular_momentum) <
        1e-7 * glm::length(early.angular_momentum));
}

TEST_CASE("Damping, friction and rotors act as written") {
  const ScratchFolder folder;
  const std::string push = folder.write("tau.csv", "time,pivot\n0,2\n");
  const auto speed = [&](const std::string& dynamics, const Words& more) {
    return Run(pendulum_with(folder, dynamics),
               more + Words{"--gravity", "0,0,0", "--torques", push, "--duration", "1"})
        .row("v", -1)[0];
  };
  CHECK(speed(R"(<dynamics damping="0.5"/>)", {"--integrator", "rk4"}) ==
        Approx(4 * (1 - std::exp(-2))).epsilon(1e-9));
  CHECK(speed(R"(<dynamics friction="0.5"/>)", {}) == Approx(1.5 / 0.25));
  CHECK(speed(R"(<dynamics friction="3"/>)", {}) < 1e-4);
  CHECK(speed(R"(<dynamics friction="3"/>)", {"--no-losses", "--rotor-inertia", "pivot=0.75"}) ==
        Approx(2));
  // Stepped explicitly, this much would diverge.
  for (const char* integrator : {"euler", "rk4"})
    CHECK(speed(R"(<dynamics damping="1e4"/>)", {"--integrator", integrator}) == Approx(2e-4));
}

TEST_CASE("Stops hold, and motors saturate") {
  const ScratchFolder folder;
  const std::string robot = pendulum_with(
      folder, R"(<limit lower="0.5" upper="2" effort="6" velocity="1"/>)", "revolute");
  const std::string integrator = GENERATE("euler", "rk4");
  const Run fallen(robot, {"--from", "1.9", "--duration", "2", "--integrator", integrator});
  CHECK(std::ranges::min(fallen.all("q")) > 0.49);
  CHECK(fallen.row("q", -1)[0] == Approx(0.5).margin(1e-4));
  CHECK(fallen.row("v", -1)[0] == Approx(0).margin(1e-6));
  CHECK_THAT(fallen.messages, says("pivot: velocity reaches"));

  const Run forced(robot,
                   {"--from", "1", "--torques", folder.write("tau.csv", "time,pivot\n0,50\n3,50\n"),
                    "--integrator", integrator});
  CHECK(largest(forced.all("tau")) == 6);
  CHECK(forced.row("q", -1)[0] == Approx(2).margin(1e-4));
  CHECK_THAT(forced.messages, says("the file's torque reaches 50"));
}

DEVICE_TEST("Each drive does its job") {
  const std::string goal = "0.5,-1,1,0.2,0.3,0.4";
  const std::vector<double> wanted{0.5, -1, 1, 0.2, 0.3, 0.4};
  CHECK(relative_error(
            Run("ur5", {"--from", goal, "--drive", "gravity", "--payload", "2", "--duration", "1"},
                device)
                .row("q", -1),
            wanted) < 1e-9);
  CHECK(relative_error(
            Run("ur5", {"--to", goal, "--drive", "computed-torque", "--duration", "5"}, device)
                .row("q", -1),
            wanted) < 1e-9);
  const auto sag = [&](const char* stiffness) {
    return relative_error(
        Run("ur5", {"--to", goal, "--stiffness", stiffness, "--duration", "6"}, device)
            .row("q", -1),
        wanted);
  };
  CHECK(sag("1") < 0.02);
  CHECK(sag("1") / sag("2") == Approx(2).epsilon(0.05));
}

TEST_CASE("PD holds an arm far from a home where its joints carry little") {
  const std::string iiwa =
      optional_data("drake_models/iiwa_description/urdf/iiwa14_primitive_collision.urdf");
  CHECK(relative_error(Run(iiwa, {"--to", "1,1,1,1,1,1,1", "--duration", "6"}).row("q", -1),
                       std::vector(7, 1.0)) < 0.04);
}

TEST_CASE("Stops hold along a chain that whips, unless it is long enough to diverge") {
  const int links = GENERATE(10, 30);
  std::string urdf = R"(<robot name="chain"><link name="0"/>)";
  for (int i = 1; i <= links; ++i) {
    urdf += formatted(
        R"(<link name="{0}"><inertial><origin xyz="0 0 -0.05"/><mass value="0.2"/><inertia ixx="2e-4" iyy="2e-4" izz="1e-4"/></inertial></link>
      <joint name="j{0}" type="revolute"><parent link="{1}"/><child link="{0}"/><origin xyz="0 0 -0.1"/><axis xyz="0 1 0"/><limit lower="-0.3" upper="0.3"/></joint>)",
        i, i - 1);
  }
  const ScratchFolder folder;
  const std::string chain = folder.write("chain.urdf", urdf + "</robot>");
  const Words sideways{"--gravity", "9.81,0,0", "--duration", "3"};
  if (links == 10) CHECK(largest(Run(chain, sideways).all("q")) < 0.4);
  if (links == 30)
    CHECK_THAT(refusal(Words{"simulate", chain, "-o", folder / "out.csv"} + sideways),
               says("diverged"));
}

TEST_CASE("An exported trajectory's torques make its motion") {
  const ScratchFolder folder;
  const std::string file = folder / GENERATE("move.csv", "move.npz");
  succeed({"trajectory", "double-pendulum", "--from", "0.1,0.2", "--to", "0.8,-0.5", "--samples",
           "5001", "-o", file});
  CHECK(relative_error(
            Run("double-pendulum", {"--torques", file, "--dt", "1e-4", "--integrator", "rk4"})
                .row("q", -1),
            std::vector{0.8, -0.5}) < 2e-3);
}

TEST_CASE("Torque files are read as spreadsheets save them, or refused with the cause") {
  const ScratchFolder folder;
  const auto torques = [&](const std::string& text) {
    return Run("pendulum", {"--torques", folder.write("tau.csv", text)}).all("tau");
  };
  const std::vector<double> plain = torques("time,pivot\n0,1.5\n0.01,-2\n");
  CHECK(plain[9] == 1.5);
  CHECK(plain[10] == -2);
  CHECK(
      torques("\xEF\xBB\xBFsep=;\r\n\"Time\"; pivot/effort;\r\n\r\n7;1,5;\r\n7,01;-2;\r\n;;\r\n") ==
      plain);
  const auto complaint = [&](const std::string& text) {
    return refusal({"simulate", "pendulum", "--torques", folder.write("tau.csv", text),
                    "--duration", "1", "-o", folder / "out.csv"});
  };
  CHECK_THAT(complaint("time,pivot\n0,1\n1,one\n"), says("line 3") && says("'one'"));
  CHECK_THAT(complaint("time,pivot\n0,1,5\n"), says("line 2") && says("point for decimals"));
  CHECK_THAT(complaint("time,pivto\n0,1\n"), says("'pivto'") && says("pivot"));
  CHECK_THAT(complaint("time,pivot\n1,1\n0,1\n"), says("must rise"));
  CHECK_FALSE(std::filesystem::exists(folder / "out.csv"));
}

DEVICE_TEST("A file's wrenches push the tool, in each format") {
  // With no gravity, the pendulum's 0.25 kg m² takes 1 N m of its own and 2 more for 0.1 s.
  const ScratchFolder folder;
  NamedArrays arrays;
  arrays["time"] = Array({3}, std::vector{0.0, 0.1, 0.2});
  arrays["tau"] = Array({3, 1}, std::vector(3, 1.0));
  std::vector<double> wrench(18);
  wrench[3] = 2;
  arrays["wrench"] = Array({3, 6}, wrench);
  write_npz(folder / "push.npz", arrays);
  folder.write("push.csv", "time,pivot,Wrench/TX (Nm)\n0,1,2\n0.1,1,0\n0.2,1,0\n");
  folder.write("push.json", R"({"time": [0, 0.1, 0.2], "tau": [[1], [1], [1]],
    "wrench": [[0, 0, 0, 2, 0, 0], [0, 0, 0, 0, 0, 0], [0, 0, 0, 0, 0, 0]]})");
  for (const char* name : {"push.npz", "push.csv", "push.json"}) {
    const Run run("pendulum", {"--gravity", "0,0,0", "--torques", folder / name}, device);
    CHECK(run.row("v", -1)[0] == Approx((1 * 0.2 + 2 * 0.1) / 0.25));
  }

  // A force alone, which bears the weight at the tip, leaves any drive nothing to do.
  const std::string lift = folder.write("lift.csv", "time,wrench/fz\n0,9.81\n1,9.81\n");
  for (const char* drive : {"passive", "pd"}) {
    CHECK(Run("pendulum", {"--from", "1", "--drive", drive, "--torques", lift}, device)
              .row("q", -1)[0] == Approx(1).margin(1e-12));
  }
  CHECK_THAT(refusal({"simulate", "pendulum", "-o", folder / "out.csv", "--torques",
                      folder.write("bad.csv", "time,pivot,wrench/my\n0,1,2\n1,1,2\n")}),
             says("'wrench/my'") && says("ty"));
}

DEVICE_TEST("A torque file's first velocities are the start's, unless --from is given") {
  const ScratchFolder folder;
  const auto final_angles = [&](const std::string& file, const Words& more = {}) {
    const Run run("pendulum", Words{"--gravity", "0,0,0", "--torques", file} + more, device);
    return run.all("q");
  };
  const std::string log =
      folder.write("log.csv", "time,pivot/velocity,pivot/effort\n0,2,0\n0.1,9,0\n");
  CHECK(std::abs(final_angles(log, {"--from", "0.3"}).back() - 0.3) < 1e-12);
  const std::vector<double> coasted = final_angles(log);
  CHECK(std::abs(coasted.back() - coasted.front() - 0.2) < 1e-9);

  NamedArrays arrays;
  arrays["time"] = Array({2}, std::vector{0.0, 0.1});
  arrays["tau"] = Array({3, 2, 1}, std::vector<double>(6));
  arrays["q"] = Array({1, 1, 1}, std::vector{0.0});
  arrays["v"] = Array({3, 1, 1}, std::vector{1.0, -2.0, 0.0});
  write_npz(folder / "batch.npz", arrays);
  CHECK(relative_error(final_angles(folder / "batch.npz", {"--substeps", "100"}),
                       std::vector{0.0, 0.1, 0.0, -0.2, 0.0, 0.0}) < 1e-9);
}

DEVICE_TEST("Each robot of a batch has its own torques, wrench and start") {
  const ScratchFolder folder;
  NamedArrays arrays;
  arrays["time"] = Array({3}, std::vector{0.0, 0.1, 0.2});
  arrays["tau"] = Array({2, 3, 1}, std::vector{1.0, 2.0, 0.0, -3.0, 0.0, 0.0});
  arrays["q"] = Array({2, 1, 1}, std::vector{0.5, -1.0});
  std::vector<double> wrench(12);
  wrench[9] = 0.5;
  arrays["wrench"] = Array({2, 1, 6}, wrench);
  write_npz(folder / "batch.npz", arrays);
  const Words replay{"--gravity", "0,0,0", "--torques", folder / "batch.npz"};
  const Run run("pendulum", replay + Words{"--integrator", "rk4", "--substeps", "100"}, device);
  REQUIRE(run.arrays.at("q").shape() == std::vector<size_t>{2, 3, 1});
  CHECK(relative_error(run.all("v"), std::vector{0.0, 0.4, 1.2, 0.0, -1.0, -0.8}) < 1e-12);
  CHECK(relative_error(run.all("q"), std::vector{0.5, 0.52, 0.6, -1.0, -1.05, -1.14}) < 1e-12);

  const Words call = Words{"simulate", "pendulum", "-o", folder / "out.npz"} + replay;
  CHECK_THAT(refusal(call + Words{"--count", "5"}), says("2 robots"));
  arrays["tau"].values<double>()[4] = NAN;
  write_npz(folder / "batch.npz", arrays);
  CHECK_THAT(refusal(call), says("robot 1 of 'tau'"));
}

TEST_CASE("An ensemble's file replays every robot") {
  const ScratchFolder folder;
  succeed({"simulate", "double-pendulum", "--drive", "gravity", "--count", "4", "--spread-start",
           "0.5", "--duration", "0.05", "-o", folder / "first.npz"});
  CHECK(relative_error(Run("double-pendulum", {"--torques", folder / "first.npz"}).all("q"),
                       NpzReader(folder / "first.npz").numbers("q").to_doubles()) < 1e-9);
}

DEVICE_TEST("A dropped quadruped comes to rest with the ground bearing its weight") {
  const Run run(
      "go2",
      {"--from", "root_joint.z=0.8", "--drive", "pd", "--duration", "3", "--precision", "f32"},
      device);
  CHECK(run.row("v", 200)[2] == Approx(-9.81 * 0.2).epsilon(1e-4));
  const Robot robot = load_robot("go2", {.visuals = false});
  CHECK(run.row("q", -1)[2] == Approx(robot.home[2]).margin(0.02));
  CHECK(largest(run.row("v", -1)) < 0.01);
  const Balance balance = run.balance(robot.tree, -1);
  CHECK(balance.external[2] == Approx(-balance.gravity[2]).epsilon(1e-3));
}

TEST_CASE("Every gallery robot is stable as opened") {
  for (const GalleryEntry& entry : gallery()) {
    CAPTURE(entry.name);
    const Run run(entry.name, {"--drive", "pd", "--duration", "4", "--substeps", "50"});
    // Some topple, and some have motors too weak for their weight, so they need not be still.
    const bool is_weak = run.messages.find("cannot hold") != std::string::npos;
    CHECK(largest(run.row("v", -1)) < (is_weak ? 3 : 0.1));
  }
}

DEVICE_TEST("An ensemble's first robot is the nominal one, and the rest spread as asked") {
  const Words common{"--from",  "1",          "--payload", "2",          "--drive",
                     "gravity", "--duration", "0.2",       "--substeps", "200"};
  const Run many("pendulum", common + Words{"--count", "3000", "--spread-payload", "0.25"}, device);
  REQUIRE(many.arrays.at("q").shape() == std::vector<size_t>{3000, 2, 1});
  CHECK(many.row("q", 1) == Run("pendulum", common).row("q", 1));
  const std::vector<double> payloads = many.all("payload");
  const std::vector<double> accelerations = many.all("a");
  double squares = 0;
  for (size_t i = 0; i < payloads.size(); ++i) {
    squares += (payloads[i] - 2) * (payloads[i] - 2);
    REQUIRE(accelerations[2 * i] ==
            Approx((2 - payloads[i]) / (1 + payloads[i]) * 9.81 / 0.5 * std::sin(1)).margin(1e-9));
  }
  CHECK(std::sqrt(squares / 3000) == Approx(0.25).epsilon(0.05));
}

DEVICE_TEST("A diverging rollout is stopped and flagged") {
  const ScratchFolder folder;
  const Words wild{
      "--drive", "computed-torque", "--no-limits", "--from", "0", "--to", "1", "--duration", "2"};
  CHECK_THAT(
      refusal(Words{"simulate", "pendulum", "-o", folder / "out.csv", "--damping", "100"} + wild),
      says("diverged") && says("--dt"));
  CHECK_FALSE(std::filesystem::exists(folder / "out.csv"));

  const Run many("pendulum",
                 wild + Words{"--count", "200", "--spread-gain", "3", "--substeps", "100"}, device);
  CHECK_THAT(many.messages, says("robots diverged"));
  CHECK(largest(many.all("v")) < std::numbers::pi / 0.001);
  // Explicit damping is stable while the step times its gain is under two.
  const std::vector<double> gains = many.all("gain");
  const std::vector<double> flags = many.all("diverged");
  for (size_t i = 0; i < gains.size(); ++i) {
    if (std::abs(gains[i] * 80 * 0.001 - 2) > 0.2) CHECK(flags[i] == (gains[i] > 25 ? 1 : 0));
  }
}

TEST_CASE("Joints that carry nothing are named, and still simulated") {
  CHECK_THAT(Run("bravo7", {"--duration", "0.1"}).messages,
             says("given a rotor inertia") && says("bravo_finger1_joint"));
}

}  // namespace
}  // namespace kinescope::test
