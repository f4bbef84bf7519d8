#pragma once

#include "kernels/lanes/records.hpp"
#include "kernels/lanes/table_store.hpp"
#include "kernels/runtime/registry.hpp"
#include "kernels/trace/function.hpp"

namespace kinescope::lanes {

/// A kernel that is written by hand over lanes, around an optional traced part.
struct Recipe {
  Query query;
  std::function<Signature(const Subject&)> signature;
  /// Records what `Work::place` computes. It takes the kernel's inputs.
  std::function<void(trace::Function&, const Subject&, const trace::Vector& parameters)> place{};
  /// The bytes of the query's record in that precision, whose tables go in the store.
  std::function<std::vector<std::byte>(const Subject&, Precision, TableStore&)> record;
};

/// Fills in an entry's steps.
KernelEntry lane_entry(KernelEntry entry, const Recipe& recipe);

}  // namespace kinescope::lanes
