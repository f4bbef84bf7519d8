#include "app/cli/plan_report.hpp"

#include <nlohmann/json.hpp>

#include "app/ui/formats.hpp"
#include "kernels/collision/world.hpp"

namespace kinescope::cli {
namespace {

using namespace planning;

Json json_of(const Quality& quality) {
  return {{"length", quality.length},
          {"tool_length", quality.tool_length},
          {"roughness", quality.roughness},
          {"clearance", quality.clearance},
          {"duration", quality.duration}};
}

std::vector<std::string> cells_of(const planning::Standing& standing) {
  std::vector<std::string> cells{formatted("{}/{}", standing.solved, standing.valid()),
                                 std::to_string(standing.invalid)};
  if (standing.solved == 0) return cells;
  cells.insert(
      cells.end(),
      {ui::time_text(standing.searching.median), ui::time_text(standing.planning.median),
       ui::time_text(standing.planning.mean), ui::time_text(standing.planning.most),
       formatted("{:.2f}", standing.length.median), formatted("{:.2f}", standing.roughness.median),
       standing.clearance.median < open_space ? ui::millimetres_text(standing.clearance.median)
                                              : "open",
       formatted("{:.2f} s", standing.duration.median)});
  return cells;
}

}  // namespace

RaceSetup race_setup(const Options& options, const Workspace& workspace) {
  const std::vector<PlannerKind>& given = options.planning.planners;
  return {given.empty() ? std::vector{workspace.planning.planner} : given,
          options.seeds.value_or(1)};
}

Json attempt_json(const Attempt& attempt, const Plan& plan) {
  const Plan::Seconds& seconds = attempt.seconds;
  return {{"planner", to_string(attempt.planner)},
          {"seed", attempt.seed},
          {"solved", attempt.outcome == Outcome::solved},
          {"valid", !attempt.is_invalid()},
          {"outcome", to_string(attempt.outcome)},
          {"why", attempt.why},
          {"device", to_string(attempt.device)},
          {"seconds",
           {{"preparing", seconds.preparing},
            {"searching", seconds.searching},
            {"improving", seconds.improving},
            {"finishing", seconds.finishing},
            {"planning", seconds.planning()}}},
          {"steps", attempt.steps},
          {"quality", attempt.quality ? json_of(*attempt.quality) : Json()},
          {"path", plan.path},
          {"notes", plan.notes}};
}

Json standings_json(const std::vector<StandingRow>& rows) {
  Json all = Json::array();
  for (const auto& [folder, planner, standing] : rows) {
    const auto spread = [&](const Spread& own) {
      if (standing.solved == 0) return Json();
      return Json{
          {"median", own.median}, {"mean", own.mean}, {"least", own.least}, {"most", own.most}};
    };
    Json& row = all.emplace_back(Json{{"planner", to_string(planner)},
                                      {"attempts", standing.attempts},
                                      {"invalid", standing.invalid},
                                      {"solved", standing.solved},
                                      {"searching", spread(standing.searching)},
                                      {"planning", spread(standing.planning)},
                                      {"length", spread(standing.length)},
                                      {"tool_length", spread(standing.tool_length)},
                                      {"roughness", spread(standing.roughness)},
                                      {"clearance", spread(standing.clearance)},
                                      {"duration", spread(standing.duration)}});
    if (folder) row["folder"] = *folder;
  }
  return all;
}

void print_standings(const Console& console, const std::vector<StandingRow>& rows) {
  std::vector<std::vector<std::string>> table{{"Folder", "Planner", "Solved", "Invalid", "Search",
                                               "Plan", "Mean", "Most", "Length", "Roughness",
                                               "Clearance", "Duration"}};
  for (const auto& [folder, planner, standing] : rows) {
    std::vector<std::string>& cells = table.emplace_back(cells_of(standing));
    cells.insert(cells.begin(), {folder.value_or("all"), std::string(to_string(planner))});
  }
  if (!rows.front().folder) {
    for (std::vector<std::string>& cells : table) cells.erase(cells.begin());
  }
  print_table(console, table);
}

}  // namespace kinescope::cli
