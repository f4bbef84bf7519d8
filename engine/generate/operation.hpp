#pragma once

#include "engine/generate/tables.hpp"

namespace kinescope::generate {

/// The launches for batches from that size on.
struct Tier {
  size_t least_count;
  Tuning tuning;
  bool is_tuned;
  std::vector<portable::Launch> launches;
};

/// A kernel on its way into a header.
struct Operation {
  const KernelEntry* entry;
  std::string name;  ///< Its function's.
  /// An output that has an input's name has "_out" added.
  Signature signature;
  portable::Blueprint blueprint;  ///< For one thread.
  std::string world{};            ///< The name of its record, if it has one.
  std::vector<Tier> tiers{};

  size_t scratch = 0;  ///< The Reals for each item that pass between two launches.
};

}  // namespace kinescope::generate
