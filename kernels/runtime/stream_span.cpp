#include "kernels/runtime/stream_span.hpp"

#include <cuda_runtime_api.h>

#include <map>
#include <mutex>

namespace kinescope::profiler {
namespace {

/// One GPU's spare events, and a moment that is known by both its clock and the host's.
struct Clock {
  std::vector<cudaEvent_t> spares;
  cudaStream_t idle_stream = nullptr;
  cudaEvent_t anchor = nullptr;
  double anchor_time = 0;

  cudaEvent_t take() {
    cudaEvent_t event = nullptr;
    if (spares.empty()) {
      cudaEventCreate(&event);
    } else {
      event = spares.back();
      spares.pop_back();
    }
    return event;
  }

  /// CUDA gives intervals as floats, so an old anchor would blur them. No working stream waits.
  void refresh_anchor() {
    if (anchor != nullptr && now() < anchor_time + 1) return;
    if (anchor == nullptr) {
      cudaStreamCreateWithFlags(&idle_stream, cudaStreamNonBlocking);
      anchor = take();
    }
    cudaEventRecord(anchor, idle_stream);
    cudaEventSynchronize(anchor);
    anchor_time = now();
  }
};

std::mutex mutex;
std::map<int, Clock> clocks;

}  // namespace

StreamSpan::StreamSpan(const Stream& stream) : stream_(stream.handle()), lane_(stream.lane()) {
  cudaGetDevice(&gpu_);
  const std::scoped_lock lock(mutex);
  Clock& clock = clocks[gpu_];
  clock.refresh_anchor();
  start_ = clock.take();
  end_ = clock.take();
  cudaEventRecord(start_, stream_);
}

StreamSpan::~StreamSpan() {
  const std::scoped_lock lock(mutex);
  clocks[gpu_].spares.insert(clocks[gpu_].spares.end(), {start_, end_});
}

void StreamSpan::close() { cudaEventRecord(end_, stream_); }

bool StreamSpan::is_over() const { return cudaEventQuery(end_) != cudaErrorNotReady; }

bool StreamSpan::measure(Event& event) const {
  const std::scoped_lock lock(mutex);
  const Clock& clock = clocks[gpu_];
  float offset = 0;
  float length = 0;
  if (cudaEventElapsedTime(&offset, clock.anchor, start_) != cudaSuccess ||
      cudaEventElapsedTime(&length, start_, end_) != cudaSuccess) {
    return false;
  }
  event = {event.name, lane_, event.domain, 0, clock.anchor_time + offset / 1e3, length / 1e3};
  return true;
}

}  // namespace kinescope::profiler
