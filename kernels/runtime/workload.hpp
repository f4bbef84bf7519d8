#pragma once

#include "kernels/runtime/kernel.hpp"

namespace kinescope {

/// Seeded random inputs for a kernel and room for its outputs, in its precision and layout.
class Workload {
 public:
  /// Throws Error if the kernel cannot take `count` items in that memory.
  Workload(Kernel& kernel, size_t count, Memory memory, unsigned seed = 0);

  const Arguments& arguments() const { return arguments_; }
  const Stream& stream() const { return stream_; }

  /// Queues one run. On pageable memory it has finished on return.
  void launch();

  /// Waits for the work, and compares the first and the last items with what `reference`, a
  /// batch-first f64 kernel on the CPU, makes of the same inputs. See `relative_error`.
  double error_against(Kernel& reference) const;

 private:
  /// Items of an array, batch-first.
  std::vector<double> fetch(const void* array, const Port& port, Precision precision, size_t first,
                            size_t count) const;
  double error_between(Kernel& reference, size_t first, size_t count) const;

  Kernel& kernel_;
  Memory memory_;
  Stream stream_;
  std::vector<Buffer> buffers_;
  std::vector<const void*> inputs_;
  std::vector<void*> outputs_;
  Arguments arguments_;
};

}  // namespace kinescope
