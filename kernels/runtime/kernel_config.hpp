#pragma once

#include <filesystem>
#include <optional>

#include "kernels/runtime/device.hpp"
#include "kernels/runtime/port.hpp"
#include "kernels/runtime/precision.hpp"

namespace kinescope {

/// How to compile and launch a kernel.
struct KernelConfig {
  Device device = Device::cpu;
  Precision precision = Precision::f64;
  bool f32_outputs = false;  ///< Whatever the arithmetic's precision. It is what OpenGL draws.
  Layout layout = Layout::batch_first;
  /// Take inertias, gravity and the mounting as launch arguments instead of folding them in.
  bool live_parameters = false;

  // On a GPU
  bool fast_math = false;  ///< Hardware sine, cosine, division and square root in f32.
  int block_size = 0;      ///< A multiple of 32. Zero suits it to the batch.
  bool staged = true;      ///< Reorder batch-first arrays in shared memory, for whole-line access.
  std::filesystem::path cache_folder{};  ///< For compiled code. Empty keeps none.

  // On the CPU
  int threads = 0;  ///< Zero uses every core.
  int tile = 32;    ///< Items that are reordered together. A multiple of 16.
  std::optional<InstructionSet> instructions{};  ///< The CPU's best unless given.

  Precision output_precision() const { return f32_outputs ? Precision::f32 : precision; }
};

}  // namespace kinescope
