#pragma once

#include <functional>
#include <vector>

#include "kernels/trace/listing.hpp"

namespace kinescope::trace {

/// Decides which of a listing's values sit in registers as it is walked in order. When none is
/// free, the value that is needed furthest ahead gives way (Belady's rule).
class RegisterFile {
 public:
  struct Moves {
    std::function<void(int reg, const Node& leaf)> load_leaf;
    std::function<void(int reg, int slot)> spill;
    std::function<void(int reg, int slot)> reload;
  };

  RegisterFile(const Listing& listing, int register_count, Moves moves);

  /// Brings a value into a register, which it keeps until `finish`.
  int fetch(int node);
  /// A register for a node's result: that of an operand that dies here, if there is one.
  int place(int node);
  /// Frees whatever has no use after this node.
  void finish(int node);

  int spill_slot_count() const { return slot_count_; }

 private:
  struct Value {
    std::vector<int> uses;  ///< Those still ahead, the next one last.
    int reg = -1;
    int slot = -1;
  };

  int claim(int node);
  void evict(int reg);
  void free_if_dead(int node);

  const Listing& listing_;
  Moves moves_;
  std::vector<Value> values_;
  std::vector<int> holders_;  ///< The node in each register, or -1.
  std::vector<bool> busy_;
  std::vector<int> free_slots_;
  int slot_count_ = 0;
};

}  // namespace kinescope::trace
