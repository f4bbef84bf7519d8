#include "engine/motion/motion_kernels.hpp"

#include <oneapi/tbb/parallel_for_each.h>

#include <array>

#include "kernels/dynamics/model.hpp"
#include "kernels/dynamics/wrench_torques.hpp"

namespace kinescope {

StateRows Samples::resize(const Tree& tree, size_t rows) {
  q.resize(rows * tree.position_count);
  for (Mirror* rates : {&v, &a, &tau}) rates->resize(rows * tree.velocity_count);
  count = rows;
  return {q.host(), v.host(), a.host(), rows};
}

MotionKernels::MotionKernels(const Workspace& workspace, KernelConfig config)
    : tree_(workspace.tree()),
      config_(std::move(config)),
      stream_(config_.device, {.name = "scene", .is_urgent = true}),
      timer_(stream_) {
  // f32 rounds many joints' limits outward.
  config_.precision = Precision::f64;
  config_.fast_math = false;
  config_.live_parameters = true;
  apply_wrench(workspace.setup);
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
  for (const char* name : {"inverse-dynamics", "link-poses"}) all[name];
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
  apply_wrench(workspace.setup);
}

void MotionKernels::apply_wrench(const Setup& setup) {
  if (!setup.wrench.acts() || tree_.velocity_count == 0) return wrench_kernel_.reset();
  if (!wrench_kernel_ || wrench_link_ != setup.tool) {
    wrench_kernel_ = wrench_torques_entry().prepare(
        {tree_, setup.tool},
        {.live_parameters = true, .threads = config_.threads, .batch = config_.batch});
    wrench_link_ = setup.tool;
  }
  wrench_kernel_->set_parameters(wrench_parameters(tree_, setup.wrench));
}

void MotionKernels::add_wrench(std::span<const double> q, std::span<double> tau) const {
  if (!wrench_kernel_) return;
  constexpr size_t most_rows = 1 << 16;
  const size_t width = tree_.velocity_count;
  std::vector<double> added(std::min(tau.size(), most_rows * width));
  for (size_t row = 0; row * width < tau.size(); row += most_rows) {
    const size_t rows = std::min(tau.size() / width - row, most_rows);
    wrench_kernel_->run({std::array<const void*, 1>{&q[row * tree_.position_count]},
                         std::array<void*, 1>{added.data()}, rows});
    for (size_t i = 0; i < rows * width; ++i) tau[row * width + i] += added[i];
  }
}

void MotionKernels::queue_torques(std::array<const void*, 3> state, double* tau, size_t count) {
  kernel("inverse-dynamics").launch({state, std::array<void*, 1>{tau}, count}, stream_);
}

void MotionKernels::find_torques(Samples& samples) {
  auto& [q, v, a, tau, count] = samples;
  for (Mirror* state : {&q, &v, &a}) state->publish();
  timer_.start();
  queue_torques({q.device(), v.device(), a.device()}, tau.device(), count);
  timer_.stop();
  tau.download();
  stream_.synchronize();
  kernel_seconds_ = timer_.seconds();
  add_wrench(q.host(), tau.host());
}

std::vector<double> MotionKernels::torques(std::span<const double> q, std::span<const double> v,
                                           std::span<const double> a, std::vector<double> tau) {
  tau.resize(v.size());
  queue_torques({q.data(), v.data(), a.data()}, tau.data(),
                v.size() / std::max(tree_.velocity_count, 1));
  add_wrench(q, tau);
  return tau;
}

void MotionKernels::link_poses(const double* q, size_t count, float* poses) {
  kernel("link-poses")
      .launch({std::array<const void*, 1>{q}, std::array<void*, 1>{poses}, count}, stream_);
}

}  // namespace kinescope
