#include <catch2/catch_approx.hpp>
#include <catch2/generators/catch_generators.hpp>
#include <nlohmann/json.hpp>

#include <algorithm>
#include <cmath>
#include <numbers>

#include "engine/io/files.hpp"
#include "engine/io/folders.hpp"
#include "engine/io/npz.hpp"
#include "library/api.hpp"
#include "tests/support/command.hpp"
#include "tests/support/devices.hpp"
#include "tests/support/files.hpp"

// The pendulum is 1 kg on a rod of 0.5 m. It turns about x, hangs at zero, and has up to 20 N·m.
namespace kinescope::test {
namespace {

using Catch::Approx;
using Words = std::vector<std::string>;

struct Scratch {
  ScratchFolder folder;
  std::string out = folder / "out.npz";

  Words command(const char* name, Words options) const {
    options.insert(options.begin(), {name, "pendulum", "-o", out});
    return options;
  }
  std::vector<double> read(const char* name) const {
    return NpzReader(out).numbers(name).to_doubles();
  }
};

DEVICE_TEST("A wrench, a tool offset and a payload's centre give a move's and a log's torques") {
  const Scratch it;
  const std::string log = it.folder / "log.npz";
  succeed({"trajectory", "pendulum", "--to", "1", "-o", log});
  // The tool is 0.7 m out and upside down, so the payload is 0.8 m out.
  Words options{"--tool-offset", "0,0,-0.2,3.141592653589793,0,0",
                "--payload",     "0.5,0,0,0.1",
                "--wrench",      "7,2,3,0.25,5,6",
                "--device",      std::string(to_string(device))};
  const bool is_log = GENERATE(false, true);
  for (const std::string& word : is_log ? Words{"--model-torques", log} : Words{"--to", "1"})
    options.push_back(word);
  CHECK_THAT(succeed(it.command(is_log ? "convert" : "trajectory", options)).err,
             says("A force of (7, 2, 3) N, in world axes, acts on tool_point"));
  const std::vector<double> q = it.read("q");
  const std::vector<double> a = it.read("a");
  std::vector<double> expected(q.size());
  for (size_t i = 0; i < q.size(); ++i) {
    expected[i] = (0.25 + 0.5 * 0.64) * a[i] + (0.5 + 0.5 * 0.8) * 9.81 * std::sin(q[i]) -
                  0.7 * (2 * std::cos(q[i]) + 3 * std::sin(q[i])) - 0.25;
  }
  CHECK(relative_error(it.read("tau"), expected) < 1e-10);
}

TEST_CASE("A list of numbers leaves the robot's name that follows it") {
  const std::string option = GENERATE("--base", "--wrench", "--tool-offset");
  CHECK(run_json({"inspect", option, "0,0,0.1", "ur5"})["dof"] == 6);
  CHECK_THAT(refusal({"inspect", option, "1,2,3,4,5,6,7,8,9", "ur5"}), says(option));
}

TEST_CASE_METHOD(Scratch, "A wrench slows a move, and one that is too much blocks it") {
  const std::string method = GENERATE("quintic", "optimal");
  const auto move = [&](const char* wrench) {
    return command("trajectory", {"--to", "0.2", "--method", method, "--wrench", wrench});
  };
  const double unhindered = run_json(move("0,0,0"))["duration"];
  CHECK(run_json(move("0,0,0,-18.9,0,0"))["duration"] > 1.05 * unhindered);
  CHECK(std::ranges::max(read("tau")) == Approx(20).margin(0.01));
  CHECK_THAT(refusal(move("0,0,0,-19.5,0,0")), says("gravity and the wrench alone are too much"));
  // Gravity's overload of a still joint would be excused.
  CHECK_THAT(refusal(command("trajectory", {"--to", "0", "--wrench", "0,0,0,-25,0,0"})),
             says("over its limit of 20"));
}

TEST_CASE_METHOD(Scratch, "The loads option splits a torque into its causes") {
  folder.write("rough.urdf", read_file(share_folder() / "assets/robots/pendulum.urdf"));
  folder.edit("rough.urdf", "<limit ", R"(<dynamics damping="0.5" friction="0.25"/><limit )");
  // At a steady 2 rad/s, from hanging to past level.
  std::string log = "time,pivot/position,pivot/velocity,pivot/acceleration\n";
  for (int i = 0; i <= 20'000; ++i)
    log += std::to_string(i / 2e4) + ',' + std::to_string(i / 1e4) + ",2,0\n";
  const Words words{"convert",
                    folder / "rough.urdf",
                    folder.write("log.csv", log),
                    "-o",
                    out,
                    "--loads",
                    "--payload",
                    "3",
                    "--wrench",
                    "0,0,0,-1,0,0"};
  const nlohmann::json joint = run_json(words)["loads"][0];
  CHECK(joint["peak"]["time"] == Approx(std::numbers::pi / 4).margin(1e-4));
  CHECK(joint["peak"]["gravity"] == Approx(4.905));
  CHECK(joint["peak"]["payload"] == Approx(3 * 4.905));
  CHECK(joint["peak"]["friction"] == Approx(1.25));
  CHECK(joint["peak"]["wrench"] == Approx(1));
  CHECK(joint["saturation"]["time"] == Approx(std::asin(17.75 / 19.62) / 2).margin(2e-3));
  CHECK(joint["most_payload"] == Approx(17.75 / 4.905 - 1));
  CHECK_THAT(succeed(words).out,
             says("pivot saturates first, at 0.56 s, chiefly from the payload."));
}

TEST_CASE_METHOD(Scratch, "A payload may not overload a joint that stays still") {
  // Held level, the rod takes 4.9 N·m, and each kilogram at its end as much again.
  const auto holding = [&](const char* payload) {
    return command("trajectory", {"--from", "90deg", "--to", "90deg", "--payload", payload});
  };
  succeed(holding("2"));
  CHECK_THAT(refusal(holding("4")), says("over its limit of 20"));
}

TEST_CASE_METHOD(Scratch, "convert says that a payload leaves a log's own efforts") {
  const std::string log = folder.write("log.csv", "time,pivot,pivot/effort\n0,0,1\n1,0,2\n");
  CHECK_THAT(succeed(command("convert", {log, "--payload", "1"})).err, says("--model-torques"));
  CHECK(read("tau") == std::vector{1.0, 2.0});
  CHECK_THAT(succeed(command("convert", {log, "--payload", "1", "--model-torques"})).err,
             !says("--model-torques"));
}

TEST_CASE_METHOD(Scratch, "Angles may be given in degrees, and lengths may not") {
  succeed(
      command("trajectory", {"--from", "pivot=-45deg", "--to", "0", "--base", "0,0,1,30deg,0,0"}));
  CHECK(read("q").front() == Approx(-std::numbers::pi / 4));
  CHECK(read("tau").back() == Approx(9.81 * 0.5 * 0.5));
  CHECK_THAT(refusal({"trajectory", "cart-pole", "--to", "1deg", "-o", out}), says("is a length"));
  CHECK(run(command("trajectory", {"--to", "0", "--base", "0,0,1deg"})).status == 2);
}

DEVICE_TEST("A simulation has the wrench, and each robot's payload at its centre") {
  const Scratch it;
  succeed(it.command("simulate", {"--drive", "passive", "--from", "1", "--duration", "0.01",
                                  "--payload", "1,0,0,-0.25", "--count", "8", "--spread-payload",
                                  "0.3", "--wrench", "0,4,0,0.5,0,0", "--precision", "f64",
                                  "--device", std::string(to_string(device))}));
  const std::vector<double> a = it.read("a");
  const std::vector<double> payloads = it.read("payload");
  CHECK(payloads[1] != payloads[0]);
  for (size_t robot = 0; const double mass : payloads) {
    const double torque = 0.5 * 4 * std::cos(1) + 0.5 - (0.5 + 0.75 * mass) * 9.81 * std::sin(1);
    CHECK(a[robot++ * a.size() / 8] == Approx(torque / (0.25 + mass * 0.75 * 0.75)));
  }
}

TEST_CASE_METHOD(Scratch, "No saturation keeps the stops and a file's torques") {
  folder.write("stopped.urdf", read_file(share_folder() / "assets/robots/pendulum.urdf"));
  folder.edit("stopped.urdf", "continuous", "revolute");
  folder.edit("stopped.urdf", "<limit ", R"(<limit lower="-1" upper="1" )");
  const Outcome outcome =
      succeed({"simulate", folder / "stopped.urdf", "--no-saturation", "-o", out, "--torques",
               folder.write("push.csv", "time,pivot/effort\n0,30\n1,30\n")});
  CHECK_THAT(outcome.err, says("torque") && !says("clips"));
  CHECK(read("tau").front() == 30);
  CHECK(read("a").front() == Approx(120));
  CHECK(read("q").back() == Approx(1).margin(0.02));
}

TEST_CASE_METHOD(Scratch, "What cannot use a wrench refuses it") {
  const std::string log = folder / "log.npz";
  succeed({"trajectory", "pendulum", "--to", "1", "-o", log});
  for (Words words : {command("optimise", {"--to", "1"}),
                      Words{"identify", "pendulum", log, "-o", folder / "found.json"},
                      command("eval", {"inverse-dynamics", "--in", log})}) {
    words.insert(words.end(), {"--wrench", "0,0,1"});
    CHECK_THAT(refusal(words), says("takes no account of a wrench"));
  }
  succeed(command("eval", {"mass-matrix", "--in", log, "--wrench", "0,0,1"}));

  const std::string pushed = fixture("workspaces/version5/tool.kinescope");
  CHECK_THAT(succeed({"generate", pushed, "gravity", "-o", folder / "arm.cuh"}).err,
             says("not compiled in"));
  v1::Context context({.device = v1::Device::cpu});
  CHECK_THROWS_WITH(context.prepare(v1::Robot(pushed), "gravity"), says("the workspace's wrench"));
}

TEST_CASE_METHOD(Scratch, "A payload may come before the robot") {
  succeed({"trajectory", "--payload", "1", "pendulum", "--to", "1", "-o", out});
  CHECK(read("tau").back() == Approx(9.81 * std::sin(1)));
}

TEST_CASE_METHOD(Scratch, "Wrong counts of a tool's numbers are refused") {
  const auto [option, numbers] =
      GENERATE(table<std::string, std::string>({{"--payload", "1,0"},
                                                {"--payload", "-1"},
                                                {"--wrench", "1,2,3,4"},
                                                {"--tool-offset", "1,2,3,4"}}));
  const Outcome outcome = run(command("trajectory", {"--to", "1", option, numbers}));
  CHECK(outcome.status != 0);
  CHECK_THAT(outcome.err, says(option));
}

TEST_CASE_METHOD(Scratch, "A payload that is found at an offset tool goes into the URDF") {
  const std::string log = folder / "log.npz";
  const std::string found = folder / "found.urdf";
  const std::string goal = "1,-1.2,1.4,-1,1,0.5";
  succeed(
      {"trajectory", "ur5", "--payload", "2,0,0,0.2", "--to", goal, "--duration", "3", "-o", log});
  succeed({"identify", "ur5", log, "--payload-only", "--tool-offset", "0,0,0.2", "--payload",
           "1,0.1,0,0", "-o", found});
  succeed({"trajectory", found, "--to", goal, "--duration", "3", "-o", out});
  CHECK(relative_error(read("tau"), NpzReader(log).numbers("tau").to_doubles()) < 2e-3);
}

TEST_CASE("An optimised motion with a payload is not taken for a log") {
  const ScratchFolder folder;
  CHECK_THAT(
      succeed({"optimise", "pendulum", "--to", "1", "--payload", "0.1", "-o", folder / "a.csv"})
          .err,
      !says("log"));
}

}  // namespace
}  // namespace kinescope::test
