#pragma once

#include <map>
#include <optional>

#include "kernels/runtime/cpu_workers.hpp"
#include "kernels/runtime/gpu_library.hpp"
#include "kernels/runtime/kernel_config.hpp"
#include "kernels/runtime/mirror.hpp"

/// Follows a step's struct in a .cuh. In a GPU's source it defines the step's kernel instead.
#define LOOP(Step) \
  constexpr const char* entry_of(const Step&) { return "loop_" #Step; }

namespace kinescope::linalg {

/// Zeros where the stream's device works fastest.
TypedBuffer<double> zeros_on(const Stream& stream, size_t count);

template <class Value>
TypedBuffer<Value> copy_on(const Stream& stream, const std::vector<Value>& values) {
  TypedBuffer<Value> copy(own_memory(stream.device()), stream);
  copy.queue_copy_from(values);
  return copy;
}

/// Runs steps, each written once for both devices, on a stream. A step is a plain struct whose
/// `operator()(int)` does one item's work. It also has the sums of vectors that solvers need.
class Loops {
 public:
  /// `text` is that of the .cuh files that hold the steps. Only a GPU compiles it.
  Loops(const Stream& stream, const KernelConfig& config, std::string_view text);
  ~Loops();

  static CompileRequest cuda_source(std::string_view text);

  template <class Step>
  void run(size_t count, Step step, size_t grain = 4096) {
    if (library_) return launch(entry_of(step), count, &step);
    workers_.split(count, grain, [&](int first, int end) {
      for (int i = first; i < end; ++i) step(i);
    });
  }

  /// Waits for it. The order of its sums is fixed.
  double dot(const double* x, const double* y, size_t count);
  /// out = x + scale · y
  void add(double* out, const double* x, double scale, const double* y, size_t count);

 private:
  void launch(const char* entry, int count, void* step);

  Stream stream_;
  CpuWorkers workers_;
  std::optional<GpuLibrary> library_;
  std::map<const char*, const void*> kernels_;
  Mirror sums_;
};

}  // namespace kinescope::linalg
