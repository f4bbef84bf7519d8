#pragma once

#include "app/panels/pen.hpp"
#include "app/view/renderer.hpp"
#include "app/workbench/tools.hpp"

// What the Plan tab adds to the 3D view.
namespace kinescope {

/// Leaves the trail to a valid plan, and gives a failure's best attempt a ghost at its end.
Shot with_plan_shown(Shot shot, const Navigator& navigator);

/// The start's or the goal's place in the designer's list, if its dot is under the mouse.
std::optional<size_t> end_under_mouse(const Workbench& bench, Designer& designer,
                                      const Projection& projection);

/// The search, a plan that is stale or has failed, and the two ends.
void draw_plan_marks(const Workbench& bench, Tools& tools, const Projection& projection);
/// The replay's key and controls, along the foot of the view. In a presentation, the planners too.
void draw_replay_bar(Workbench& bench, Navigator& navigator, const ui::Area& view);

}  // namespace kinescope
