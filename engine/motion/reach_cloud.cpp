#include "engine/motion/reach_cloud.hpp"

#include <algorithm>
#include <random>

#include "engine/robot/dial.hpp"

namespace kinescope {

ReachCloud::ReachCloud(const Workspace& workspace, const KernelConfig& config)
    : Scatter(workspace, config, "manipulability"),
      wanted_(std::min(config.device == Device::cuda ? 150'000 : 40'000,
                       1'200'000 / std::max(workspace.robot->tree.position_count, 1))) {}

void ReachCloud::draw_configurations(const Tree& tree, const std::vector<double>& others,
                                     const std::vector<std::array<double, 3>>& ranges) {
  std::minstd_rand random(tree.position_count);  // The same points each time.
  q().resize(wanted_ * others.size());
  for (size_t row = 0; row < wanted_; ++row) {
    double* own = q().host().data() + row * others.size();
    std::ranges::copy(others, own);
    for (const auto& [place, low, high] : ranges)
      own[static_cast<size_t>(place)] = low + (high - low) / std::minstd_rand::max() * random();
  }
  q().publish();
}

/// The first few points stand for all, which stay on the device.
void ReachCloud::measure() {
  const size_t rows = std::min<size_t>(count(), 4096);
  TypedBuffer<glm::vec4> on_device(own_memory(stream().device()), stream());
  on_device.resize(rows);
  queue_points(&on_device.data()->x, rows);
  std::vector<glm::vec4> points(rows);
  on_device.copy_to(points);
  bounds = {};
  range = {0, 0};
  for (const glm::vec4& point : points) {
    bounds.include(glm::vec3(point));
    range.high = std::max<double>(range.high, point.w);
  }
}

void ReachCloud::follow(const Preview& preview) {
  const Workspace& workspace = preview.workspace();
  const Tree& tree = preview.kernels().tree();
  decltype(drawn_for_) now{preview.timed().start, {}};
  for (const Dial& dial : dials_of(tree, workspace.limits(), workspace.moving_joints())) {
    const Joint& joint = tree.links[dial.link].joint;
    if (joint.type == JointType::floating) continue;
    // A ball joint's four numbers are drawn with its first dial, and need no normalising.
    const int place = joint.q_index + dial.coordinate.index - joint.v_index;
    const int count = !joint.has_quaternion() ? 1 : place == joint.q_index ? 4 : 0;
    for (int k = place; k < place + count; ++k) {
      now.first[k] = 0;
      now.second.push_back({1.0 * k, dial.low, dial.high});
    }
  }
  const bool is_drawn = setup_ && drawn_for_ == now;
  if (is_drawn && setup_ == workspace.setup) return;
  if (!is_drawn) draw_configurations(tree, now.first, now.second);
  drawn_for_ = std::move(now);
  setup_ = workspace.setup;
  changed(tree, wanted_);
  measure();
}

}  // namespace kinescope
