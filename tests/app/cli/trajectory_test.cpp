#include <catch2/catch_approx.hpp>
#include <catch2/generators/catch_generators.hpp>
#include <nlohmann/json.hpp>

#include <cmath>

#include "engine/io/files.hpp"
#include "engine/io/npz.hpp"
#include "tests/support/command.hpp"
#include "tests/support/devices.hpp"
#include "tests/support/files.hpp"

namespace kinescope::test {
namespace {

using Catch::Approx;

double peak_slope(const std::vector<double>& values, double step) {
  double peak = 0;
  for (size_t i = 1; i < values.size(); ++i) {
    peak = std::max(peak, std::abs(values[i] - values[i - 1]) / step);
  }
  return peak;
}

DEVICE_TEST("A pendulum's trajectory and torque follow the closed forms") {
  const std::string method = GENERATE("cubic", "quintic");
  const ScratchFolder folder;
  succeed({"trajectory",
           "pendulum",
           "--from",
           "-0.5",
           "--to",
           "1.5",
           "--duration",
           "4",
           "--samples",
           "41",
           "--method",
           method,
           "--payload",
           "0.5",
           "--gravity",
           "0,0,-3",
           "--rotor-inertia",
           "pivot=0.125",
           "--device",
           std::string(to_string(device)),
           "-o",
           folder / "out.csv"});
  auto columns = read_columns(folder / "out.csv");
  REQUIRE(columns["time"].size() == 41);
  CHECK(columns["pivot/position"].back() == 1.5);
  for (int i = 0; i <= 40; ++i) {
    const double u = i / 40.0;
    const auto power = [u](int n) { return std::pow(u, n); };
    const auto [s, rate, change] =
        method == "cubic"
            ? std::array{3 * power(2) - 2 * power(3), 6 * u - 6 * power(2), 6 - 12 * u}
            : std::array{10 * power(3) - 15 * power(4) + 6 * power(5),
                         30 * power(2) - 60 * power(3) + 30 * power(4),
                         60 * u - 180 * power(2) + 120 * power(3)};
    const double q = -0.5 + 2 * s;
    const double a = 2 * change / 16;
    CHECK(columns["time"][i] == Approx(4 * u));
    CHECK(columns["pivot/position"][i] == Approx(q).margin(1e-12));
    CHECK(columns["pivot/velocity"][i] == Approx(2 * rate / 4).margin(1e-12));
    CHECK(columns["pivot/acceleration"][i] == Approx(a).margin(1e-12));
    CHECK(columns["pivot/effort"][i] ==
          Approx((1.5 * 0.25 + 0.125) * a + 1.5 * 3 * 0.5 * std::sin(q)).margin(1e-12));
  }
}

TEST_CASE("The default duration just reaches whichever limit binds") {
  const auto [goal, column, limit] = GENERATE(table<std::string, std::string, double>(
      {{"0.05", "acceleration", 120}, {"3", "velocity", 12}, {"40", "position", 8}}));
  const ScratchFolder folder;
  succeed({"trajectory", "pendulum", "--to", goal, "--samples", "20001", "-o", folder / "out.csv"});
  auto columns = read_columns(folder / "out.csv");
  const auto slope = [&](const std::string& name) {
    return peak_slope(columns["pivot/" + name], columns["time"][1]);
  };
  CHECK(slope(column) == Approx(limit).epsilon(1e-3));
  CHECK(slope("position") <= 8 * 1.000001);
  CHECK(slope("velocity") <= 12 * 1.000001);
  CHECK(slope("acceleration") <= 120 * 1.000001);
}

TEST_CASE("A heavy payload slows the move to the torque limit, or is refused") {
  const ScratchFolder folder;
  const auto result = run_json({"trajectory", "pendulum", "--to", "1.5", "--payload", "3", "--from",
                                "1.2", "--samples", "5001", "-o", folder / "out.csv"});
  CHECK(result["bottleneck"] == "torque of pivot");
  const double peak = std::ranges::max(read_columns(folder / "out.csv")["pivot/effort"]);
  CHECK((peak <= 20 && peak > 19.99));
  CHECK_THAT(refusal({"trajectory", "pendulum", "--to", "1.5", "--payload", "4", "-o",
                      folder / "out.csv"}),
             says("gravity alone"));
}

TEST_CASE("A move that breaks a limit leaves the earlier file, unless overridden") {
  const ScratchFolder folder;
  const std::string out = folder.write("out.csv", "earlier");
  std::vector<std::string> hurried{"trajectory", "panda",     "--to", "1",  "--duration",
                                   "0.2",        "--samples", "2",    "-o", out};
  CHECK_THAT(refusal(hurried), says("panda_joint1: velocity") && says("--ignore-limits"));
  CHECK_THAT(refusal({"trajectory", "panda", "--to", "panda_joint4=0.5", "-o", out}),
             says("panda_joint4: position"));
  CHECK(read_file(out) == "earlier");

  hurried.emplace_back("--ignore-limits");
  CHECK_THAT(succeed(hurried).err, says("warning"));
  CHECK(read_columns(out)["time"] == std::vector{0.0, 0.2});
}

TEST_CASE("A move may leave a start that is out of limits") {
  const ScratchFolder folder;
  CHECK_THAT(succeed({"trajectory", "panda", "--from", "0,0,0,0,0,0,0", "--to", "0,0,0,-1,0,1,0",
                      "-o", folder / "out.csv"})
                 .err,
             says("gets no worse"));
}

TEST_CASE("A move may relieve an overloaded joint, but not leave it overloaded") {
  const ScratchFolder folder;
  const auto to = [&](const char* goal) {
    return run({"trajectory", "pendulum", "--payload", "4", "--from", "1.5", "--to", goal, "-o",
                folder / "out.csv"});
  };
  CHECK(to("0").status == 0);
  CHECK(to("1.4").status == 1);
}

TEST_CASE("A payload goes on the arm that moves") {
  const ScratchFolder folder;
  CHECK_THAT(refusal({"trajectory", "talos", "--group", "r_arm", "--to", "arm_right_4_joint=-1.5",
                      "--payload", "20", "-o", folder / "out.csv"}),
             says("kg is at ") && says("arm_right_4_joint: torque"));
}

TEST_CASE("Goals that would be misread or dropped are pointed out") {
  const ScratchFolder folder;
  const std::string out = folder / "out.csv";
  CHECK_THAT(refusal({"trajectory", "go2", "--to", "0.1,0.8,-1.5", "-o", out}),
             says("12 for the joints"));
  CHECK_THAT(refusal({"trajectory", "rover", "--to", "0,0,0,1", "-o", out}), says("quaternion"));
  CHECK_THAT(
      succeed({"trajectory", "panda", "--group", "hand", "--to", "panda_joint1=1", "-o", out}).err,
      says("outside the group") && says("panda_joint1"));
  CHECK(run_json({"trajectory", "go2", "--to", "root_joint.z=1", "-o", out})["bottleneck"] ==
        "velocity of root_joint.z");
}

TEST_CASE("A group chooses the joints in an .npz") {
  const ScratchFolder folder;
  succeed({"trajectory", "panda", "--group", "arm", "--to", "0.5", "--samples", "9", "-o",
           folder / "out.npz"});
  const NpzReader file(folder / "out.npz");
  CHECK(file.texts("joint_names").back() == "panda_joint7");
  CHECK(file.numbers("time").shape() == std::vector<size_t>{9});
  for (const char* name : {"q", "v", "a", "tau"}) {
    CHECK(file.numbers(name).shape() == std::vector<size_t>{9, 7});
  }
  CHECK(file.numbers("q").to_doubles()[8 * 7] == 0.5);
}

TEST_CASE("A floating base turns along the shortest arc, and is called suspended") {
  const ScratchFolder folder;
  const Outcome outcome = succeed({"trajectory", "go2", "--from", "0,0,0,0,0,0,1", "--to",
                                   "0,0,0,0,0,-1,-1", "--samples", "3", "-o", folder / "out.csv"});
  CHECK_THAT(outcome.err, says("suspended"));
  auto columns = read_columns(folder / "out.csv");
  CHECK(columns["root_joint.qz/position"][1] == Approx(std::sin(std::numbers::pi / 8)));
  CHECK(columns["root_joint.rz/velocity"][1] ==
        Approx(1.875 * std::numbers::pi / 2 / columns["time"][2]));
}

TEST_CASE("Bad moves are refused with the cause") {
  const auto [option, value, cause] = GENERATE(table<std::string, std::string, std::string>({
      {"--from", "1,2,3", "--from"},
      {"--from", "crouch", "crouch"},
      {"--duration", "0", "duration"},
      {"--speed", "2", "speed"},
      {"--samples", "1", "samples"},
      {"--samples", "99999999999", "samples"},
      {"--group", "legs", "legs"},
  }));
  const ScratchFolder folder;
  CHECK_THAT(
      refusal({"trajectory", "pendulum", "--to", "1", option, value, "-o", folder / "o.csv"}),
      says(cause));
  CHECK(is_empty(folder.path()));
}

}  // namespace
}  // namespace kinescope::test
