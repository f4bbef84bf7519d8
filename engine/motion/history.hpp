#pragma once

#include <deque>

#include "engine/motion/workspace.hpp"

namespace kinescope {

/// Undo and redo over whole workspaces.
class History {
 public:
  explicit History(const Workspace& first) : states_{first} {}

  /// Makes a step of whatever has changed since the last one.
  void record(const Workspace& workspace);

  bool can_undo() const { return position_ > 0; }
  bool can_redo() const { return position_ + 1 < states_.size(); }
  const Workspace& undo() { return states_[can_undo() ? --position_ : position_]; }
  const Workspace& redo() { return states_[can_redo() ? ++position_ : position_]; }

 private:
  std::deque<Workspace> states_;
  size_t position_ = 0;
};

}  // namespace kinescope
