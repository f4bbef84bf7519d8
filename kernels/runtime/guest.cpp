#include "kernels/runtime/guest.hpp"

#include <cuda_runtime_api.h>

#include <utility>

namespace kinescope {
namespace {

thread_local std::optional<int> visited_gpu;
thread_local CUstream_st* diverted_from = nullptr;
thread_local CUstream_st* diverted_to = nullptr;

int exchange_capture_mode(int wanted) {
  auto mode = static_cast<cudaStreamCaptureMode>(wanted);
  cudaThreadExchangeStreamCaptureMode(&mode);
  return mode;
}

}  // namespace

// Destructors pay visits too, so a failure is left for the work's own calls to report.
GpuVisit::GpuVisit(std::optional<int> gpu) : gpu_(gpu) {
  if (!gpu_) return;
  outer_ = std::exchange(visited_gpu, gpu_);
  capture_mode_before_ = exchange_capture_mode(cudaStreamCaptureModeRelaxed);
  cudaGetDevice(&device_before_);
  if (device_before_ != gpu_) cudaSetDevice(*gpu_);
}

GpuVisit::~GpuVisit() {
  if (!gpu_) return;
  if (device_before_ != gpu_) cudaSetDevice(device_before_);
  exchange_capture_mode(capture_mode_before_);
  visited_gpu = outer_;
}

std::optional<int> GpuVisit::visited() { return visited_gpu; }

StreamDiversion::StreamDiversion(const Stream& from, CUstream_st* to) {
  diverted_from = from.handle();
  diverted_to = to;
}

StreamDiversion::~StreamDiversion() { diverted_from = nullptr; }

CUstream_st* StreamDiversion::destination_of(CUstream_st* stream) {
  return stream == diverted_from ? diverted_to : stream;
}

}  // namespace kinescope
