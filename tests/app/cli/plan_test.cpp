#include <catch2/catch_approx.hpp>
#include <nlohmann/json.hpp>

#include "engine/io/files.hpp"
#include "kernels/runtime/formatted.hpp"
#include "tests/support/command.hpp"
#include "tests/support/files.hpp"

namespace kinescope::test {
namespace {

using Catch::Approx;
using nlohmann::json;
using Words = std::vector<std::string>;

/// A puck of radius 0.02, with a ball of radius 0.3 at the origin.
class Rink {
 protected:
  static std::string request_to(double x) {
    return formatted(
        "start_state: {{joint_state: {{name: [y, x], position: [0.01, -0.8]}}}}\n"
        "goal_constraints: [{{joint_constraints: [{{joint_name: x, position: {}}}]}}]\n",
        x);
  }

  static Words plan(Words words) {
    words.insert(words.begin(), {"plan", fixture("puck.urdf"), "--device", "cpu"});
    return words;
  }

  static void check_goes_round(const std::string& path, double end) {
    auto columns = read_columns(path);
    const std::vector<double>&x = columns["x/position"], &y = columns["y/position"];
    REQUIRE(x.size() > 100);
    CHECK(x.front() == Approx(-0.8));
    CHECK(x.back() == Approx(end).margin(1e-4));
    double nearest = 1;
    for (size_t i = 0; i < x.size(); ++i) nearest = std::min(nearest, std::hypot(x[i], y[i]));
    CHECK(nearest > 0.32);
  }

  ScratchFolder folder;
  const std::string ball =
      "world: {collision_objects: [{id: ball, pose: {}, primitives: [{type: sphere, dimensions: "
      "[0.3]}]}]}";
  const std::string scene = folder.write("ball.yaml", ball);
  const std::string request = folder.write("across.yaml", request_to(0.8));
  const std::string output = folder / "plan.csv";
};

TEST_CASE_METHOD(Rink, "plan takes its problem from a request, from poses, or from a pose goal") {
  const json report =
      run_json(plan({"--scene", scene, "--request", request, "-o", output, "--seed", "3"}));
  check_goes_round(output, 0.8);
  CHECK(report["outcome"] == "solved");
  CHECK(report["seed"] == 3);
  CHECK(report["path"].back() == json{0.8, 0.01});
  CHECK(report["quality"]["length"] > 1.6);
  CHECK(report["quality"]["duration"] == report["duration"]);

  const std::string first = read_file(output);
  const Words poses{"--scene", scene, "--from", "-0.8,0.01", "--to",
                    "0.8",     "-o",  output,   "--seed",    "3"};
  CHECK_THAT(succeed(plan(poses)).out, says("Planned by rrt-connect") && says("Wrote"));
  CHECK(read_file(output) == first);

  succeed(plan({"--scene", scene, "--from", "-0.8", "--to-pose", "0.6,0,0", "--frame", "puck", "-o",
                output, "--planner", "roadmap"}));
  check_goes_round(output, 0.6);
}

TEST_CASE_METHOD(Rink, "plan's options stand over the request's") {
  folder.write("across.yaml", request_to(0.8) + "max_velocity_scaling_factor: 0.1\n");
  const auto duration = [&](const Words& words) {
    return run_json(plan(words))["quality"]["duration"].get<double>();
  };
  // A quintic's peak is 15/8 of its mean speed.
  CHECK(duration({"--request", request}) == Approx(1.875 * 1.6 / 0.1));
  CHECK(duration({"--request", request, "--speed", "0.05"}) == Approx(1.875 * 1.6 / 0.05));
}

TEST_CASE_METHOD(Rink, "plan names the options of planners that do not run") {
  CHECK_THAT(succeed(plan({"--to", "0.5", "--planner", "roadmap", "--milestones", "100",
                           "--rollouts", "64"}))
                 .err,
             says("without --planner mppi: --rollouts.") && !says("--milestones"));
}

TEST_CASE_METHOD(Rink, "plan says why it fails, and keeps an earlier output and its inputs") {
  folder.write("plan.csv", "earlier");
  const Outcome failed =
      run(plan({"--scene", scene, "--from", "-0.8", "--to", "0.1", "-o", output, "--json"}));
  CHECK(failed.status == 1);
  CHECK_THAT(failed.err, says("goal is in collision") && says("ball"));
  CHECK(json::parse(failed.out)["valid"] == false);
  CHECK(read_file(output) == "earlier");
  CHECK_THAT(refusal(plan({"--request", request, "-o", request})), says("replace the input"));
  CHECK_THAT(refusal(plan({"--request", scene})), says("Give it as --scene"));
  CHECK_THAT(refusal(plan({"--to", "0", "--scene", request})), says("Give it as --request"));
  CHECK_THAT(refusal(plan({"--to-pose", "1,2,3,4"})), says("--to-pose takes"));
  for (const Words& wrong :
       {Words{}, {"--request", request, "--to", "0"}, {"--to", "0", "--planner", "prm"}})
    CHECK(run(plan(wrong)).status == 2);
}

TEST_CASE_METHOD(Rink, "plan goes past a limit only when it is told to") {
  Words words = plan({"--scene", scene, "--from", "-0.8", "--to", "1.1", "-o", output});
  CHECK_THAT(refusal(words), says("outside its limits"));
  words.emplace_back("--ignore-limits");
  CHECK_THAT(succeed(words).err, says("warning: x"));
  check_goes_round(output, 1.1);
}

TEST_CASE_METHOD(Rink, "plan never writes samples whose lines cut through an obstacle") {
  folder.write("set/scene.yaml", ball);
  folder.write("set/request1.yaml", request_to(0.8));
  const std::string duration = GENERATE("20", "0.002");
  for (Words words : {Words{"--scene", scene, "--request", request, "-o", output},
                      {"--problems", folder / "set", "-o", folder / "plans"}}) {
    words.insert(words.end(), {"--samples", "2", "--ignore-limits", "--duration", duration});
    CHECK_THAT(refusal(plan(words)), says("between them") && says("ball"));
  }
  CHECK(!std::filesystem::exists(output));
  CHECK(!std::filesystem::exists(folder / "plans/plan1.csv"));
}

TEST_CASE("A race goes on past a planner that cannot drive the robot") {
  const json report = run_json(
      {"plan", "rover", "--to", "2,1,3", "--planner", "mppi,rrt-connect", "--device", "cpu"});
  CHECK(report["solved"] == true);
  CHECK(report["attempts"][0]["solved"] == false);
  CHECK(report["attempts"][0]["valid"] == true);
  CHECK_THAT(report["attempts"][0]["why"], says("only hinges and sliders"));
}

TEST_CASE("A race's table gives no clearance where nothing is checked") {
  CHECK_THAT(succeed({"plan", "pendulum", "--to", "3", "--seeds", "2"}).out,
             says("open") && !says(" mm"));
}

TEST_CASE_METHOD(Rink, "plan races planners, and writes the quickest motion") {
  const Words words = plan({"--scene", scene, "--request", request, "-o", output, "--planner",
                            "rrt-connect,roadmap", "--seeds", "3"});
  const json report = run_json(words);
  REQUIRE(report["attempts"].size() == 6);
  double quickest = 1e9;
  for (const json& attempt : report["attempts"])
    quickest = std::min(quickest, attempt["quality"]["duration"].get<double>());
  CHECK(read_columns(output)["time"].back() == Approx(quickest));
  CHECK(report["standings"][1]["planner"] == "roadmap");
  CHECK_THAT(succeed(words).out, says("roadmap      3/3"));
}

TEST_CASE_METHOD(Rink, "plan works through a folder, and counts invalid problems apart") {
  folder.write("set/a/scene0001.yaml", ball);
  folder.write("set/a/request0001.yaml", request_to(0.5));
  folder.write("set/b/scene.yaml", ball);
  folder.write("set/b/request10.yaml", request_to(0));
  folder.write("set/b/request9.yaml", request_to(0.9));
  const Words words = plan({"--problems", folder / "set", "-o", folder / "plans"});
  const json report = run_json(words);
  check_goes_round(folder / "plans/a/plan0001.csv", 0.5);
  check_goes_round(folder / "plans/b/plan9.csv", 0.9);
  CHECK(!std::filesystem::exists(folder / "plans/b/plan10.csv"));
  CHECK(report["problems"][2]["problem"] == "b/10");
  CHECK(report["problems"][2]["outcome"] == "goal in collision");
  REQUIRE(report["standings"].size() == 3);
  CHECK(report["standings"][1]["invalid"] == 1);
  CHECK(report["standings"][2]["solved"] == 2);
  CHECK_THAT(succeed(words).out, says("all     rrt-connect  2/2     1") && says("b/10: The goal"));

  CHECK_THAT(
      refusal(plan({"--problems", folder / "set", "--time-limit", "1e-6", "--planner", "roadmap"})),
      says("no plan for 2 of the 2"));
  CHECK_THAT(refusal(plan({"--problems", folder / "set", "-o", folder / "one.csv"})),
             says("is a folder"));
  CHECK_THAT(refusal(plan({"--problems", folder / "plans"})), says("no problems"));
  folder.write("set/request1.yaml", request_to(0.9));
  CHECK_THAT(refusal(words), says("no scene1.yaml"));
  folder.write("set/scene2.yaml", ball);
  CHECK_THAT(refusal(words), says("no request2.yaml"));
}

}  // namespace
}  // namespace kinescope::test
