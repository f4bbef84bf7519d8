#pragma once

#include "app/view/slice_view.hpp"
#include "app/workbench/tools.hpp"

namespace kinescope {

/// The clearance at the playhead, the robot's spheres, and a slice of configuration space.
class CollisionPanel {
 public:
  void draw(Workbench& bench, Tools& tools);

 private:
  void draw_spheres(const Workbench& bench, Inspector& inspector);

  std::optional<SliceView> slice_view_;  ///< Its shaders wait until they are wanted.
  std::optional<double> asked_count_;    ///< Of spheres, until they are fitted.
};

/// What takes the place of the plots: the clearance along the move, and the pairs.
void draw_collision_plots(Workbench& bench, Inspector& inspector);

// Their parts, each in a file of its name. The inspector must have a situation.
void draw_slice_plot(Workbench& bench, Tools& tools, SliceView& view);
void draw_clearance_plot(Workbench& bench, Inspector& inspector);
void draw_pair_matrix(const Workbench& bench, Inspector& inspector);

}  // namespace kinescope
