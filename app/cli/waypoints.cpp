#include "app/cli/command.hpp"
#include "engine/io/text.hpp"
#include "kernels/runtime/error.hpp"

namespace kinescope::cli {

void add_waypoints(const Options& options, Workspace& workspace) {
  Move& move = workspace.move;
  if (!options.steps.empty()) move.waypoints.clear();
  for (const auto& [option, text] : options.steps) {
    if (option == "--pause") {
      if (move.waypoints.empty()) throw Error("--pause goes after the --via at which to stop.");
      move.waypoints.back().pause = parse_number(text);
      continue;
    }
    move.waypoints.emplace_back(
        parse_pose(option, text, workspace,
                   move.waypoints.empty() ? move.start : move.waypoints.back().q),
        option == "--line-via" ? Route::cartesian : Route::joint);
  }
  if (options.move.route == Route::cartesian) move.route = Route::cartesian;
}

}  // namespace kinescope::cli
