#include <catch2/catch_approx.hpp>
#include <catch2/generators/catch_generators.hpp>
#include <glm/geometric.hpp>
#include <nlohmann/json.hpp>

#include <cmath>

#include "engine/io/files.hpp"
#include "engine/io/npz.hpp"
#include "engine/robot/load_robot.hpp"
#include "engine/robot/summary.hpp"
#include "tests/support/command.hpp"
#include "tests/support/devices.hpp"
#include "tests/support/files.hpp"

namespace kinescope::test {
namespace {

using Catch::Approx;
using Columns = std::map<std::string, std::vector<double>>;

double value_at(Columns& columns, const std::string& name, double time) {
  const std::vector<double>& times = columns["time"];
  const size_t i = std::ranges::lower_bound(times, time) - times.begin();
  return std::lerp(columns[name][i - 1], columns[name][i],
                   (time - times[i - 1]) / (times[i] - times[i - 1]));
}

TEST_CASE("A move passes through waypoints, and waits at those with a pause") {
  const ScratchFolder folder;
  const auto result =
      run_json({"trajectory", "pendulum", "--via", "0.5", "--via", "1.2", "--pause", "0.75",
                "--via", "1.2", "--to", "-1", "--method", GENERATE("quintic", "cubic", "optimal"),
                "--rate", "5000", "-o", folder / "out.csv"});
  Columns columns = read_columns(folder / "out.csv");
  const std::vector<double> arrivals = result["arrivals"];
  REQUIRE(arrivals.size() == 5);
  CHECK(value_at(columns, "pivot/position", arrivals[1]) == Approx(0.5).margin(1e-5));
  CHECK(value_at(columns, "pivot/velocity", arrivals[1]) > 0.5);
  CHECK(arrivals[3] == Approx(arrivals[2] + 0.75));
  for (const double wait : {0.01, 0.74}) {
    CHECK(value_at(columns, "pivot/position", arrivals[2] + wait) == 1.2);
    CHECK(value_at(columns, "pivot/acceleration", arrivals[2] + wait) == 0);
  }
  CHECK(columns["pivot/position"].back() == -1);
  CHECK(columns["pivot/velocity"].back() == 0);
}

TEST_CASE("A pause or a position that could mean two things is refused") {
  const ScratchFolder folder;
  const auto move = [&](std::vector<std::string> words) {
    words.insert(words.begin(), {"trajectory", "pendulum", "-o", folder / "out.csv"});
    return run(words);
  };
  CHECK_THAT(move({"--via", "1", "--to", "0", "--pause", "1"}).err, says("after the --via"));
  CHECK_THAT(move({"--pause", "1", "--to", "0"}).err, says("after the --via"));
  CHECK_THAT(move({"--via", "1", "--pause", "1", "--pause", "2", "--to", "0"}).err,
             says("one --pause"));
  CHECK_THAT(move({"--to", "pivot=1,pivot=2"}).err, says("pivot is given twice"));
  CHECK(is_empty(folder.path()));
  CHECK(move({"--to", "0", "--via", "1", "--pause", "1", "--via", "2", "--pause", "1"}).status ==
        0);
}

TEST_CASE(
    "A simulation follows waypoints that have no goal, and names what its drive passes over") {
  const ScratchFolder folder;
  const auto simulation = [&](std::vector<std::string> words) {
    words.insert(words.begin(),
                 {"simulate", "pendulum", "--duration", "4", "-o", folder / "o.csv"});
    return words;
  };
  succeed(simulation({"--from", "0", "--via", "1", "--pause", "2"}));
  CHECK(std::ranges::max(read_columns(folder / "o.csv")["pivot/position"]) ==
        Approx(1).margin(0.1));
  CHECK_THAT(refusal(simulation({"--via", "1", "--drive", "passive"})), says("--via would do"));
  CHECK_THAT(succeed(simulation({"--stiffness", "2"})).err,
             says("do nothing with --drive passive: --stiffness."));
}

TEST_CASE("A duration stretches the legs and leaves the pauses") {
  const ScratchFolder folder;
  std::vector<std::string> call{"trajectory", "pendulum", "--via", "1",  "--pause",
                                "2",          "--to",     "0",     "-o", folder / "out.csv",
                                "--duration", "10"};
  CHECK(run_json(call)["arrivals"][1].get<double>() == Approx(4));
  call.back() = "1.5";
  CHECK_THAT(refusal(call), says("pauses take 2 s") && says("Allow"));
}

TEST_CASE("A spline's rates are the derivatives of its positions, and it stays within the stops") {
  const ScratchFolder folder;
  // A plain spline would swing the fingers past 0.04, and the elbow past -0.0698.
  succeed({"trajectory", "panda", "--via", "0.4,0,0,-0.07,0,1,0,0.04", "--via", "0.6,0.2", "--to",
           "1,0,0,-2,0,1,0,0", "--rate", "2000", "-o", folder / "out.csv"});
  Columns columns = read_columns(folder / "out.csv");
  CHECK(std::ranges::max(columns["panda_finger_joint1/position"]) == 0.04);
  CHECK(std::ranges::max(columns["panda_joint4/position"]) <= -0.0698);
  for (const std::string joint : {"panda_joint1", "panda_joint4"}) {
    const auto worst_slip = [&](const char* of, const char* rate) {
      const std::vector<double>& values = columns[joint + of];
      const std::vector<double>& rates = columns[joint + rate];
      double worst = 0;
      for (size_t i = 1; i + 2 < values.size(); ++i)
        worst = std::max(worst, std::abs((values[i + 1] - values[i - 1]) * 1000 - rates[i]));
      return worst;
    };
    CHECK(worst_slip("/position", "/velocity") < 1e-5);
    CHECK(worst_slip("/velocity", "/acceleration") < 5e-3);
  }
}

TEST_CASE("Waypoints may lie on stops, and a joint that is overloaded may stay still") {
  const ScratchFolder folder;
  succeed({"trajectory", "panda", "--via", "2.8973", "--via", "-2.8973", "--to", "0", "--samples",
           "20001", "-o", folder / "out.csv"});
  CHECK(std::ranges::max(read_columns(folder / "out.csv")["panda_joint1/position"]) <= 2.8973);
  CHECK_THAT(
      succeed({"trajectory", "baxter", "--to", "head_pan=0.3", "-o", folder / "out.csv"}).err,
      says("left_s1 starts with a load"));
}

TEST_CASE("A Cartesian line leaves a gripper shut") {
  const ScratchFolder folder;
  succeed({"trajectory", "z1", "--from", "0,1,-1,0,0,0,0", "--to", "0.6,1.6,-1.6,0.3,0.3,0,0",
           "--line", "-o", folder / "out.csv"});
  const std::vector<double> jaw = read_columns(folder / "out.csv").at("jointGripper/position");
  CHECK(std::ranges::count(jaw, 0.0) == std::ssize(jaw));
}

TEST_CASE("A waypoint may not return to a start that is out of limits") {
  const ScratchFolder folder;
  CHECK_THAT(refusal({"trajectory", "panda", "--from", "panda_joint4=0.3", "--via",
                      "panda_joint4=-1", "--to", "panda_joint4=0.1", "-o", folder / "out.csv"}),
             says("panda_joint4: position"));
}

TEST_CASE("A Cartesian line keeps the tool on it") {
  const ScratchFolder folder;
  succeed({"trajectory", "panda", "--from", "-0.8,0.3,0,-2,0,2.3,0", "--to",
           "0.7,-0.2,0.3,-1.7,0,1.9,1", "--line", "--method", GENERATE("quintic", "optimal"), "-o",
           folder / "out.npz"});
  const Robot robot = load_robot("panda", {.visuals = false});
  const std::vector<double> q = NpzReader(folder / "out.npz").numbers("q").to_doubles();
  const auto tool_at = [&](size_t first) {
    return placement_in(link_poses_at(robot.tree, std::span(q).subspan(first, 8)), robot.tool)
        .translation;
  };
  const glm::dvec3 way = glm::normalize(tool_at(q.size() - 8) - tool_at(0));
  double furthest = 0;
  for (size_t first = 0; first < q.size(); first += 8)
    furthest = std::max(furthest, glm::length(glm::cross(tool_at(first) - tool_at(0), way)));
  CHECK(furthest < 1e-5);
  CHECK(q[q.size() - 8] == 0.7);
}

TEST_CASE("A Cartesian line that cannot be followed is never exported") {
  const ScratchFolder folder;
  CHECK_THAT(refusal({"trajectory", "ur5", "--from", "0,-1,1.5,0,1,0", "--to", "3.1,-1,1.5,0,1,0",
                      "--line", "--ignore-limits", "-o", folder / "out.csv"}),
             says("The line to the goal") && says("of the way along"));
  CHECK(is_empty(folder.path()));
}

DEVICE_TEST("A simulated controller follows waypoints and pauses, and then holds the goal") {
  const ScratchFolder folder;
  const std::vector<std::string> move{"ur5",
                                      "--via",
                                      "0.4,-0.5",
                                      "--via",
                                      "0,-1,0.6",
                                      "--pause",
                                      "0.3",
                                      "--to",
                                      "0.3",
                                      "--method",
                                      GENERATE("quintic", "optimal")};
  const auto columns_of = [&](std::vector<std::string> call) {
    call.insert(call.begin() + 1, move.begin(), move.end());
    call.insert(call.end(), {"-o", folder / "out.csv"});
    succeed(call);
    return read_columns(folder / "out.csv");
  };
  Columns wanted = columns_of({"trajectory", "--rate", "1000"});
  Columns got = columns_of({"simulate", "--duration", "7", "--drive", "computed-torque", "--device",
                            std::string(to_string(device))});
  REQUIRE(wanted["time"].back() < 6.5);
  for (const char* joint : {"shoulder_pan_joint/position", "elbow_joint/position"}) {
    for (const double time : {0.3, 1.0, 1.7, 2.4})
      CHECK(value_at(got, joint, time) == Approx(value_at(wanted, joint, time)).margin(5e-4));
    CHECK(got[joint].back() == Approx(wanted[joint].back()).margin(1e-6));
  }
}

TEST_CASE("A rate and a time range choose the samples") {
  const ScratchFolder folder;
  const auto times_with = [&](std::vector<std::string> options) {
    options.insert(options.begin(), {"trajectory", "pendulum", "--to", "1", "--duration", "1.1",
                                     "-o", folder / "out.csv"});
    succeed(options);
    return read_columns(folder / "out.csv")["time"];
  };
  CHECK(times_with({"--rate", "4"}) == std::vector<double>{0, 0.25, 0.5, 0.75, 1, 1.1});
  CHECK(times_with({"--rate", "4", "--begin", "0.5", "--end", "1"}) ==
        std::vector<double>{0.5, 0.75, 1});
  CHECK(times_with({"--begin", "0.6", "--end", "9"}).size() == 51);
  CHECK_THAT(
      refusal({"trajectory", "pendulum", "--to", "1", "--begin", "5", "-o", folder / "o.csv"}),
      says("nothing to write"));
  CHECK_THAT(refusal({"trajectory", "pendulum", "--to", "1", "--end", "0.3", "-o",
                      folder / GENERATE("o.yaml", "o.mcap")}),
             says("ends in motion"));
}

TEST_CASE("convert gives a log the model's torques, keeps its own, and is never blocked") {
  const ScratchFolder folder;
  // q = 10 t², which passes the pendulum's velocity limit.
  const std::string log = folder.write(
      "log.csv", "time,pivot/position,pivot/effort\n0,0,1\n0.25,0.625,2\n0.5,2.5,3\n1,10,4\n");
  CHECK_THAT(succeed({"convert", "pendulum", log, "-o", folder / "own.csv"}).err,
             says("pivot: velocity"));
  CHECK(read_columns(folder / "own.csv")["pivot/effort"] == std::vector{1.0, 2.0, 3.0, 4.0});

  succeed({"convert", "pendulum", log, "--model-torques", "--rate", "10", "--begin", "0.2", "-o",
           folder / "model.csv"});
  Columns columns = read_columns(folder / "model.csv");
  REQUIRE(columns["time"].size() == 9);
  for (size_t i = 0; i < 9; ++i) {
    const double q = 10 * std::pow(columns["time"][i], 2);
    CHECK(columns["pivot/position"][i] == Approx(q));
    CHECK(columns["pivot/effort"][i] == Approx(0.25 * 20 + 9.81 * 0.5 * std::sin(q)));
  }
  CHECK_THAT(refusal({"convert", "pendulum", log, "-o", log}), says("replace the input"));
  CHECK_THAT(refusal({"convert", "pendulum", folder.write("mm.csv", "time,pivot [mm]\n0,0\n1,1\n"),
                      "-o", folder / "o.csv"}),
             says("'mm'"));
  succeed({"convert", "cart-pole", folder.write("mm.csv", "time,slide [mm]\n0,0\n1,250\n"), "-o",
           folder / "o.csv"});
  CHECK(read_columns(folder / "o.csv")["slide/position"].back() == 0.25);
}

}  // namespace
}  // namespace kinescope::test
