#pragma once

#include "app/cli/command.hpp"
#include "engine/planning/race.hpp"

// What `plan` says of one problem and of a folder.
namespace kinescope::cli {

/// Of a race or a folder's table.
struct StandingRow {
  std::optional<std::string> folder;
  PlannerKind planner;
  planning::Standing standing;
};

/// The options' planners and seeds, or else the workspace's one.
planning::RaceSetup race_setup(const Options& options, const Workspace& workspace);

Json attempt_json(const planning::Attempt& attempt, const planning::Plan& plan);
Json standings_json(const std::vector<StandingRow>& rows);
void print_standings(const Console& console, const std::vector<StandingRow>& rows);

void plan_folder(const Options& options, const Console& console);

}  // namespace kinescope::cli
