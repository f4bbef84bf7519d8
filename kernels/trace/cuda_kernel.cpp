#include "kernels/trace/cuda_kernel.hpp"

#include "kernels/runtime/gpu_kernel.hpp"
#include "kernels/trace/cuda_source.hpp"
#include "kernels/trace/traced_kernel.hpp"

namespace kinescope::trace {
namespace {

class CudaKernel final : public GpuKernel {
 public:
  CudaKernel(Program program, const KernelConfig& config, const CudaSource& source)
      : GpuKernel(signature_of(program), config, source.request,
                  (program.prologue.results.size() + 1) * size_of(program.precision)),
        program_(std::move(program)),
        shared_bytes_a_thread_(source.shared_bytes_a_thread) {}

  void set_parameters(std::span<const double> parameters) override {
    program_.set_parameters(parameters);
  }

 private:
  LaunchShape shape_for(size_t count) const override {
    const int threads = tuning().block_x;
    return {blocks_for(count, threads * tuning().items), threads, 1,
            threads * shared_bytes_a_thread_};
  }

  void write_extras(const Arguments& arguments, std::byte* place) override {
    program_.refresh_uniforms(arguments.samples, place);
  }

  LiveProgram program_;
  size_t shared_bytes_a_thread_;
};

}  // namespace

std::unique_ptr<Kernel> make_cuda_kernel(Program program, const KernelConfig& config) {
  const CudaSource source = emit_cuda(program, config);
  return std::make_unique<CudaKernel>(std::move(program), config, source);
}

}  // namespace kinescope::trace
