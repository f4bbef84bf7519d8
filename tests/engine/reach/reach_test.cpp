#include "engine/reach/reach.hpp"

#include <catch2/generators/catch_generators.hpp>
#include <glm/gtc/quaternion.hpp>

#include <numbers>

#include "tests/support/command.hpp"
#include "tests/support/frame.hpp"

namespace kinescope::test {
namespace {

using Configuration = std::vector<double>;
using std::numbers::pi;

const Configuration panda_left{-1.05, 0.35, -0.1, -2.05, 0.05, 2.4, -0.3, 0.005};
const Configuration panda_right{0.35, -0.15, 0.6, -1.45, -0.1, 2.2, 1.5, 0.04};
const Configuration ur5_ready{0.2, -1.2, 1.5, -1.8, -1.5, 0.3};

Reach reach_of(const Frame& frame) {
  return {frame.robot.tree, frame.robot.limits, frame.robot.tree.independent_joints(), frame.link};
}

/// The cubic through the four knots nearest a place, counted in spans.
Configuration between_knots(const std::vector<Configuration>& knots, double place) {
  const int first = std::clamp<int>(place - 1, 0, knots.size() - 4);
  Configuration q(knots[0].size());
  for (int i = first; i < first + 4; ++i) {
    double weight = 1;
    for (int j = first; j < first + 4; ++j) weight *= i == j ? 1 : (place - j) / (i - j);
    for (size_t k = 0; k < q.size(); ++k) q[k] += weight * knots[i][k];
  }
  return q;
}

/// Checks all that a track promises, obstructed or not.
Reach::Track checked_track(const Frame& frame, const Configuration& from, const Configuration& to,
                           bool turns = true) {
  const Reach::Track track = reach_of(frame).track_line(from, to);
  const auto& [knots, obstruction] = track;
  const Placement start = frame.at(from);
  const Placement goal = frame.at(to);
  const double end = obstruction ? obstruction->share : 1;
  const auto miss = [&](const Configuration& q, double place) {
    const double share = end * place / std::max<double>(knots.size() - 1, 1);
    const Placement pose = frame.at(q);
    // Only on the shortest arc do the two parts add up to the whole.
    const double angle = angle_between(start, goal);
    const double turning = std::abs(angle_between(start, pose) - share * angle) +
                           std::abs(angle_between(pose, goal) - (1 - share) * angle);
    return std::max(
        glm::distance(pose.translation, mix(start.translation, goal.translation, share)),
        turns ? turning / 20 : 0);
  };
  double at_knots = 0;
  double between = 0;
  double stride = 0;
  for (size_t i = 1; i < knots.size(); ++i) {
    at_knots = std::max(at_knots, miss(knots[i], i));
    stride = std::max(stride, largest_gap(knots[i - 1], knots[i]));
    if (knots.size() > 4) between = std::max(between, miss(between_knots(knots, i - 0.4), i - 0.4));
  }
  CHECK(knots.front() == from);
  CHECK(at_knots < 1e-9);
  CHECK(between < 1e-5);
  CHECK(stride < 0.25);
  CHECK(std::ranges::all_of(knots, [&](auto& q) { return frame.is_within_limits(q); }));
  if (obstruction) {
    CHECK(glm::distance(obstruction->place, frame.at(knots.back()).translation) < 1e-7);
  } else {
    CHECK(knots.back() == to);
    CHECK((knots.size() >= 33 && knots.size() <= 513));
  }
  return track;
}

std::string cause_of(const Reach::Track& track) {
  return track.obstruction ? track.obstruction->cause : "";
}

TEST_CASE("Reach follows a drag out of the workspace and back, with no jump") {
  const Frame hand("panda", "panda_hand");
  Reach reach = reach_of(hand);
  const Placement start = hand.at(panda_left);
  Configuration q = panda_left;
  for (int frame = 0; frame <= 600; ++frame) {
    Placement target = start;
    const double out = 0.001 * std::min(frame, 600 - frame) * 2;
    target.translation += out * glm::normalize(start.translation);
    const auto [next, is_reached] = reach.follow(target, q);
    CAPTURE(frame);
    REQUIRE(largest_gap(next, q) < 0.3);
    REQUIRE(hand.is_within_limits(next));
    const double miss = distance_between(hand.at(next), target);
    REQUIRE(miss <= out + 1e-9);
    if (out < 0.1) REQUIRE((is_reached && miss < 1e-10));
    if (out > 0.5) REQUIRE(!is_reached);
    q = next;
  }
  CHECK(q.back() == panda_left.back());
}

TEST_CASE("Reach puts a short chain's position first") {
  const Frame tip("double-pendulum", "tip");
  Reach reach = reach_of(tip);
  Placement target = tip.at({0.5, 1});
  target.rotation = rotation_from_rpy({0.4, 0.3, 0.2});
  for (const auto& [q, is_reached] :
       {reach.follow(target, {0.3, 0.8}), reach.solve(target, {0.3, 0.8})}) {
    CHECK(is_reached);
    CHECK(largest_gap(q, Configuration{0.5, 1}) < 1e-9);
  }
  target.translation = tip.at({1, 0}).translation * glm::dvec3(1, 3, 1);
  CHECK(!reach.follow(target, {0.3, 0.8}).is_reached);
}

TEST_CASE("Reach solves far poses, and moves only the joints that it is given") {
  Frame hand("panda", "panda_hand");
  std::vector<int> joints = hand.robot.tree.independent_joints();
  joints.erase(joints.begin() + 2);
  Reach reach(hand.robot.tree, hand.robot.limits, joints, hand.link);
  for (int i = 0; i < 20; ++i) {
    Configuration wanted = hand.random_configuration();
    wanted[2] = panda_left[2];
    const auto [q, is_reached] = reach.solve(hand.at(wanted), panda_left);
    CHECK(is_reached);
    CHECK(largest_gap(hand.matrices(q), hand.matrices(wanted)) < 1e-9);
    CHECK(hand.is_within_limits(q));
    CHECK(q[2] == panda_left[2]);
  }
  const auto [q, is_reached] =
      Reach(hand.robot.tree, hand.robot.limits, {}, hand.link).solve({}, panda_left);
  CHECK((q == panda_left && !is_reached));
}

TEST_CASE("A redundant arm's line arrives, with a smooth self-motion") {
  const Frame hand("panda", "panda_hand");
  const auto [knots, obstruction] = checked_track(hand, panda_left, panda_right);
  REQUIRE(!obstruction);
  const double spans = knots.size() - 1;
  std::vector<double> jerks;
  for (size_t i = 3; i < knots.size(); ++i) {
    for (size_t k = 0; k < 7; ++k) {
      const double third = knots[i][k] - 3 * (knots[i - 1][k] - knots[i - 2][k]) - knots[i - 3][k];
      jerks.push_back(third);
    }
    CHECK(std::abs(knots[i][7] - std::lerp(panda_left[7], panda_right[7], i / spans)) < 1e-15);
  }
  // A kink or noise would change the third difference by all of its size from knot to knot.
  const std::span<const double> all = jerks;
  CHECK(largest_gap(all.subspan(7), all) <
        0.25 * largest_gap(all, std::vector<double>(all.size())));
  CHECK(!checked_track(hand, panda_left, panda_left).obstruction);
}

TEST_CASE("Lines pass for a short chain, and for planar and spherical joints") {
  CHECK(!checked_track({"double-pendulum", "tip"}, {0.2, 1}, {1, 1.5}, false).obstruction);
  CHECK(!checked_track({"ur5", "wrist_2_link"}, ur5_ready, {0.4, -1, 1.2, -1.5, -1, 0.3}, false)
             .obstruction);
  const Frame tool("rover", "tool");
  CHECK(!checked_track(tool, {0, 0, 0, 0, 0.6, 0, 0.8, -1.2, 0.01},
                       {1, 0.5, 0.7, 0, 0.28, 0, 0.96, -0.8, 0.02})
             .obstruction);
}

TEST_CASE("A line near a singularity, or smoothly through one, passes") {
  const Frame tool("ur5", "tool0");
  const Configuration stretched{0.2, -0.6, 0.15, -1.2, -1.5, 0.3};
  CHECK(!checked_track(tool, stretched, ur5_ready).obstruction);
  CHECK(!checked_track(tool, ur5_ready, stretched).obstruction);
  // The wrist straightens and bends the other way, all in one plane.
  CHECK(!checked_track(tool, {0, -1.2, 1.5, -0.3, -0.2, 0}, {0, -1.2, 1.5, -0.3, 0.2, 0})
             .obstruction);
}

TEST_CASE("An obstructed line says where and why") {
  const Frame tool("ur5", "tool0");
  const auto turned = [](Configuration q, int joint, double by) {
    q[joint] += by;
    return q;
  };
  // Its wrist cannot come near the base's axis.
  const Reach::Track across = checked_track(tool, ur5_ready, turned(ur5_ready, 0, 3.1));
  CHECK(cause_of(across) == "leaves the workspace");
  CHECK(std::abs(across.obstruction->share - 0.42) < 0.08);

  CHECK(cause_of(checked_track(tool, ur5_ready, turned(ur5_ready, 5, -2 * pi + 0.5))) ==
        "ends in another posture than the next pose's");

  const Reach::Track wrist =
      checked_track(tool, {0, -1.2, 1.5, -0.3, -0.2, 0}, {0, -1.2, 1.5, -0.299, 0.2, 0});
  CHECK(cause_of(wrist) == "crosses a singularity");
  CHECK(std::abs(wrist.obstruction->share - 0.5) < 0.02);

  const Reach::Track stop =
      checked_track(tool, turned(ur5_ready, 5, 5.5), turned(ur5_ready, 5, 0.2));
  CHECK(cause_of(stop) == "takes wrist_3_joint past its limit");
  CHECK(std::abs(stop.knots.back()[5] - 2 * pi) < 0.005);
  CHECK(cause_of(checked_track(tool, turned(ur5_ready, 5, 5.98), turned(ur5_ready, 5, 0.2))) ==
        cause_of(stop));

  const Reach::Track singular = checked_track(tool, Configuration(6), ur5_ready);
  CHECK(cause_of(singular) == "crosses a singularity");
  CHECK(singular.obstruction->share == 0);
}

TEST_CASE("No line between random poses has a jump") {
  Frame frame = GENERATE(true, false) ? Frame("panda", "panda_hand") : Frame("ur5", "tool0");
  int passed = 0;
  for (int i = 0; i < 30; ++i) {
    const Configuration from = frame.random_configuration();
    Configuration to = frame.random_configuration();
    for (size_t k = 0; k < to.size(); ++k) to[k] = std::lerp(from[k], to[k], i < 20 ? 0.1 : 1);
    CAPTURE(from, to);
    passed += checked_track(frame, from, to).obstruction ? 0 : 1;
  }
  CHECK(passed >= 10);
}

}  // namespace
}  // namespace kinescope::test
