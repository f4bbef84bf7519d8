#include "engine/motion/scatter.hpp"

#include <atomic>

#include "kernels/dynamics/model.hpp"
#include "kernels/runtime/registry.hpp"

namespace kinescope {

Scatter::Scatter(const Workspace& workspace, KernelConfig config, std::string_view kernel)
    : config_(std::move(config)),
      stream_(config_.device, {.name = "scatter", .is_urgent = true, .waits_at_end = true}),
      q_(stream_) {
  config_.precision = Precision::f64;
  config_.live_parameters = true;
  config_.output = Precision::f32;
  to_points_ = compile(workspace, kernel);
  config_.output.reset();
}

std::unique_ptr<Kernel> Scatter::compile(const Workspace& workspace, std::string_view kernel,
                                         std::vector<size_t> item_shape) const {
  const Tree tree = workspace.tree();
  return find_kernel(kernel).prepare({.tree = tree,
                                      .frame = workspace.setup.tool,
                                      .item_shape = std::move(item_shape),
                                      .reaching = {.joints = workspace.moving_joints()}},
                                     config_);
}

void Scatter::changed(const Tree& tree, size_t rows) {
  static std::atomic<std::uint64_t> revisions = 0;
  to_points_->set_parameters(dynamics::live_parameters(tree));
  count_ = rows;
  revision_ = ++revisions;
}

void Scatter::queue_points(float* points, size_t rows) const {
  to_points_->launch({std::array<const void*, 1>{q_.device()}, std::array<void*, 1>{points}, rows},
                     stream_);
}

}  // namespace kinescope
