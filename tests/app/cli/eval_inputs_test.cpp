#include <catch2/catch_approx.hpp>

#include "engine/io/npz.hpp"
#include "tests/support/command.hpp"
#include "tests/support/files.hpp"

namespace kinescope::test {
namespace {

using Catch::Approx;
using Numbers = std::vector<double>;
using Shape = std::vector<size_t>;
using Words = std::vector<std::string>;

struct Desk : ScratchFolder {
  struct Given {
    std::string name;
    Shape shape;
    Numbers values;
  };

  std::string save(const std::vector<Given>& given) const {
    NamedArrays arrays;
    for (const auto& [name, shape, values] : given) arrays[name] = Array(shape, values);
    write_npz(*this / "in.npz", arrays);
    return *this / "in.npz";
  }

  Words call(Words words, const std::string& in, const char* out = "out.npz") const {
    words.insert(words.begin(), "eval");
    words.insert(words.end(), {"--in", in, "-o", *this / out});
    return words;
  }

  Array output(const Words& words, const std::string& in, const char* name) const {
    succeed(call(words, in));
    return NpzReader(*this / "out.npz").numbers(name);
  }
};

/// What holds the gallery's pendulum, 1 kg at 0.5 m, against a torque about its axis.
double holding(double angle, double torque = 0) { return 9.81 * 0.5 * std::sin(angle) - torque; }

TEST_CASE("eval takes single values, and any axes before an item's") {
  const Desk desk;
  const Words gravity{"pendulum", "gravity"};
  const Array one = desk.output(gravity, desk.save({{"q", {1}, {0.3}}}), "tau");
  CHECK(one.shape() == Shape{1});
  CHECK(one.to_doubles()[0] == Approx(holding(0.3)));

  const Desk::Given q{"q", {2, 3, 1}, {0.1, 0.2, 0.3, 0.4, 0.5, 0.6}};
  const auto check = [&](const Shape& shape, const Numbers& wrench, const Numbers& felt) {
    const Array tau = desk.output(gravity, desk.save({q, {"wrench", shape, wrench}}), "tau");
    REQUIRE(tau.shape() == q.shape);
    for (size_t i = 0; i < 6; ++i)
      CHECK(tau.to_doubles()[i] == Approx(holding(q.values[i], felt[i])));
  };
  const auto twists = [](const Numbers& torques) {
    Numbers all(6 * torques.size());
    for (size_t i = 0; i < torques.size(); ++i) all[6 * i + 3] = torques[i];
    return all;
  };
  check({6}, twists({7}), Numbers(6, 7));
  check({2, 1, 6}, twists({7, 8}), {7, 7, 7, 8, 8, 8});
  // The pendulum has three links, so only the batch's axes tell these two apart.
  check({1, 3, 6}, twists({7, 8, 9}), {7, 8, 9, 7, 8, 9});
  check({1, 1, 3, 6}, twists({7, 8, 9}), Numbers(6, 17));
  CHECK_THAT(refusal(desk.call(gravity, desk.save({q, {"Wrenches", {6}, Numbers(6)}}))),
             says("Name it 'wrench'"));
  CHECK_THAT(refusal(desk.call(gravity, desk.save({q, {"wrench", {2, 6}, Numbers(12)}}))),
             says("(2, 6)") && says("(2, 3, 6)") && says("(6,)"));

  succeed(desk.call({"pendulum", "collision-verdict"}, desk.save({q})));
  CHECK(NpzReader(desk / "out.npz").shape("collides") == Shape{2, 3});
}

TEST_CASE("eval takes a trajectory kernel's output") {
  const Desk desk;
  const std::string ends =
      desk.save({{"start", {1}, {0}}, {"goal", {2, 1}, {1, -2}}, {"duration", {}, {2}}});
  succeed(desk.call({"pendulum", "cubic-trajectory", "--samples", "3"}, ends, "line.npz"));
  const Array tau = desk.output({"pendulum", "inverse-dynamics"}, desk / "line.npz", "tau");
  REQUIRE(tau.shape() == Shape{2, 3, 1});
  // A cubic ends with an acceleration of −6 times its length, over its duration squared.
  CHECK(tau.to_doubles()[1] == Approx(holding(0.5)));
  CHECK(tau.to_doubles()[5] == Approx(holding(-2) + 0.25 * 3));
}

TEST_CASE("eval names the options that its kernel has no use for") {
  const Desk desk;
  const std::string in = desk.save({{"q", {1}, {0.3}}, {"v", {1}, {0}}, {"tau", {1}, {0}}});
  const auto remarks = [&](const char* kernel) {
    return succeed(desk.call({"pendulum", kernel, "--dt", "0.1", "--samples", "3"}, in)).err;
  };
  CHECK_THAT(remarks("gravity"), says("do nothing for gravity: --dt, --samples."));
  CHECK_THAT(remarks("step"), says("do nothing for step: --samples."));
}

TEST_CASE("eval takes a group's files") {
  const Desk desk;
  succeed({"trajectory", "panda", "--group", "arm", "--to", "1,0.3", "--samples", "5", "-o",
           desk / "arm.npz"});
  succeed({"trajectory", "panda", "--to", "1,0.3", "--samples", "5", "-o", desk / "whole.npz"});
  CHECK_THAT(succeed(desk.call({"panda", "inverse-dynamics"}, desk / "arm.npz")).err,
             says("at home") && says("panda_finger_joint1"));
  CHECK(relative_error(NpzReader(desk / "out.npz").numbers("tau").to_doubles(),
                       NpzReader(desk / "whole.npz").numbers("tau").to_doubles()) < 1e-12);

  const Words pose{"panda", "pose", "--group", "arm"};
  const std::string unnamed = desk.save({{"q", {1, 7}, {0.5, 0.2, 0, -1.5, 0, 2, 0}}});
  CHECK_THAT(refusal(desk.call({"panda", "pose"}, unnamed)), says("(1, 8)"));
  succeed(desk.call(pose, unnamed, "pose.npz"));
  succeed({"ik", "panda", "--group", "arm", "--in", desk / "pose.npz", "-o", desk / "q.npz"});
  CHECK(relative_error(desk.output(pose, desk / "q.npz", "pose").to_doubles(),
                       NpzReader(desk / "pose.npz").numbers("pose").to_doubles()) < 1e-4);
}

TEST_CASE("eval takes a field's gains from its file") {
  const Desk desk;
  const Words field{"pendulum", "potential-field"};
  const auto with_influence = [&](double influence) {
    return desk.save({{"position", {3}, {0, 0, 5}},
                      {"goal", {3}, {0, 0, 7}},
                      {"obstacles", {1, 3}, {0.5, 0, 5}},
                      {"attraction", {}, {3}},
                      {"repulsion", {}, {8}},
                      {"influence", {}, {influence}}});
  };
  CHECK(desk.output(field, with_influence(1), "potential").to_doubles()[0] == Approx(6 + 4));
  CHECK_THAT(refusal(desk.call(field, with_influence(0))), says("'influence' is 0"));
}

}  // namespace
}  // namespace kinescope::test
