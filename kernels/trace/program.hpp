#pragma once

#include <optional>
#include <string>
#include <vector>

#include "kernels/runtime/port.hpp"
#include "kernels/runtime/precision.hpp"
#include "kernels/trace/function.hpp"
#include "kernels/trace/listing.hpp"

namespace kinescope::trace {

/// A function made ready for a back end.
struct Program {
  std::string name;
  Precision precision = Precision::f64;
  std::vector<Port> inputs;
  std::vector<Port> outputs;
  std::vector<double> parameters;
  bool repeats = false;
  std::optional<Iteration> iteration;
  /// Its positions are the body's. Those of terms and yields that nothing uses mean nothing.
  Spreads spreads;
  /// Work that is the same for every item, done once on the host in f64.
  Listing prologue;
  /// One item's work. Its uniform k is the prologue's result k.
  Listing body;

  /// Runs the prologue.
  std::vector<double> uniforms(size_t samples) const;
  /// Arithmetic instructions an item, a fused multiply-add counting as one.
  int operation_count() const;
  /// For each node of the body, the spread in whose lanes it runs, or -1.
  std::vector<int> spread_of_nodes() const;
  /// The input that an output replaces when the program repeats.
  std::optional<size_t> carried_to(size_t output) const;
};

/// `keep_sin_cos` leaves those two for a GPU's fast hardware approximations.
Program lower(const Function& function, Precision precision, bool keep_sin_cos = false);

}  // namespace kinescope::trace
