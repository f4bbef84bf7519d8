#include <nlohmann/json.hpp>

#include <sstream>

#include "app/cli/command.hpp"
#include "app/cli/given.hpp"
#include "app/cli/option_groups.hpp"
#include "app/film/film_file.hpp"
#include "app/ui/formats.hpp"
#include "engine/motion/trajectory_file.hpp"
#include "engine/smoothing/smoothing.hpp"
#include "kernels/linalg/solver_names.hpp"

namespace kinescope::cli {
namespace {

using namespace smoothing;

template <class Value, size_t Count>
std::vector<std::pair<std::string, Value>> by_name(const std::array<Value, Count>& values) {
  std::vector<std::pair<std::string, Value>> choices;
  choices.reserve(Count);
  for (const Value value : values) choices.emplace_back(to_string(value), value);
  return choices;
}

std::string option_of(const FactorKind& kind) { return formatted("--{}-weight", kind.name); }

void apply_settings(const Options& options, SmoothingSetup& setup) {
  const SmoothingSetup& given = options.smoothing;
  take_if_given(options, "--knots", given.knots, setup.knots);
  take_if_given(options, "--margin", given.margin, setup.margin);
  take_if_given(options, "--solver", given.solver, setup.solver);
  take_if_given(options, "--reordering", given.reordering, setup.reordering);
  take_if_given(options, "--iterations", given.most_iterations, setup.most_iterations);
  for (const FactorKind& kind : factor_kinds)
    take_if_given(options, option_of(kind), given.weights.*kind.weight, setup.weights.*kind.weight);
}

Json json_of(const Smoothing& result) {
  const DescentReport& descent = result.descent;
  Json history = Json::array();
  for (const auto& [knots, costs, cg_iterations] : descent.history) {
    Json& line = history.emplace_back(Json{{"knots", knots}, {"cg_iterations", cg_iterations}});
    for (size_t i = 0; i < costs.size(); ++i) line[factor_kinds[i].name] = costs[i];
  }
  return {{"device", to_string(result.device)},
          {"solver", to_string(descent.solver)},
          {"converged", descent.is_converged},
          {"iterations", result.iterations()},
          {"knots", result.knots()},
          {"unknowns", descent.sparsity.rows},
          {"stored", descent.sparsity.stored},
          {"solves", descent.solves},
          {"failed_solves", descent.failed_solves},
          {"waypoints", result.workspace.move.waypoints.size()},
          {"fit_error", result.fit_error},
          {"tool_stray", descent.furthest_stray ? Json(*descent.furthest_stray) : Json()},
          {"duration_before", result.before.duration()},
          {"seconds",
           {{"total", result.seconds},
            {"analysis", descent.seconds.analysis},
            {"factors", descent.seconds.factors},
            {"assembly", descent.seconds.assembly},
            {"solves", descent.seconds.solves}}},
          {"history", history}};
}

}  // namespace

void add_smooth_options(CLI::App& app, Options& options) {
  CLI::Option* log = app.add_option("--in", options.input, "A log to smooth, in place of a move")
                         ->type_name("FILE");
  add_ignore_limits_option(app, options);
  app.add_flag("--keep-unconverged", "Export it even if the iterations ran out");

  app.option_defaults()->group("Smoothing");
  SmoothingSetup& setup = options.smoothing;
  add_choice(app, "--solver", setup.solver, by_name(linalg::sparse_solvers),
             "Of the normal equations. All but eigen need a GPU");
  add_choice(app, "--reordering", setup.reordering, by_name(linalg::reorderings),
             "Of the unknowns, for eigen and cudss");
  app.add_option("--knots", setup.knots, "128 unless given, and more if the path needs them")
      ->type_name("N")
      ->check(between(2, most_knots));
  app.add_option("--margin", setup.margin, "The clearance that is sought; 0.02 unless given")
      ->type_name("M")
      ->check(between(0, widest_margin));
  app.add_option("--iterations", setup.most_iterations, "The most; 100 unless given")
      ->type_name("N")
      ->check(between(1, 1e6));
  for (const FactorKind& kind : factor_kinds) {
    app.add_option(option_of(kind), setup.weights.*kind.weight,
                   formatted("{}; 1 unless given", kind.meaning))
        ->type_name("W")
        ->check(between(0, largest_weight));
  }

  add_waypoint_options(app, options);
  add_move_options(app, options);
  add_export_options(app, options);
  app.get_option("--rate")->excludes("--samples");
  for (const char* pose : {"--from", "--to", "--via", "--line-via", "--line", "--pause", "--grasp",
                           "--release", "--pick", "--place"})
    log->excludes(pose);
  app.parse_complete_callback([&options] {
    if (!options.to && options.input.empty() && !is_workspace_file(options.robot))
      throw CLI::RequiredError("--to or --in");
  });
}

void smooth(const Options& options, const Console& console) {
  if (!is_film(options.output)) check_trajectory_path(options.output);
  WorkspaceFile file = workspace_to_export(options);
  Workspace& workspace = file.workspace;
  if (!options.input.empty())
    workspace.log = std::make_shared<Log>(read_log(options.input, *workspace.robot));
  if (workspace.log) print_remarks(console, "note", workspace.log->notes);
  apply_settings(options, workspace.smoothing);

  const Smoothing result = smoothing::smooth(workspace, options.compute);
  print_remarks(console, "note", result.notes);
  if (const std::string why = result.why_unconverged(); !why.empty()) {
    if (!options.given.contains("--keep-unconverged")) {
      throw Error("{} was not written. {} Raise --iterations, or take it with --keep-unconverged.",
                  options.output.string(), why);
    }
    print_remarks(console, "warning", {why});
  }
  workspace = result.workspace;
  if (options.move.duration) workspace.move.duration = options.move.duration;
  std::ostringstream exported;
  export_and_report(file, options, {exported, console.err});
  if (options.json) {
    Json report = Json::parse(exported.str());
    report.update(json_of(result));
    return print_json(console, report);
  }
  console.out << formatted("Smoothed {} knots by {} in {}, with {} iteration{}.",
                           ui::count_text(result.knots()), to_string(result.descent.solver),
                           ui::time_text(result.seconds), result.iterations(),
                           result.iterations() == 1 ? "" : "s");
  if (const std::optional<double> stray = result.descent.furthest_stray)
    console.out << formatted(" The tool strays by up to {}.", ui::millimetres_text(*stray));
  console.out << '\n' << exported.str();
}

}  // namespace kinescope::cli
