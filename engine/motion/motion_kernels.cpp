#include "engine/motion/motion_kernels.hpp"

#include <oneapi/tbb/parallel_for_each.h>

#include <array>
#include <format>

#include "kernels/dynamics/model.hpp"
#include "kernels/runtime/registry.hpp"

namespace kinescope {

MotionKernels::MotionKernels(const Workspace& workspace, KernelConfig config)
    : tree_(workspace.tree()),
      config_(std::move(config)),
      stream_(config_.device, {.name = "scene", .is_urgent = true}),
      timer_(stream_),
      ends_(stream_) {
  // f32 rounds many joints' limits outward.
  config_.precision = Precision::f64;
  config_.fast_math = false;
  config_.live_parameters = true;
}

std::unique_ptr<Kernel> MotionKernels::compile(const std::string& name) const {
  KernelConfig config = config_;
  if (name == "link-poses") config.output = Precision::f32;
  return find_kernel(name).prepare({tree_}, config);
}

Kernel& MotionKernels::kernel(const std::string& name) {
  if (!kernels_.contains(name)) kernels_.emplace(name, compile(name));
  return *kernels_[name];
}

void MotionKernels::prepare() {
  decltype(kernels_) all;
  for (const char* name :
       {"cubic-trajectory", "quintic-trajectory", "inverse-dynamics", "link-poses"})
    all[name];
  tbb::parallel_for_each(all, [&](auto& entry) { entry.second = compile(entry.first); });
  kernels_ = std::move(all);
}

std::optional<Tuning> MotionKernels::tuning_of(const std::string& name) const {
  const auto found = kernels_.find(name);
  return found != kernels_.end() ? std::optional(found->second->tuning()) : std::nullopt;
}

void MotionKernels::apply_setup(const Workspace& workspace) {
  tree_ = workspace.tree();
  const std::vector<double> parameters = dynamics::live_parameters(tree_);
  for (const auto& [name, compiled] : kernels_) compiled->set_parameters(parameters);
}

void MotionKernels::sample(const Line& line, size_t count, Samples& samples) {
  Kernel& trajectory = kernel(std::format("{}-trajectory", to_string(line.method)));
  Kernel& dynamics = kernel("inverse-dynamics");
  auto& [q, v, a, tau, held] = samples;
  q.resize(count * tree_.position_count);
  for (Mirror* rates : {&v, &a, &tau}) rates->resize(count * tree_.velocity_count);
  held = count;

  std::vector<double> ends = line.start;
  ends.insert(ends.end(), line.goal.begin(), line.goal.end());
  ends.push_back(line.duration);
  ends_.upload(ends);
  const double* start = ends_.device();
  const std::array<const void*, 3> series{start, start + line.start.size(),
                                          start + ends.size() - 1};
  const std::array<void*, 3> state{q.device(), v.device(), a.device()};

  timer_.start();
  trajectory.launch({series, state, count, count}, stream_);
  dynamics.launch({state, std::array<void*, 1>{tau.device()}, count}, stream_);
  timer_.stop();
  for (const Mirror* result : {&q, &v, &a, &tau}) result->download();
  stream_.synchronize();
  kernel_seconds_ = timer_.seconds();
}

void MotionKernels::link_poses(const double* q, size_t count, float* poses) {
  kernel("link-poses")
      .launch({std::array<const void*, 1>{q}, std::array<void*, 1>{poses}, count}, stream_);
}

}  // namespace kinescope
