#pragma once

#include <optional>

#include "kernels/runtime/stream.hpp"

// For running inside someone else's program, which has its own current GPU, streams and captures.
namespace kinescope {

/// While it lives, that GPU is the selected one on this thread, and what the thread does cannot
/// spoil another's capture. It then puts back what it found. With no GPU it does nothing.
class GpuVisit {
 public:
  explicit GpuVisit(std::optional<int> gpu);
  ~GpuVisit();
  GpuVisit(const GpuVisit&) = delete;
  GpuVisit& operator=(const GpuVisit&) = delete;

  /// This thread's.
  static std::optional<int> visited();

 private:
  std::optional<int> gpu_;
  std::optional<int> outer_;
  int device_before_ = 0;
  int capture_mode_before_ = 0;
};

/// While it lives, what this thread queues on `from` goes to `to`.
class StreamDiversion {
 public:
  StreamDiversion(const Stream& from, CUstream_st* to);
  ~StreamDiversion();
  StreamDiversion(const StreamDiversion&) = delete;
  StreamDiversion& operator=(const StreamDiversion&) = delete;

  static CUstream_st* destination_of(CUstream_st* stream);
};

}  // namespace kinescope
