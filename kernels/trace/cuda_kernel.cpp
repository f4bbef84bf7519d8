#include "kernels/trace/cuda_kernel.hpp"

#include "kernels/runtime/error.hpp"
#include "kernels/runtime/gpu_kernel.hpp"
#include "kernels/trace/item_source.hpp"
#include "kernels/trace/launch_shapes.hpp"
#include "kernels/trace/team_source.hpp"
#include "kernels/trace/traced_kernel.hpp"

namespace kinescope::trace {
namespace {

size_t shared_room(const Tuning& tuning) {
  const size_t all = selected_gpu().block_shared_bytes;
  return tuning.shared > 0 ? std::min(size_t{1024} * tuning.shared, all) : all;
}

class CudaKernel final : public GpuKernel {
 public:
  CudaKernel(Program program, const KernelConfig& config, const CudaSource& source)
      : GpuKernel(signature_of(program), config, source.request,
                  (program.prologue.results.size() + 1) * size_of(program.precision)),
        program_(std::move(program)),
        shared_bytes_an_item_(source.shared_bytes_an_item),
        scatters_(source.scatters) {
    if (tuning().variant == team) size_teams();
  }

  void set_parameters(std::span<const double> parameters) override {
    program_.set_parameters(parameters);
  }

 private:
  void size_teams() {
    const GpuInfo& gpu = selected_gpu();
    const int threads = tuning().block_x;
    const int fitting = occupancy_of({1, threads, 1, shared_bytes_an_item_}).resident_blocks;
    teams_ = teams_for(gpu.multiprocessors,
                       {gpu.shared_bytes, gpu.reserved_shared_bytes, shared_room(tuning())},
                       fitting, tuning().grid, threads, shared_bytes_an_item_);
  }

  LaunchShape shape_for(const Arguments& arguments) const override {
    const size_t count = arguments.count;
    const int threads = tuning().block_x;
    if (tuning().variant != team) {
      return {blocks_for(count, threads * tuning().items), threads, 1,
              threads * shared_bytes_an_item_};
    }
    const size_t items = teams_.items_for(count);
    return {enough(count, items), threads, 1, items * shared_bytes_an_item_};
  }

  bool scatters() const override { return scatters_; }

  void write_extras(const Arguments& arguments, std::byte* place) override {
    program_.refresh_uniforms(arguments.samples, place);
  }

  LiveProgram program_;
  size_t shared_bytes_an_item_;
  bool scatters_;
  Teams teams_;
};

}  // namespace

CudaSource emit_cuda(const Program& program, const KernelConfig& config) {
  const Signature signature = signature_of(program);
  if (config.tuning->variant != team) {
    if (!signature.has_loop() && signature.operations > most_operations_a_thread) {
      throw Error("{} operations are too many for threads that work alone. Use variant=team.",
                  signature.operations);
    }
    return emit_item_cuda(program, config);
  }
  if (signature.has_series() || signature.has_loop()) {
    throw Error("{} has no work that a team of threads can share.", program.name);
  }
  if (config.tuning->items != 1) throw Error("A team of threads takes only items=1.");
  return emit_team_cuda(program, config);
}

void check_shared_bytes(std::string_view kernel, size_t bytes, const Tuning& tuning) {
  if (bytes <= shared_room(tuning)) return;
  throw Error(
      "For this robot {} needs {} bytes of shared memory, and may have {}. Use f32, or the CPU.",
      kernel, bytes, shared_room(tuning));
}

std::unique_ptr<Kernel> make_cuda_kernel(Program program, const KernelConfig& config) {
  const CudaSource source = emit_cuda(program, config);
  check_shared_bytes(program.name, source.shared_bytes_an_item, *config.tuning);
  return std::make_unique<CudaKernel>(std::move(program), config, source);
}

}  // namespace kinescope::trace
