#include <nlohmann/json.hpp>

#include <sstream>

#include "app/cli/given.hpp"
#include "app/cli/plan_report.hpp"
#include "app/film/film_file.hpp"
#include "app/ui/formats.hpp"
#include "engine/motion/trajectory_file.hpp"
#include "engine/robot/coordinates.hpp"
#include "kernels/collision/world.hpp"
#include "kernels/runtime/error.hpp"

namespace kinescope::cli {
namespace {

using namespace planning;

struct Result {
  Attempt attempt;
  Plan plan;

  double duration() const { return attempt.quality ? attempt.quality->duration : unlimited; }
};

std::string sentence_of(const Attempt& attempt) {
  const Quality& quality = *attempt.quality;
  return formatted("Planned by {}, with seed {}, in {}: a length of {:.3g}{}.\n",
                   to_string(attempt.planner), attempt.seed,
                   ui::time_text(attempt.seconds.planning()), quality.length,
                   quality.clearance < open_space
                       ? formatted(", and {} clear", ui::millimetres_text(quality.clearance))
                       : "");
}

/// Returns what there is to say of the file, as text or as JSON.
std::string write(WorkspaceFile file, const Plan& plan, const Options& options,
                  const Console& console) {
  file.workspace = with_plan(file.workspace, plan);
  std::ostringstream report;
  export_and_report(file, options, {report, console.err});
  return report.str();
}

void note_absent_planners(const Options& options, std::span<const PlannerKind> planners,
                          std::vector<std::string>& notes) {
  const std::map<PlannerKind, std::vector<std::string>> own_options{
      {PlannerKind::roadmap, {"--milestones"}},
      {PlannerKind::optimiser, {"--guesses"}},
      {PlannerKind::mppi, {"--rollouts", "--horizon"}}};
  for (const auto& [planner, names] : own_options) {
    if (std::ranges::count(planners, planner) == 0)
      note_idle(options, names, formatted("without --planner {}", to_string(planner)), notes);
  }
}

}  // namespace

void plan(const Options& options, const Console& console) {
  if (!options.planning.problems.empty()) return plan_folder(options, console);
  const bool writes = !options.output.empty();
  if (writes && !is_film(options.output)) check_trajectory_path(options.output);
  WorkspaceFile file = workspace_to_export(options);
  Workspace& workspace = file.workspace;
  std::vector<std::string> notes = apply_planning(options, options.planning.request, workspace);
  const RaceSetup setup = race_setup(options, workspace);
  note_absent_planners(options, setup.planners, notes);
  print_remarks(console, "note", notes);

  // One plan is a race of one. The quickest motion wins, or else the first failure.
  Planning planning(workspace, options.compute);
  std::optional<Result> best;
  Json rows = Json::array();
  const auto hear = [&](const Attempt& attempt, const Plan& found) {
    if (options.json) rows.push_back(attempt_json(attempt, found));
    Result result{attempt, found};
    if (!best || result.duration() < best->duration()) best = std::move(result);
  };
  const std::vector<Attempt> attempts =
      race(planning, workspace, setup, hear, {.ignores_limits = options.exporting.ignore_limits});
  std::vector<StandingRow> standings;
  standings.reserve(setup.planners.size());
  for (const PlannerKind planner : setup.planners)
    standings.push_back({std::nullopt, planner, standing_of(attempts, planner)});

  const bool is_solved = best->plan.is_solved();
  print_remarks(console, "note", best->plan.notes);
  std::string written;
  if (writes && is_solved) {
    written = write(file, best->plan, options, console);
  } else {
    print_remarks(console, "warning", workspace.robot->warnings());
  }

  if (options.json) {
    Json report = written.empty() ? Json{{"output", nullptr}} : Json::parse(written);
    report.update(attempt_json(best->attempt, best->plan));
    for (const std::string& note : notes) report["notes"].push_back(note);
    const Tree& tree = workspace.robot->tree;
    report["joints"] = joint_names(tree, tree.independent_joints());
    if (attempts.size() > 1)
      report.update({{"standings", standings_json(standings)}, {"attempts", rows}});
    print_json(console, report);
  } else {
    if (attempts.size() > 1) print_standings(console, standings);
    if (is_solved) console.out << sentence_of(best->attempt) << written;
  }
  if (!is_solved) throw Error("There is no plan. {}", best->plan.why);
}

}  // namespace kinescope::cli
