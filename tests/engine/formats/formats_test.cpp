#include <catch2/catch_approx.hpp>
#include <catch2/generators/catch_generators.hpp>
#include <nlohmann/json.hpp>

#include <algorithm>
#include <cmath>
#include <numbers>
#include <random>

#include "engine/io/files.hpp"
#include "engine/io/npz.hpp"
#include "engine/io/text.hpp"
#include "engine/motion/trajectory_file.hpp"
#include "tests/support/command.hpp"
#include "tests/support/files.hpp"

using namespace kinescope;
using namespace kinescope::test;
using Catch::Approx;
using Numbers = std::vector<double>;

namespace {

Robot bare(const std::string& name, bool floating = false) {
  return load_robot(name, {.floating = floating, .visuals = false});
}

Robot awkward() { return bare(fixture("formats/awkward.urdf")); }

Log read_text(const Robot& robot, std::string_view name, std::string_view text) {
  const ScratchFolder folder;
  return read_log(folder.write(name, text), robot);
}

/// Numbers of every size, which need all their digits.
Log random_log(const Robot& robot, size_t samples) {
  std::mt19937 random(samples);
  Log log;
  for (size_t row = 0; row < samples; ++row) {
    log.time.push_back(row / 1000.0);
    log.q.insert(log.q.end(), robot.home.begin(), robot.home.end());
    const auto next = [&] { return std::ldexp(random() / 4.3e9 - 0.5, -int(random() % 60)); };
    for (const Link& link : robot.tree.links) {
      if (link.joint.velocity_count() == 1)
        log.q[row * robot.tree.position_count + link.joint.q_index] = next();
    }
    for (Numbers* rates : {&log.v, &log.a, &log.effort})
      std::generate_n(std::back_inserter(*rates), robot.tree.velocity_count, next);
  }
  return log;
}

/// Returns its warnings.
std::string write(const std::string& path, const Robot& robot, const Log& log,
                  bool with_efforts = false) {
  return join(write_trajectory(path, Workspace(robot), robot.tree.independent_joints(),
                               {log.time, log.q, log.v, log.a, log.effort}, with_efforts));
}

}  // namespace

TEST_CASE("Formats: numbers and awkward names come back exactly") {
  const ScratchFolder folder;
  const std::string path = folder / GENERATE("log.csv", "log.npz", "LOG.JSON");
  const Robot robot = awkward();
  const Log log = random_log(robot, 3000);
  CHECK(write(path, robot, log).empty());
  const Log back = read_log(path, robot);
  CHECK(back.joints == robot.tree.independent_joints());
  CHECK((back.time == log.time && back.q == log.q && back.v == log.v && back.a == log.a));
  CHECK((back.effort == log.effort));
  CHECK(back.notes.empty());
}

TEST_CASE("Formats: a long JointTrajectory comes back exactly, and stops at its end") {
  const ScratchFolder folder;
  const Robot robot = bare("panda");
  Log log = random_log(robot, 4000);
  log.v.back() = 0.5;
  CHECK_THAT(write(folder / "log.yaml", robot, log, true), says("speed of 0.5"));
  const Log back = read_log(folder / "log.yaml", robot);
  std::ranges::fill(std::span(log.v).last(8), 0);
  CHECK((back.time == log.time && back.q == log.q && back.v == log.v && back.a == log.a));
  CHECK((back.effort == log.effort));

  // An error far into the file still has its line.
  const std::string text = read_file(folder / "log.yaml");
  CHECK_THROWS_WITH(read_text(robot, "log.yml", text + "- positions: [x]\n"),
                    says(formatted("line {}:", 1 + std::ranges::count(text, '\n'))));

  CHECK(write(folder / "log.yaml", robot, log).empty());
  CHECK(read_log(folder / "log.yaml", robot).effort.empty());
}

TEST_CASE("Formats: a JointTrajectory has only what its controller takes") {
  const ScratchFolder folder;
  const std::string path = folder / "log.yaml";
  const Robot robot = awkward();
  Log log = random_log(robot, 3);
  std::ranges::fill(log.effort, NAN);
  log.time = {0, 1e-10, 2e-10};
  CHECK_THAT(write(path, robot, log, true),
             says("leaves out ball") && says("1 ns apart") && says("efforts are unknown"));
  CHECK(read_log(path, robot).time == Numbers{0, 1e-9, 2e-9});
  CHECK(read_log(path, robot).joints.size() == 4);

  log.time = {1.7e9, 1.7e9 + 0.5, 1.7e9 + 1};
  write(path, robot, log);
  CHECK(read_log(path, robot).time == Numbers{0, 0.5, 1});
  log.time = {2, 3, 4};  // Time to get to the first point.
  write(path, robot, log);
  CHECK(read_log(path, robot).time == log.time);

  log.q[0] = NAN;
  CHECK_THROWS_WITH(write(path, robot, log), says("not finite"));
  CHECK(read_log(path, robot).time == log.time);
}

TEST_CASE("Formats: unknown torques are null in JSON, and stay unknown") {
  const ScratchFolder folder;
  const Robot robot = bare("double-pendulum");
  Log log = random_log(robot, 2);
  log.effort[1] = NAN;
  write(folder / "log.json", robot, log);
  CHECK(nlohmann::json::parse(read_file(folder / "log.json"))["tau"][0][1].is_null());
  CHECK(std::isnan(read_log(folder / "log.json", robot).effort[1]));
}

TEST_CASE("Formats: a simulation is written with its meshes, and as a bag") {
  const ScratchFolder folder;
  for (const char* name : {"swing.glb", "swing.mcap"})
    succeed({"simulate", "pendulum", "--from", "1", "--duration", "0.1", "-o", folder / name});
  const std::string glb = read_file(folder / "swing.glb");
  const auto word = [&](size_t at) { return *reinterpret_cast<const std::uint32_t*>(&glb[at]); };
  CHECK(word(8) == glb.size());
  const auto gltf = nlohmann::json::parse(glb.substr(20, word(12)));
  CHECK_FALSE(gltf.at("meshes").empty());
  const size_t times = gltf["animations"][0]["samplers"][0]["input"];
  CHECK(gltf["accessors"][times]["count"] == 101);
  CHECK(read_file(folder / "swing.mcap").ends_with("\x89MCAP0\r\n"));
  CHECK_THROWS_WITH(read_log(folder / "swing.mcap", bare("pendulum")), says("not read"));
}

TEST_CASE("Logs: each way of saving one gives the same motion") {
  using File = std::pair<const char*, const char*>;
  const auto [name, text] = GENERATE(
      File{"a.csv", "time,pivot/position\n0,-0.5\n0.25,1.5\n"},
      File{"a.csv", "\xEF\xBB\xBFTime;PIVOT/Position;\r\n\r\n0;-0,5;\r\n;;\r\n0,25;1,5;\r\n"},
      File{"a.tsv", "Run 4\ntime\t12:30\n\npivot\ttime\n\u22120,5\t0\n1,5\t0,25"},
      File{"a.csv",
           "\"note\",\"t\",\"pivot\"\r\"a,\rb\",\"0\",\"-0,5\"\r# pause\r,\"0,25\",\"1,5\"\r"},
      File{"a.txt", "# time pivot\n 0    -5e-1\n 0.25 +1.5\n"},
      File{"a.csv", ",time_ms,pivot_position (rad)\n0,0,-0.5\n1,250,1.5\n"},
      File{"a.csv", "time,pivot\n[ms],[rad]\n0,-0.5\n0,-0.5\n250,1.5\n"},
      File{"a.json", R"({"q": [[-0.5], ["1.5"]], "tau": [[NaN], [null]], "Time": [0, 0.25,]})"},
      File{"a.json", R"({"joint_names": ["x", "Pivot"], "points": [
        {"positions": [9, -0.5], "time_from_start": 0},
        {"positions": [9, 1.5], "effort": [], "time_from_start": {"nanosec": 250000000}}]})"},
      File{"a.yaml",
           "trajectory:\n  joint_names:\n  - pivot\n  points:\n  - positions: [-0.5]\n"
           "    velocities: &id001 [8]\n  - velocities: *id001\n    positions:\n    - 1.5\n"
           "    time_from_start: {secs: 0, nsecs: 250000000}\n---\n"});
  CAPTURE(text);
  const Log log = read_text(bare("pendulum"), name, text);
  CHECK(log.time == Numbers{0, 0.25});
  CHECK(log.q == Numbers{-0.5, 1.5});
  CHECK(log.v == Numbers{8, 8});
  CHECK(log.effort.empty());
}

TEST_CASE("Logs: an unclear one is refused with the place and the cause") {
  using Case = std::array<const char*, 3>;
  const auto [name, text, message] = GENERATE(
      Case{"a.csv", "", "named 'time'"}, Case{"a.csv", "time,pivot\n0,1\n", "one sample"},
      Case{"a.csv", "time,pivto\n0,1\n1,1\n", "It has pivto"},
      Case{"a.csv", "time,pivot\n0,1\n\n1,\n", "line 4: the position of pivot is blank"},
      Case{"a.csv", "time,pivot\n0,1\n1,inf\n", "line 3: 'inf' under 'pivot'"},
      Case{"a.csv", "time,pivot,x\n0,1,2\n1,1", "line 3: it has 2 cells"},
      Case{"a.csv", "time,pivot,x\n0,1,\"a\n1,1,b\n", "line 2: a quote"},
      Case{"a.csv", "time,pivot\n1,1\n1,2\n", "line 3: times must rise"},
      Case{"a.csv", "time;pivot\n0,5;1\n1.000;2\n", "line 2: the comma in '0,5'"},
      Case{"a.csv", "time\tpivot\n0\t1\n1,000\t2\n", "line 3: the comma in '1,000'"},
      Case{"a.csv", "time,pivot,Pivot/position\n0,1,1\n", "same position twice"},
      Case{"a.csv", "time,pivot (turns)\n0,1\n", "'turns'"},
      Case{"a.json", "{\"time\": [0, 1],\n\"q\": [[1], [2]", "line 2: it is not JSON"},
      Case{"a.json", "{\"time\": [0, 1],\n\"q\": [[1],\n[2, 3]]}", "line 3: a row of 'q' has 2"},
      Case{"a.json", R"({"time": [0, 1, 2], "q": [[1], [2]]})", "'q' has 2 rows"},
      Case{"a.json", R"({"time": [0, 1], "q": [[1, 1], [2, 2]]})", "the robot needs 1"},
      Case{"a.yaml", "name: x\n", "no trajectory"},
      Case{"a.yaml", "points:\n- positions: [1]\n  positions: [2]\n", "line 3: a point has"},
      Case{"a.yaml", "points:\n- time_from_start: {ms: 5}\n", "line 2: time_from_start has 'ms'"},
      Case{"a.yaml", "points: []\n---\npoints: []\n", "line 3: a second message"},
      Case{"a.npz", "time,pivot\n", "numpy.savez"});
  CHECK_THROWS_WITH(read_text(bare("pendulum"), name, text), says(name) && says(message));
}

TEST_CASE("Logs: a long CSV file keeps its rows and lines, with line ends in its quotes") {
  const std::string end = GENERATE("\n", "\r\n", "\r");
  constexpr size_t rows = 30'000;
  std::string text = "time;note;pivot" + end;
  for (size_t row = 0; row < rows; ++row)
    text += formatted("{0};\"{1:x<30}{2}{1:;<30}\";0,5{2}", row, "", end);
  const Log log = read_text(bare("pendulum"), "a.csv", text);
  CHECK((log.q == Numbers(rows, 0.5)));
  CHECK(log.time.back() == rows - 1);
  CHECK_THROWS_WITH(read_text(bare("pendulum"), "a.csv", text + "9e9;;x"),
                    says(formatted("line {}: 'x'", 2 * rows + 2)));
}

TEST_CASE("Logs: one past the size limit is refused before it is read") {
  const ScratchFolder folder;
  const std::string huge = folder.write("huge.csv", "time,pivot\n");
  std::filesystem::resize_file(huge, 9'000'000'000);
  CHECK_THROWS_WITH(read_log(huge, bare("pendulum")), says("8 GB is the most"));
  NamedArrays arrays;
  arrays["time"] = Array({most_samples + 1}, Precision::f16);
  write_npz(folder / "long.npz", arrays);
  CHECK_THROWS_WITH(read_log(folder / "long.npz", bare("pendulum")), says("10000000 samples"));
}

TEST_CASE("Logs: PlotJuggler's export is read, with its gaps and its mimic joint") {
  const Robot robot = bare("panda");
  const Log log =
      read_text(robot, "a.csv",
                "__time,/imu/x,/joint_states/panda_finger_joint1/position,"
                "/joint_states/panda_finger_joint2/position,/joint_states/panda_joint2/effort,"
                "/joint_states/panda_joint2/position\n"
                "1700000000.0,,0.01,7,5,1\n1700000000.25,3,,,,\n1700000000.5,,,,6,2\n"
                "1700000001.0,,,,7,3\n1700000001.0,,0.03,7,,\n");
  CHECK(log.time == Numbers{1.7e9, 1.7e9 + 0.5, 1.7e9 + 1});
  CHECK(log.joints.size() == 2);
  CHECK(log.q[8 + 1] == 2);
  CHECK(log.q[8 + 3] == robot.home[3]);
  CHECK(log.q[8 + 7] == Approx(0.02));
  CHECK(log.v[8 + 7] == Approx(0.02));
  CHECK(log.effort[8 + 1] == 6);
  CHECK(std::isnan(log.effort[8]));
  CHECK_THAT(join(log.notes), says("stay at home: panda_joint1, panda_joint3") && says("/imu/x"));
}

TEST_CASE("Logs: derived rates are of second order on uneven times") {
  const auto errors = [](double step) {
    std::string text = "time,pivot\n";
    for (int k = 0; k * step < 2; ++k) {
      const double time = step * (k + 0.3 * (k % 3));
      text += formatted("{},{}\n", time, std::sin(time));
    }
    const Log log = read_text(bare("pendulum"), "a.csv", text);
    std::array<double, 2> worst{};
    for (size_t k = 0; k < log.time.size(); ++k) {
      worst[0] = std::max(worst[0], std::abs(log.v[k] - std::cos(log.time[k])));
      worst[1] = std::max(worst[1], std::abs(log.a[k] + std::sin(log.time[k])));
    }
    return worst;
  };
  // Both end at the same place in the pattern of steps.
  const auto coarse = errors(2 / 29.5);
  const auto fine = errors(2 / 119.5);
  for (const size_t k : {0, 1}) CHECK(std::log2(coarse[k] / fine[k]) / 2 == Approx(2).margin(0.15));
}

TEST_CASE("Logs: stamps from 1970 lose no digits to the rates") {
  const char* point = GENERATE(".", "");  // Seconds, or nanoseconds.
  std::string text = "timestamp,pivot\n";
  for (int k = 0; k < 20; ++k)
    text += formatted("1700000000{}{:09},{}\n", point, k * 1'000'000, k * 1e-3);
  const Log log = read_text(bare("pendulum"), "a.csv", text);
  CHECK(log.time[1] == 1700000000.001);
  for (const double acceleration : log.a) CHECK(std::abs(acceleration) < 2e-3);
}

TEST_CASE("Logs: wrapped angles and flipped quaternions give steady rates") {
  // The base drives round a circle, facing along it, while the joint spins.
  std::string text =
      "time,pivot,root_joint.x,root_joint.y,root_joint.z,root_joint.qx,root_joint.qy,"
      "root_joint.qz,root_joint.qw\n";
  for (int k = 0; k <= 400; ++k) {
    const double t = k * 0.01;
    const double sign = k % 7 == 3 ? -1.001 : 1;
    text += formatted("{},{},{},{},1,0,0,{},{}\n", t, std::remainder(5 * t, 2 * std::numbers::pi),
                      2 * std::sin(t), -2 * std::cos(t), sign * std::sin(t / 2),
                      sign * std::cos(t / 2));
  }
  const Log log = read_text(bare("pendulum", true), "a.csv", text);
  const Numbers steady{2, 0, 0, 0, 0, 1, 5};
  for (size_t k = 0; k < log.v.size(); k += 3) {
    CHECK(log.v[k] == Approx(steady[k % 7]).margin(1e-3));
    CHECK(log.a[k] == Approx(0).margin(1e-3));
  }
  CHECK(log.q.back() == Approx(20));

  // A long step from rest to rest is no wrap.
  CHECK(read_text(bare("pendulum"), "a.csv", "time,pivot,pivot/velocity\n0,0,0\n9,5,0\n").q[1] ==
        5);
}
