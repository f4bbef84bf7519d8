#include "kernels/runtime/stream.hpp"

#include <limits>

#include "kernels/runtime/cpu_workers.hpp"
#include "kernels/runtime/cuda_check.hpp"
#include "kernels/runtime/guest.hpp"
#include "kernels/runtime/profiler.hpp"

namespace kinescope {

struct Stream::State {
  explicit State(const StreamOptions& options)
      : lane(formatted("GPU {}", options.name)),
        pool(options.pool ? *options.pool : MemoryPool::shared()),
        waits_at_end(options.waits_at_end) {
    int lowest = 0;
    int highest = 0;
    CUDA_CHECK(cudaDeviceGetStreamPriorityRange, &lowest, &highest);
    CUDA_CHECK(cudaStreamCreateWithPriority, &handle, cudaStreamNonBlocking,
               options.is_urgent ? highest : lowest);
  }

  ~State() {
    if (waits_at_end) cudaStreamSynchronize(handle);
    cudaStreamDestroy(handle);
  }

  profiler::Lane lane;
  MemoryPool pool;
  bool waits_at_end;
  cudaStream_t handle = nullptr;
};

Stream::Stream(Device device, const StreamOptions& options) {
  if (device == Device::cpu) return;
  selected_gpu();
  state_ = std::make_shared<State>(options);
}

CUstream_st* Stream::handle() const { return StreamDiversion::destination_of(state_->handle); }
const MemoryPool& Stream::pool() const { return state_->pool; }
const char* Stream::lane() const { return state_->lane.name(); }

void Stream::copy(void* to, const void* from, size_t bytes) const {
  if (bytes == 0) return;
  const profiler::Range range(profiler::Domain::copy, "copy", *this);
  if (!state_) return parallel_copy(to, from, bytes);
  CUDA_CHECK(cudaMemcpyAsync, to, from, bytes, cudaMemcpyDefault, handle());
}

void Stream::copy_rows(Pitched<std::byte> to, Pitched<const std::byte> from, size_t row_bytes,
                       size_t rows) const {
  constexpr size_t longest_pitch = std::numeric_limits<int>::max();
  if (state_ && row_bytes > 0 && std::max(to.pitch, from.pitch) <= longest_pitch) {
    CUDA_CHECK(cudaMemcpy2DAsync, to.first, to.pitch, from.first, from.pitch, row_bytes, rows,
               cudaMemcpyDefault, handle());
    return;
  }
  for (size_t i = 0; i < rows; ++i)
    copy(to.first + i * to.pitch, from.first + i * from.pitch, row_bytes);
}

void Stream::fill(void* to, int byte, size_t bytes) const {
  if (bytes == 0) return;
  const profiler::Range range(profiler::Domain::copy, "fill", *this);
  if (!state_) return parallel_fill(to, byte, bytes);
  CUDA_CHECK(cudaMemsetAsync, to, byte, bytes, handle());
}

void Stream::synchronize() const {
  if (state_) CUDA_CHECK(cudaStreamSynchronize, handle());
}

}  // namespace kinescope
