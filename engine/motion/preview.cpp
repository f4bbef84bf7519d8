#include "engine/motion/preview.hpp"

#include <algorithm>
#include <atomic>

#include "engine/motion/instant.hpp"
#include "engine/motion/workspace_edits.hpp"
#include "kernels/runtime/profiler.hpp"

namespace kinescope {

namespace {

KernelConfig sized_for_previews(KernelConfig config) {
  config.batch = Preview::sample_count;
  return config;
}

size_t sample_count_of(const Workspace& workspace) {
  constexpr size_t most_poses = 1 << 17;  // Each sample has one for each link.
  const size_t wanted = workspace.log ? 8 : 1 + workspace.move.waypoints.size() / 2;
  const size_t affordable = most_poses / Preview::sample_count / workspace.robot->tree.links.size();
  return 1 + (Preview::sample_count - 1) * std::clamp<size_t>(std::min(wanted, affordable), 1, 8);
}

}  // namespace

Preview::Preview(const Workspace& workspace, const KernelConfig& config)
    : workspace_(workspace),
      kernels_(workspace, sized_for_previews(config)),
      timer_(workspace, config),
      samples_(stream()),
      instant_(stream()) {
  kernels_.prepare();
  recompute(workspace);
}

void Preview::update(const Workspace& workspace) {
  copy_side_settings(workspace, workspace_);
  if (workspace == workspace_) return;
  kernels_.apply_setup(workspace);
  recompute(workspace);
}

void Preview::recompute(const Workspace& workspace) {
  const profiler::Range range(profiler::Domain::work, "recompute the move");
  static std::atomic<std::uint64_t> revisions = 0;
  timed_ = timer_.time(workspace);

  const size_t count = sample_count_of(workspace);
  times_ = even_times(0, timed_.duration(), count);
  timed_.sample(kernels_.tree(), times_, samples_.resize(kernels_.tree(), count));
  kernels_.find_torques(samples_);
  curves_ = curves_of(times_, samples_);
  workspace_ = workspace;
  revision_ = ++revisions;
}

std::vector<double> Preview::configuration_at(double progress) const {
  return kinescope::configuration_at(timed_, kernels_.tree(),
                                     std::clamp(progress, 0.0, 1.0) * timed_.duration());
}

void Preview::queue_poses_of(std::span<const double> q, size_t rows, float* poses) {
  instant_.upload(q);
  kernels_.link_poses(instant_.device(), rows, poses);
}

void Preview::queue_sample_poses(float* poses) {
  kernels_.link_poses(samples_.q.device(), samples_.count, poses);
}

}  // namespace kinescope
