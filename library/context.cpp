#include "engine/compute/compute_options.hpp"
#include "kernels/runtime/cuda_check.hpp"
#include "kernels/runtime/guest.hpp"
#include "kernels/runtime/registry.hpp"
#include "library/operation_state.hpp"
#include "library/refusal.hpp"
#include "library/robot_state.hpp"

namespace kinescope::v1 {
namespace {

std::optional<int> gpu_for(const ContextOptions& options) {
  if (options.device == Device::cpu) {
    if (options.gpu) refuse("A context on GPU {} needs Device::cuda.", *options.gpu);
    return std::nullopt;
  }
  if (!cuda_info().usable())
    refuse("CUDA cannot be used. {} Use Device::cpu.", cuda_info().problem);
  int gpu = options.gpu.value_or(0);
  if (!options.gpu) CUDA_CHECK(cudaGetDevice, &gpu);
  if (gpu < 0 || gpu >= gpu_count())
    refuse("There is no GPU {}. Choose from 0 to {}.", gpu, gpu_count() - 1);
  return gpu;
}

}  // namespace

struct Context::State {
  explicit State(const ContextOptions& options)
      : gpu(gpu_for(options)),
        config(ComputeOptions{.threads = options.threads}.config(gpu ? kinescope::Device::cuda
                                                                     : kinescope::Device::cpu)) {
    if (options.threads < 0) refuse("A context cannot have {} threads.", options.threads);
  }

  std::optional<int> gpu;
  KernelConfig config;
};

Context::Context(const ContextOptions& options)
    : state_(with_public_errors([&] { return std::make_shared<State>(options); })) {}

Operation Context::prepare(const Robot& robot, const std::string& operation,
                           const OperationOptions& options) const {
  return with_public_errors([&] {
    if (options.memory == Memory::device && !state_->gpu)
      refuse("{}: device arrays need a context with Device::cuda.", operation);
    const GpuVisit visit(state_->gpu);
    auto made = std::make_unique<Operation::State>(
        operation, v1::prepare(robot.state_->workspace, operation, options, state_->config),
        options.memory, state_->gpu);
    made->loaded = robot.state_->loaded;
    return Operation(std::move(made));
  });
}

std::vector<std::string> operation_names() {
  std::vector<std::string> names;
  for (const KernelEntry& entry : registry()) {
    if (entry.family != Family::rays) names.push_back(entry.name);
  }
  return names;
}

int gpu_count() { return cuda_info().usable() ? cuda_info().gpus.size() : 0; }

}  // namespace kinescope::v1
