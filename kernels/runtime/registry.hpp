#pragma once

#include <functional>
#include <memory>
#include <string>
#include <vector>

#include "kernels/dynamics/tree.hpp"
#include "kernels/runtime/kernel.hpp"
#include "kernels/trace/function.hpp"

namespace kinescope {

/// What a kernel is compiled for.
struct Subject {
  const Tree& tree;
  int frame = 0;            ///< The link that `pose` reports and that a wrench acts on.
  bool has_wrench = false;  ///< Whether kernels that can take a `wrench` input do.
};

struct KernelEntry {
  std::string name;
  std::string summary;
  /// Records one item's work. `parameters` are the tree's, as constants or as uniforms.
  std::function<void(trace::Function&, const Subject&, const trace::Vector& parameters)> record;
  bool needs_inertia = false;

  /// The largest error that passes, relative to an output's largest number.
  static double tolerance(const KernelConfig& config);

  std::unique_ptr<trace::Function> trace(const Subject& subject, bool live_parameters) const;
  /// Does all the compiling, so that a launch does none.
  std::unique_ptr<Kernel> prepare(const Subject& subject, const KernelConfig& config) const;
};

/// Every kernel. The commands, the benchmarks and the device tests all walk this list.
const std::vector<KernelEntry>& registry();

/// Throws Error with the known names.
const KernelEntry& find_kernel(std::string_view name);

}  // namespace kinescope
