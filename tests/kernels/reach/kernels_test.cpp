#include "tests/support/kernels.hpp"

#include <catch2/generators/catch_generators.hpp>
#include <glm/gtc/quaternion.hpp>

#include <numbers>

#include "engine/io/npz.hpp"
#include "engine/reach/reaching_of.hpp"
#include "engine/reach/refiner.hpp"
#include "kernels/runtime/formatted.hpp"
#include "tests/support/devices.hpp"
#include "tests/support/files.hpp"
#include "tests/support/frame.hpp"

namespace kinescope::test {
namespace {

/// By elimination, of a positive definite matrix.
double determinant(std::vector<Numbers> rows) {
  double product = 1;
  for (size_t i = 0; i < rows.size(); ++i) {
    product *= rows[i][i];
    for (size_t j = i + 1; j < rows.size(); ++j) {
      for (size_t k = rows.size(); k-- > i;) rows[j][k] -= rows[j][i] / rows[i][i] * rows[i][k];
    }
  }
  return product;
}

DEVICE_TEST("manipulability is that of Pinocchio's Jacobian") {
  // Of the Go2's columns the base's are left out, and of its rows the angular ones.
  const auto [name, first_column, directions] =
      GENERATE(std::tuple{"panda", 0, 6}, std::tuple{"ur5", 0, 6}, std::tuple{"go2", 6, 3});
  const NpzReader file(fixture(formatted("pinocchio/{}.npz", name)));
  const Frame frame(name, file.texts("frame")[0]);
  const Numbers q = file.numbers("q").to_doubles();
  const Numbers jacobians = file.numbers("J").to_doubles();
  const Numbers poses = frame.matrices(q);
  const size_t n = frame.robot.tree.velocity_count;
  Numbers wanted;
  for (size_t row = 0; row < poses.size() / 16; ++row) {
    std::vector<Numbers> square(directions, Numbers(directions));
    for (int i = 0; i < directions * directions; ++i) {
      for (size_t k = first_column; k < n; ++k) {
        square[i / directions][i % directions] += jacobians[(6 * row + i / directions) * n + k] *
                                                  jacobians[(6 * row + i % directions) * n + k];
      }
    }
    wanted.insert(wanted.end(), {poses[16 * row + 3], poses[16 * row + 7], poses[16 * row + 11],
                                 std::sqrt(determinant(square))});
  }
  CAPTURE(name);
  CHECK(largest_gap(outputs_of("manipulability", {frame.robot.tree, frame.link}, {.device = device},
                               {q}, wanted.size() / 4)[0],
                    wanted) < 1e-10);
}

DEVICE_TEST("A planar arm's manipulability is the area that its links span") {
  const Frame tip("double-pendulum", "tip");
  const Numbers points =
      outputs_of("manipulability", {tip.robot.tree, tip.link},
                 {.device = device, .precision = Precision::f32}, {{0.3, -1, 0.3, 0}}, 2)[0];
  CHECK(std::abs(points[3] - 0.4 * 0.4 * std::sin(1)) < 1e-7);
  CHECK(points[7] < 1e-7);
}

DEVICE_TEST("cartesian-trajectory is straight, turns the short way, and ends exactly") {
  using std::numbers::pi;
  const bool is_cubic = GENERATE(false, true);
  const double angle = GENERATE(0.0, 1e-9, 1.0, pi - 1e-6, pi + 0.5);
  const glm::dvec3 axis =
      glm::normalize(GENERATE(glm::dvec3(3, 1, -1), glm::dvec3(1, -3, 1), glm::dvec3(1, 1, 3)));
  const Placement start{rotation_from_rpy({0.3, -2, 1}), {0.1, 0.2, 0.3}};
  const glm::dvec3 travel(-0.7, 0.4, 0.1);
  const auto pose_at = [&](double share, double turn) {
    const auto matrix = matrix_of({mat3_cast(angleAxis(share * turn, axis)) * start.rotation,
                                   start.translation + share * travel});
    return Numbers(matrix.begin(), matrix.end());
  };
  const double shortest = std::remainder(angle, 2 * pi);
  constexpr size_t samples = 41;
  constexpr double duration = 2.5;
  const auto outputs = outputs_of(is_cubic ? "cubic-cartesian-trajectory" : "cartesian-trajectory",
                                  {Tree{.links = {Link{}}}}, {.device = device},
                                  {pose_at(0, 0), pose_at(1, angle), {duration}}, samples, samples);
  std::vector<Numbers> wanted(3);
  for (size_t i = 0; i < samples; ++i) {
    const double u = i / (samples - 1.0);
    const auto [share, rate, change] =
        is_cubic ? std::array{u * u * (3 - 2 * u), 6 * u - 6 * u * u, 6 - 12 * u}
                 : std::array{u * u * u * (10 - 15 * u + 6 * u * u),
                              u * u * (30 - 60 * u + 30 * u * u), u * (60 - 180 * u + 120 * u * u)};
    std::ranges::copy(pose_at(share, shortest), back_inserter(wanted[0]));
    for (int k = 0; k < 6; ++k) {
      const double whole = k < 3 ? travel[k] : shortest * axis[k - 3];
      wanted[1].push_back(whole * rate / duration);
      wanted[2].push_back(whole * change / (duration * duration));
    }
  }
  for (size_t i = 0; i < 3; ++i) CHECK(largest_gap(outputs[i], wanted[i]) < 1e-13);
  CHECK(Numbers(outputs[0].begin(), outputs[0].begin() + 16) == pose_at(0, 0));
  CHECK(Numbers(outputs[0].end() - 16, outputs[0].end()) == pose_at(1, angle));
}

DEVICE_TEST("inverse-kinematics keeps f64 limits in f32, with the CPU's bits for any launch") {
  Frame hand("panda", "panda_hand");
  const Subject subject{
      .tree = hand.robot.tree,
      .frame = hand.link,
      .reaching = reaching_of(hand.robot.limits, hand.robot.tree.independent_joints())};
  constexpr size_t count = 1001;
  Numbers current;
  Numbers drawn;
  for (size_t i = 0; i < count; ++i) {
    std::ranges::copy(hand.robot.home, back_inserter(current));
    std::ranges::copy(hand.random_configuration(), back_inserter(drawn));
  }
  const Numbers poses = hand.matrices(drawn);
  const auto solve = [&](Device on, const std::optional<Tuning>& tuning) {
    return outputs_of("inverse-kinematics", subject,
                      {.device = on, .precision = Precision::f32, .tuning = tuning},
                      {current, poses}, count);
  };
  const std::vector<Numbers> outputs = solve(device, std::nullopt);
  CHECK((outputs == solve(Device::cpu, Tuning{.tile = 16})));
  CHECK((outputs ==
         solve(device, Tuning{.block_x = 96, .items = 2, .grid = 2, .variant = 1, .tile = 128})));
  CHECK(std::ranges::count(outputs[1], 1) >= 1000);
  for (size_t i = 0; i < count; ++i) {
    const Numbers q(&outputs[0][8 * i], &outputs[0][8 * i] + 8);
    const Placement target = placement_of(std::span(poses).subspan(16 * i));
    REQUIRE(hand.is_within_limits(q));
    if (outputs[1][i] == 1)
      REQUIRE((distance_between(hand.at(q), target) < 1e-4 &&
               angle_between(hand.at(q), target) < 1e-3));
  }
}

}  // namespace
}  // namespace kinescope::test
