#pragma once

#include <chrono>
#include <memory>

#include "kernels/runtime/stream.hpp"

struct CUevent_st;

namespace kinescope {

/// Times the work that is queued on a stream between `start` and `stop`, by that device's clock.
class Timer {
 public:
  explicit Timer(Stream stream);

  void start() { start_.record(stream_); }
  void stop() { stop_.record(stream_); }
  /// Waits for the work.
  double seconds() const;

 private:
  struct Mark {
    std::shared_ptr<CUevent_st> event;
    std::chrono::steady_clock::time_point time;

    void record(const Stream& stream);
  };

  Stream stream_;
  Mark start_;
  Mark stop_;
};

}  // namespace kinescope
