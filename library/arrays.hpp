#pragma once

#include <span>

#include "library/prepared.hpp"

namespace kinescope::v1 {

/// Checks a caller's arrays against an operation's ports, and keeps their addresses.
class Arrays {
 public:
  /// `gpu` is the one that the operation runs on, if any.
  Arrays(std::string operation, const Prepared& prepared, Memory memory, std::optional<int> gpu);

  /// Returns the batch. Unless it throws, it allocates nothing.
  size_t take(std::span<const Input> inputs, std::span<const Output> outputs);
  /// The addresses of the arrays' rows from `first` on. Past zero, they must be batch-first.
  Arguments arguments(size_t first, size_t rows);

 private:
  struct Slot {
    Port port;
    size_t width;
    size_t number_bytes;
    Input given{nullptr, 0, Memory::host, Precision::f64};
    /// The latest that the driver was asked about, as that takes a quarter of a microsecond.
    std::array<const void*, 8> located{};

    size_t address() const { return reinterpret_cast<size_t>(given.data); }
    size_t end() const { return address() + given.size * number_bytes; }
  };

  void check_count(std::string_view kind, size_t given, std::span<const Slot> slots) const;
  size_t find_batch() const;
  void check(Slot& slot, size_t batch) const;
  void check_location(const Slot& slot) const;
  void check_overlaps() const;

  std::string operation_;
  Memory memory_;
  std::optional<int> gpu_;
  size_t items_a_row_;
  size_t samples_;
  bool is_picture_;
  std::vector<Slot> slots_;  ///< The inputs, then the outputs.
  std::vector<const void*> inputs_;
  std::vector<void*> outputs_;
};

}  // namespace kinescope::v1
