#include "kernels/runtime/timer.hpp"

#include "kernels/runtime/cuda_check.hpp"

namespace kinescope {

Timer::Timer(Stream stream) : stream_(std::move(stream)) {
  if (stream_.device() == Device::cpu) return;
  for (Mark* mark : {&start_, &stop_}) {
    cudaEvent_t event = nullptr;
    CUDA_CHECK(cudaEventCreate, &event);
    mark->event = {event, cudaEventDestroy};
  }
}

void Timer::Mark::record(const Stream& stream) {
  if (event) {
    CUDA_CHECK(cudaEventRecord, event.get(), stream.handle());
  } else {
    time = std::chrono::steady_clock::now();
  }
}

double Timer::seconds() const {
  if (!stop_.event) return std::chrono::duration<double>(stop_.time - start_.time).count();
  float milliseconds = 0;
  CUDA_CHECK(cudaEventSynchronize, stop_.event.get());
  CUDA_CHECK(cudaEventElapsedTime, &milliseconds, start_.event.get(), stop_.event.get());
  return milliseconds / 1e3;
}

}  // namespace kinescope
