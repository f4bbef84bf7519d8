#pragma once

#include "app/panels/export_dialog.hpp"
#include "app/workbench/tools.hpp"

namespace kinescope {

/// The planner and its settings, what came of them, and the start and the goal.
void draw_plan_panel(Workbench& bench, Tools& tools, ExportDialog& exporter,
                     ui::FileDialog& request_dialog);

// Its parts, each in a file of its name.
void draw_plan_settings(Workbench& bench);
void draw_plan_ends(Workbench& bench, Tools& tools);
/// One sentence, which the view's caption has too. Its landmark is "Solved", "Stale" or "Failed".
void draw_plan_verdict(const Workbench& bench, const Navigator& navigator);

/// "RRT-Connect", "Potential field" and so on.
const char* title_of(PlannerKind planner);

}  // namespace kinescope
