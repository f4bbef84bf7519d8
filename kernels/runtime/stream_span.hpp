#pragma once

#include "kernels/runtime/profiler.hpp"

struct CUevent_st;

namespace kinescope::profiler {

/// A stretch of a GPU stream's work, between two CUDA events. A CUDA fault loses it silently: the
/// call that caused the fault reports it.
class StreamSpan {
 public:
  explicit StreamSpan(const Stream& stream);
  ~StreamSpan();
  StreamSpan(const StreamSpan&) = delete;
  StreamSpan& operator=(const StreamSpan&) = delete;

  void close();
  bool is_over() const;
  /// Puts the event on the stream's lane, at the times when the GPU did the work.
  bool measure(Event& event) const;

 private:
  CUstream_st* stream_;
  const char* lane_;
  int gpu_ = 0;
  CUevent_st* start_;
  CUevent_st* end_;
};

}  // namespace kinescope::profiler
