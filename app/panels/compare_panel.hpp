#pragma once

#include <deque>

#include "app/workbench/workbench.hpp"
#include "engine/motion/comparison.hpp"

namespace kinescope {

/// The move as each method times it: a table, and one joint's curves laid over each other.
class ComparePanel {
 public:
  void draw(Workbench& bench);

 private:
  void draw_table(Workbench& bench, const Dial& dial) const;
  void draw_plot(const Workbench& bench, const Dial& dial, Quantity quantity) const;

  std::deque<MethodTrial> trials_;
  std::uint64_t revision_ = 0;
};

}  // namespace kinescope
