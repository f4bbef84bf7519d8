#include <catch2/generators/catch_generators.hpp>
#include <nlohmann/json.hpp>

#include <numbers>

#include "engine/io/files.hpp"
#include "engine/io/npz.hpp"
#include "engine/robot/coordinates.hpp"
#include "kernels/runtime/formatted.hpp"
#include "tests/support/command.hpp"
#include "tests/support/devices.hpp"
#include "tests/support/files.hpp"
#include "tests/support/frame.hpp"

namespace kinescope::test {
namespace {

using Numbers = std::vector<double>;
using Words = std::vector<std::string>;

/// Runs `ik` on poses of one frame.
struct Solving {
  Solving(const std::string& robot, const char* link)
      : frame(robot, link),
        call{"ik", robot, "--frame", link, "--in", folder / "in.npz", "-o", folder / "out.npz"} {}

  Numbers random_rows(size_t count) {
    Numbers rows;
    while (count-- > 0) std::ranges::copy(frame.random_configuration(), back_inserter(rows));
    return rows;
  }

  void write(const Numbers& poses, const Numbers& current = {},
             const NamedTexts& names = {}) const {
    NamedArrays arrays;
    const size_t rows = poses.size() / 16;
    arrays["pose"] = Array({rows, 4, 4}, poses);
    if (!current.empty()) arrays["q"] = Array({rows, current.size() / rows}, current);
    write_npz(folder / "in.npz", arrays, names);
  }

  Outcome solve(Words options = {}) {
    options.insert(options.begin(), call.begin(), call.end());
    const Outcome outcome = succeed(options);
    const NpzReader file(folder / "out.npz");
    q = file.numbers("q").to_doubles();
    success = file.numbers("success").to_doubles();
    return outcome;
  }

  /// How many are reached. Requires that `success` is true to the letter, and limits are kept.
  size_t count_reached(const Numbers& poses, bool turns = true) const {
    const size_t width = frame.robot.home.size();
    for (size_t i = 0; i < success.size(); ++i) {
      const Numbers row(&q[width * i], &q[width * i] + width);
      const Placement target = placement_of(std::span(poses).subspan(16 * i));
      const bool is_there = distance_between(frame.at(row), target) < 1e-4 &&
                            (!turns || angle_between(frame.at(row), target) < 1e-3);
      CAPTURE(i);
      REQUIRE(frame.is_within_limits(row));
      REQUIRE(success[i] == (is_there ? 1 : 0));
    }
    return std::ranges::count(success, 1);
  }

  ScratchFolder folder;
  Frame frame;
  Words call;
  Numbers q;
  Numbers success;
};

DEVICE_TEST("ik moves every kind of joint but a floating base") {
  const std::string name = GENERATE("panda", "ur5", "rover", "go2", "random_mimic");
  const NpzReader file(fixture("pinocchio/" + name + ".npz"));
  const std::string link = file.texts("frame")[0];
  Solving solving(name == "random_mimic" ? fixture("pinocchio/random_mimic.urdf") : name,
                  link.c_str());
  const Robot& robot = solving.frame.robot;
  const Numbers states = file.numbers("q").to_doubles();
  const size_t base = robot.tree.floats() ? 7 : 0;
  Numbers poses;
  Numbers current;
  for (auto state = states.begin(); state != states.end(); state += robot.home.size()) {
    std::ranges::copy(solving.frame.matrices(
                          clamped(robot.tree, robot.limits, {state, state + robot.home.size()})),
                      back_inserter(poses));
    // A floating base has to be given. The rest starts at home.
    current.insert(current.end(), state, state + base);
    current.insert(current.end(), robot.home.begin() + base, robot.home.end());
  }
  solving.write(poses, current);
  solving.solve({"--device", std::string(to_string(device)), "--precision", "f32"});
  CAPTURE(name);
  CHECK(solving.count_reached(poses) == poses.size() / 16);
  CHECK(std::equal(current.begin(), current.begin() + base, solving.q.begin()));
}

DEVICE_TEST("ik says truly what it reached, and a seed repeats it") {
  Solving solving("panda", "panda_hand");
  Numbers poses = solving.frame.matrices(solving.random_rows(600));
  // The last third is pushed to the edge of the workspace, or past it.
  for (size_t i = 400 * 16 + 3; i < poses.size(); i += 16) poses[i] *= 1.5;
  solving.write(poses);
  Words options{"--device", std::string(to_string(device)), "--precision", GENERATE("f32", "f64"),
                "--json"};
  const Outcome outcome = solving.solve(options);
  const size_t reached = solving.count_reached(poses);
  CHECK(std::count(&solving.success[0], &solving.success[400], 1) == 400);
  CHECK(reached < 590);
  CHECK(nlohmann::json::parse(outcome.out)["solved"] == reached);
  CHECK_THAT(outcome.err, says(formatted("{} of 600 poses were not reached", 600 - reached)));

  const Numbers first = solving.q;
  solving.solve(options);
  CHECK((solving.q == first));
  options.insert(options.end(), {"--seed", "1"});
  solving.solve(options);
  CHECK((solving.q != first));
}

TEST_CASE("ik prefers the solution nearest the current pose") {
  const bool is_redundant = GENERATE(true, false);
  Solving solving(is_redundant ? "panda" : "ur5", is_redundant ? "panda_hand" : "tool0");
  constexpr size_t count = 300;
  const Numbers known = solving.random_rows(count);
  const Numbers poses = solving.frame.matrices(known);
  solving.write(poses, known);
  solving.solve();
  CHECK((solving.q == known));

  Numbers current = solving.random_rows(count);
  for (size_t i = 0; i < known.size(); ++i) current[i] = std::lerp(known[i], current[i], 0.2);
  solving.write(poses, current);
  solving.solve();
  CHECK(solving.count_reached(poses) == count);
  size_t further = 0;
  for (size_t first = 0, width = known.size() / count; first < known.size(); first += width) {
    double excess = 0;
    for (size_t i = first; i < first + width; ++i)
      excess += std::pow(solving.q[i] - current[i], 2) - std::pow(known[i] - current[i], 2);
    further += excess > 0.01 ? 1 : 0;
  }
  CHECK(further <= count / 50);
}

TEST_CASE("ik turns a continuous joint the short way, and can leave the orientation free") {
  Solving solving("double-pendulum", "tip");
  Numbers poses = solving.frame.matrices({0.5, 1});
  solving.write(poses, {100.9, -5});
  solving.solve();
  CHECK(largest_gap(solving.q, Numbers{0.5 + 32 * std::numbers::pi, 1 - 2 * std::numbers::pi}) <
        1e-9);

  poses[7] -= 0.05;
  solving.write(poses);
  solving.solve();
  CHECK(solving.count_reached(poses) == 0);
  solving.solve({"--position-only"});
  CHECK(solving.count_reached(poses, false) == 1);
}

TEST_CASE("ik moves a follower's leader, and keeps to a group and a limits file") {
  Solving finger("panda", "panda_rightfinger");
  const Robot& robot = finger.frame.robot;
  Numbers known = robot.home;
  known.back() = 0.03;
  const Words names = joint_names(robot.tree, robot.tree.independent_joints());
  finger.write(finger.frame.matrices(known));
  finger.solve({"--group", "hand"});
  CHECK(largest_gap(finger.q, Numbers{0.03}) < 1e-10);
  CHECK(NpzReader(finger.folder / "out.npz").texts("joint_names") == Words{names.back()});

  const std::string limits = finger.folder.write("limits.yaml", R"(joint_limits:
  panda_finger_joint1: {has_position_limits: true, min_position: 0, max_position: 0.021})");
  finger.solve({"--group", "hand", "--limits", limits, "--precision", "f32"});
  CHECK(finger.q == Numbers{0.021});
  CHECK(finger.success == Numbers{0});

  Solving hand("panda", "panda_hand");
  hand.write(hand.frame.matrices(known), {0.05, 0.2}, {{"joint_names", {names[7], names[0]}}});
  CHECK_THAT(hand.solve().err, says("panda_finger_joint1 was clamped"));
  CHECK(hand.q.back() == 0.04);
}

TEST_CASE("ik drives a mobile base a long way, and takes an empty batch") {
  Solving solving("rover", "tool");
  const Numbers poses = solving.frame.matrices({80, -40, 2, 0, 0.6, 0, 0.8, -1.2, 0.01});
  solving.write(poses);
  solving.solve();
  CHECK(solving.count_reached(poses) == 1);
  solving.write({});
  solving.solve();
  CHECK(solving.success.empty());
}

TEST_CASE("ik refuses bad poses, and leaves the earlier output") {
  Solving solving("panda", "panda_hand");
  const Numbers good = solving.frame.matrices(solving.random_rows(3));
  solving.write(good);
  solving.solve();
  const std::string earlier = read_file(solving.folder / "out.npz");
  const auto complaint = [&](std::initializer_list<int> places, double factor, double added = 0) {
    Numbers poses = good;
    for (const int place : places) poses[16 + place] = poses[16 + place] * factor + added;
    solving.write(poses);
    return refusal(solving.call);
  };
  CHECK_THAT(complaint({3}, NAN), says("in.npz: row 1 of 'pose' has a NaN"));
  CHECK_THAT(complaint({0, 1, 2}, 1.1), says("row 1 of 'pose' is not rigid"));
  CHECK_THAT(complaint({0, 1, 2}, -1), says("mirror image"));
  CHECK_THAT(complaint({12}, 1, 0.5), says("last column"));
  solving.write(good, {0, 0, 0});
  CHECK_THAT(refusal(solving.call), says("'q' has shape (3, 1), and needs (3, 8)"));
  solving.write(good, {0, NAN, 0}, {{"joint_names", {"panda_joint1"}}});
  CHECK_THAT(refusal(solving.call), says("row 1 of 'q' has a NaN"));
  solving.write(good, {0, 0, 0}, {{"joint_names", {"elbow"}}});
  CHECK_THAT(refusal(solving.call), says("'elbow' in its joint_names"));
  solving.call[3] = "panda_link0";
  CHECK_THAT(refusal(solving.call), says("no joint that may move carries panda_link0"));
  solving.call[3] = "panda_hand";
  solving.call.emplace_back("--floating");
  solving.write(good, Numbers(3 * 15));
  CHECK_THAT(refusal(solving.call), says("zero quaternion"));
  CHECK(read_file(solving.folder / "out.npz") == earlier);
}

}  // namespace
}  // namespace kinescope::test
