#include "kernels/trace/cuda_kernel.hpp"

#include <algorithm>
#include <optional>

#include "kernels/runtime/compile.hpp"
#include "kernels/runtime/cuda_check.hpp"
#include "kernels/runtime/host_transfer.hpp"
#include "kernels/trace/cuda_source.hpp"
#include "kernels/trace/traced_kernel.hpp"

namespace kinescope::trace {
namespace {

constexpr int warp = 32;

class CudaKernel final : public TracedKernel {
 public:
  CudaKernel(Program lowered, const KernelConfig& config)
      : TracedKernel(std::move(lowered), config),
        gpu_(cuda_info().gpus.at(0)),
        uniforms_at_(2 + program().inputs.size() + program().outputs.size()),
        argument_(uniforms_at_ + program().prologue.results.size() + 1) {
    const CudaSource source = emit_cuda(program(), config);
    const std::string cubin =
        compile_to_cubin({source.text, gpu_.architecture, config.fast_math}, config.cache_folder);
    shared_bytes_a_thread_ = source.shared_bytes_a_thread;

    cudaLibrary_t library = nullptr;
    CUDA_CHECK(cudaLibraryLoadData, &library, cubin.data(), nullptr, nullptr, 0, nullptr, nullptr,
               0);
    library_ = {library, cudaLibraryUnload};
    CUDA_CHECK(cudaLibraryGetKernel, &entry_, library, source.entry.c_str());
    check_block_size();
  }

  void launch(const Arguments& arguments, const Stream& stream) override {
    if (arguments.count == 0) return;
    auto word = argument_.begin();
    *word++ = arguments.count;
    *word++ = arguments.samples;
    for (const void* input : arguments.inputs) *word++ = reinterpret_cast<std::uint64_t>(input);
    for (const void* output : arguments.outputs) *word++ = reinterpret_cast<std::uint64_t>(output);
    refresh_uniforms(arguments.samples, reinterpret_cast<std::byte*>(&argument_[uniforms_at_]));

    const unsigned block = block_size_for(arguments.count);
    const auto blocks = static_cast<unsigned>((arguments.count + block - 1) / block);
    void* argument = argument_.data();
    CUDA_CHECK(cudaLaunchKernel, static_cast<const void*>(entry_), blocks, block, &argument,
               block * shared_bytes_a_thread_, stream.handle());
  }

  void run(const Arguments& arguments) override {
    if (!transfer_) transfer_.emplace();
    transfer_->run(*this, arguments);
  }

 private:
  /// A small batch finishes soonest when its warps are spread over all the multiprocessors.
  unsigned block_size_for(size_t count) const {
    if (config().block_size > 0) return config().block_size;
    return warp * std::clamp<size_t>(count / (warp * gpu_.multiprocessors), 1, 4);
  }

  /// Asking for the attributes also loads the code, so that the first launch does not have to.
  void check_block_size() const {
    cudaFuncAttributes attributes{};
    CUDA_CHECK(cudaFuncGetAttributes, &attributes, static_cast<const void*>(entry_));
    size_t most = attributes.maxThreadsPerBlock;
    if (shared_bytes_a_thread_ > 0) {
      most = std::min(most, attributes.maxDynamicSharedSizeBytes / shared_bytes_a_thread_);
    }
    const int size = config().block_size;
    if (size < 0 || size % warp != 0 || std::cmp_greater(size, most)) {
      throw Error("{} cannot run in blocks of {} threads: use a multiple of {} up to {}.",
                  program().name, size, warp, most / warp * warp);
    }
  }

  const GpuInfo& gpu_;
  size_t uniforms_at_;
  std::vector<std::uint64_t> argument_;  ///< As CudaSource describes it.
  size_t shared_bytes_a_thread_ = 0;
  std::shared_ptr<CUlib_st> library_;
  cudaKernel_t entry_ = nullptr;
  std::optional<HostTransfer> transfer_;
};

}  // namespace

std::unique_ptr<Kernel> make_cuda_kernel(Program program, const KernelConfig& config) {
  return std::make_unique<CudaKernel>(std::move(program), config);
}

}  // namespace kinescope::trace
