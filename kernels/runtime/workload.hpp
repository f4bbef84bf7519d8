#pragma once

#include "kernels/runtime/array.hpp"
#include "kernels/runtime/kernel.hpp"

namespace kinescope {

/// Seeded random inputs, and room for outputs, for kernels that differ only in their tuning.
class Workload {
 public:
  /// `reference` is the batch-first f64 kernel that says what is right. Throws Error if the kernel
  /// cannot take `count` items in that memory.
  Workload(const Kernel& like, Kernel& reference, size_t count, Memory memory, unsigned seed = 0);

  const Arguments& arguments() const { return arguments_; }
  const Stream& stream() const { return stream_; }
  Memory memory() const { return memory_; }

  /// Queues one run. On host memory it has finished on return.
  void launch(Kernel& kernel);

  /// Queues enough other traffic to push the arrays out of the device's cache.
  void flush_cache();

  /// Spoils the outputs, runs the kernel, and compares stretches from all along the batch with the
  /// reference's. See `relative_error`.
  double error_of(Kernel& kernel);

 private:
  std::byte* allocate(const Port& port, Precision precision);
  void choose_windows(const Signature& signature);
  void find_answers(const Kernel& like, Kernel& reference);
  /// A picture's windows cannot be worked out apart from the rest.
  void find_whole_answers(Kernel& reference);
  /// The windows' rows of an array, batch-first.
  std::vector<double> fetch(const void* array, const Port& port, Precision precision) const;

  Memory memory_;
  Layout layout_;
  Stream stream_;
  std::vector<Buffer> buffers_;
  Buffer cache_filler_;
  std::vector<const void*> inputs_;
  std::vector<void*> outputs_;
  Arguments arguments_;
  std::vector<size_t> window_starts_;
  size_t window_items_ = 0;
  std::vector<std::vector<double>> answers_;
};

}  // namespace kinescope
