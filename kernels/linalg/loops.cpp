#include "kernels/linalg/loops.hpp"

#include <numeric>

#include "kernels/runtime/cuda_check.hpp"
#include "kernels/runtime/profiler.hpp"

namespace kinescope::linalg {
namespace {

#include "kernels/linalg/vector_steps.cuh"

constexpr std::string_view views_text =
#include "kernels/linalg/sparse_views.cuh.inc"
    ;
constexpr std::string_view vector_text =
#include "kernels/linalg/vector_steps.cuh.inc"
    ;

constexpr std::string_view loop_text = R"(
#define LOOP(Step)                                                                       \
  extern "C" __global__ void loop_##Step(const __grid_constant__ Step step, int count) { \
    const int i = blockIdx.x * blockDim.x + threadIdx.x;                                 \
    if (i < count) step(i);                                                              \
  }
)";

}  // namespace

TypedBuffer<double> zeros_on(const Stream& stream, size_t count) {
  TypedBuffer<double> zeros(own_memory(stream.device()), stream);
  zeros.resize(count);
  stream.fill(zeros.data(), 0, count * sizeof(double));
  return zeros;
}

CompileRequest Loops::cuda_source(std::string_view text) {
  return {.source = formatted("{}{}{}{}", loop_text, views_text, vector_text, text),
          .is_relaxed = true};
}

Loops::Loops(const Stream& stream, const KernelConfig& config, std::string_view text)
    : stream_(stream), workers_(config.threads), sums_(stream) {
  if (stream.device() == Device::cuda) library_.emplace(cuda_source(text), config.cache_folder);
}

Loops::~Loops() {
  if (library_) cudaStreamSynchronize(stream_.handle());
}

void Loops::launch(const char* entry, int count, void* step) {
  if (count == 0) return;
  const profiler::Range range(profiler::Domain::kernel, entry, stream_);
  const void*& function = kernels_[entry];
  if (function == nullptr) function = library_->kernel(entry);
  // Few items spread over more multiprocessors in small blocks.
  const int threads = count < 1 << 15 ? 32 : 128;
  std::array<void*, 2> arguments{step, &count};
  CUDA_CHECK(cudaLaunchKernel, function, (count + threads - 1) / threads, threads, arguments.data(),
             0, stream_.handle());
}

double Loops::dot(const double* x, const double* y, size_t count) {
  const int lanes = library_ ? std::min<size_t>(1 + count / 8, 4096) : 1;
  sums_.resize(lanes);
  run(lanes, AddProducts{x, y, sums_.device(), static_cast<int>(count), lanes});
  sums_.download();
  stream_.synchronize();
  return std::accumulate(sums_.host().begin(), sums_.host().end(), 0.0);
}

void Loops::add(double* out, const double* x, double scale, const double* y, size_t count) {
  run(count, AddScaled{out, x, y, scale}, 1 << 16);
}

}  // namespace kinescope::linalg
