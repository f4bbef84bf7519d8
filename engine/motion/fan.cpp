#include "engine/motion/fan.hpp"

#include <algorithm>
#include <numbers>
#include <random>

#include "kernels/dynamics/model.hpp"

namespace kinescope {
namespace {

constexpr size_t fan_knots = 9;

KernelConfig sized_for_fans(KernelConfig config) {
  config.batch = Fan::trails * Fan::samples;
  return config;
}

}  // namespace

Fan::Fan(const Workspace& workspace, const KernelConfig& config)
    : Scatter(workspace, sized_for_fans(config), "position"),
      spline_(compile(workspace, "spline-trajectory", {fan_knots})),
      dynamics_(compile(workspace, "inverse-dynamics")),
      waypoints_(stream()),
      durations_(stream()),
      v_(stream()),
      a_(stream()),
      tau_(stream()) {}

void Fan::upload_waypoints(const Preview& preview) {
  const Tree& tree = preview.workspace().robot->tree;
  const size_t width = tree.position_count;
  std::vector<double> middle;
  for (const double progress : even_times(0, 1, fan_knots))
    std::ranges::copy(preview.configuration_at(progress), std::back_inserter(middle));

  std::mt19937 random(width);  // The same draws each time, so that the fan moves with an edit.
  std::normal_distribution<double> normal;
  const std::vector<int> joints = preview.workspace().moving_joints();
  waypoints_.resize(trails * middle.size());
  for (size_t trail = 0; trail < trails; ++trail) {
    const std::span<double> own = waypoints_.host().subspan(trail * middle.size(), middle.size());
    std::ranges::copy(middle, own.begin());
    for (const int link : joints) {
      const Joint& joint = tree.links[link].joint;
      if (joint.velocity_count() != 1) continue;
      const Limits& limits = preview.timed().limits[joint.v_index];
      const double size = joint.is_hinge() ? spread : spread / 10;
      const double bow = size * normal(random);
      const double sway = size * normal(random) / 2;
      for (size_t k = 1; k + 1 < fan_knots; ++k) {
        const double angle = std::numbers::pi * k / (fan_knots - 1);
        double& position = own[k * width + joint.q_index];
        position += std::pow(std::sin(angle), 2) * (bow + sway * std::cos(angle));
        position = std::clamp(position, limits.lower, limits.upper);
      }
    }
  }
  waypoints_.publish();
  durations_.resize(trails * (fan_knots - 1));
  std::ranges::fill(durations_.host(), preview.timed().duration() / (fan_knots - 1));
  durations_.publish();
}

void Fan::find_costs(const Preview& preview) {
  const Robot& robot = *preview.workspace().robot;
  const Mirror& loads = robot.has_inertia ? tau_ : a_;
  const bool is_pushed = robot.has_inertia && preview.kernels().has_wrench();
  loads.download();
  if (is_pushed) q().download();
  stream().synchronize();
  if (is_pushed) preview.kernels().add_wrench(q().host(), loads.host());
  const size_t width = robot.tree.velocity_count;
  costs_.assign(trails, 0);
  for (const int link : robot.tree.independent_joints()) {
    const Joint& joint = robot.tree.links[link].joint;
    for (int k = 0; joint.type != JointType::floating && k < joint.velocity_count(); ++k) {
      for (size_t row = 0; row < trails * samples; ++row)
        costs_[row / samples] += std::pow(loads.host()[row * width + joint.v_index + k], 2);
    }
  }
  for (double& cost : costs_) cost = std::sqrt(cost / samples);
  range = {std::ranges::min(costs_), std::ranges::max(costs_)};
}

void Fan::follow(const Preview& preview) {
  const std::pair now(preview.revision(), spread);
  if (std::exchange(followed_, now) == now) return;
  const Tree& tree = preview.kernels().tree();
  constexpr size_t rows = trails * samples;
  upload_waypoints(preview);
  q().resize(rows * tree.position_count);
  for (Mirror* rates : {&v_, &a_, &tau_}) rates->resize(rows * tree.velocity_count);

  const std::array<void*, 3> state{q().device(), v_.device(), a_.device()};
  spline_->launch(
      {std::array<const void*, 2>{waypoints_.device(), durations_.device()}, state, rows, samples},
      stream());
  dynamics_->set_parameters(dynamics::live_parameters(tree));
  dynamics_->launch({state, std::array<void*, 1>{tau_.device()}, rows}, stream());
  find_costs(preview);
  changed(tree, rows);
}

}  // namespace kinescope
