#pragma once

#include <algorithm>
#include <filesystem>
#include <functional>
#include <optional>

#include "kernels/runtime/device.hpp"
#include "kernels/runtime/port.hpp"
#include "kernels/runtime/precision.hpp"
#include "kernels/runtime/tuning.hpp"

namespace kinescope {

struct KernelEntry;
struct KernelConfig;
struct Subject;

using TuningSource =
    std::function<std::optional<Tuning>(const KernelEntry&, const Subject&, const KernelConfig&)>;

/// How to compile and launch a kernel.
struct KernelConfig {
  Device device = Device::cpu;
  Precision precision = Precision::f64;
  std::optional<Precision> output{};  ///< If it differs, as for the f32 that OpenGL draws.
  Layout layout = Layout::batch_first;
  /// Take inertias, gravity and the mounting as launch arguments instead of folding them in.
  bool live_parameters = false;
  bool fast_math = false;  ///< A GPU's approximate sine, cosine, division and so on, in f32.
  int threads = 0;         ///< The most that the CPU may use. Zero is every core.
  std::optional<InstructionSet> instructions{};  ///< The CPU's best unless given.

  size_t batch = 1 << 20;  ///< The size to suit. Launches of any other size work too.
  bool over_bus = false;   ///< Whether a GPU's arrays will be in host memory, which it also suits.
  /// Unless it is given: what `stored_tuning` offers, or else the kernel's default.
  std::optional<Tuning> tuning{};
  TuningSource stored_tuning{};
  std::filesystem::path cache_folder{};  ///< For compiled code. Empty keeps none.

  Precision output_precision() const { return output.value_or(precision); }
  int most_threads() const {
    return threads > 0 ? std::min(threads, cpu_info().threads) : cpu_info().threads;
  }
};

}  // namespace kinescope
