#include "engine/motion/preview.hpp"

#include <algorithm>
#include <atomic>
#include <cmath>

#include "kernels/runtime/profiler.hpp"

namespace kinescope {

namespace {

KernelConfig sized_for_previews(KernelConfig config) {
  config.batch = Preview::sample_count;
  return config;
}

}  // namespace

Preview::Preview(const Workspace& workspace, const KernelConfig& config)
    : workspace_(workspace),
      kernels_(workspace, sized_for_previews(config)),
      survey_(stream()),
      samples_(stream()),
      instant_(stream()) {
  kernels_.prepare();
  recompute(workspace);
}

void Preview::update(const Workspace& workspace) {
  if (workspace == workspace_) return;
  kernels_.apply_setup(workspace);
  recompute(workspace);
}

void Preview::recompute(const Workspace& workspace) {
  const profiler::Range range(profiler::Domain::work, "recompute the move");
  static std::atomic<std::uint64_t> revisions = 0;
  timed_ = time_move(workspace, kernels_, survey_);
  kernels_.sample(timed_.line, sample_count, samples_);
  workspace_ = workspace;
  revision_ = ++revisions;
}

std::vector<double> Preview::configuration_at(double progress) const {
  const size_t width = workspace_.robot->tree.position_count;
  const double place = std::clamp(progress, 0.0, 1.0) * (sample_count - 1);
  const size_t before = std::min<size_t>(place, sample_count - 2);
  const auto rows = samples_.q.host().subspan(before * width);
  std::vector<double> q(width);
  for (size_t k = 0; k < width; ++k) q[k] = std::lerp(rows[k], rows[width + k], place - before);
  return q;
}

void Preview::queue_poses_at(double progress, float* poses) {
  instant_.upload(configuration_at(progress));
  kernels_.link_poses(instant_.device(), 1, poses);
}

void Preview::queue_sample_poses(float* poses) {
  kernels_.link_poses(samples_.q.device(), sample_count, poses);
}

}  // namespace kinescope
