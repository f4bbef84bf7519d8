#include <nlohmann/json.hpp>

#include "app/cli/command.hpp"
#include "engine/collision/surround.hpp"
#include "engine/reach/reaching_of.hpp"
#include "kernels/runtime/error.hpp"

namespace kinescope::cli {
namespace {

std::vector<const KernelEntry*> chosen_kernels(const std::vector<std::string>& names) {
  std::vector<const KernelEntry*> entries;
  entries.reserve(names.size());
  for (const std::string& name : names) entries.push_back(&find_kernel(name));
  if (names.empty()) {
    for (const KernelEntry& entry : registry()) entries.push_back(&entry);
  }
  return entries;
}

void fill_in(Problem& problem, const Workspace& workspace) {
  surround(problem, workspace);
  // With no scene there would be nothing to time, so a field has random points.
  if (problem.field && workspace.scene.objects.empty() && problem.item_shape.empty())
    problem.item_shape = {16};
}

/// Fills it in. One kernel that the robot cannot have must not stop a run over all of them.
bool suits(Problem& problem, const Workspace& workspace, const Console& console) {
  try {
    if (problem.entry->needs_inertia && !workspace.robot->has_inertia)
      throw Error("The model has no inertias.");
    fill_in(problem, workspace);
    problem.entry->signature(problem.subject());
    return true;
  } catch (const Error& error) {
    print_remarks(console, "note",
                  {formatted("{} is left out. {}", problem.entry->name, error.what())});
    return false;
  }
}

}  // namespace

std::vector<Problem> problems_from(const Options& options, const Console& console) {
  const std::vector<const KernelEntry*> entries = chosen_kernels(options.kernels);
  const bool needs_visuals = std::ranges::count(entries, Family::rays, &KernelEntry::family) > 0;
  const WorkspaceFile file = workspace_file_from(options, needs_visuals);
  const Workspace& workspace = file.workspace;
  print_remarks(console, "warning", file.changes);
  if (workspace.setup.wrench.acts())
    print_remarks(console, "note", {"Kernels are timed without the wrench on the tool."});
  Problem problem{
      .robot_name = workspace.robot->name,
      .tree = workspace.tree(),
      .frame = workspace.setup.tool,
      .convention = options.convention,
      .number = options.number,
      .reaching = reaching_of(workspace),
      .config = options.compute.config(choose_device(options.compute.device), Precision::f32)};
  problem.set_timing(options.timing);
  problem.timing.seed = options.seed;
  problem.config.layout = options.layout;
  problem.config.live_parameters = options.live_parameters;

  std::vector<Problem> problems;
  for (const KernelEntry* entry : entries) {
    problem.entry = entry;
    problem.item_shape = options.item_shape;
    if (!options.kernels.empty()) {
      fill_in(problem, workspace);
    } else if (!suits(problem, workspace, console)) {
      continue;
    }
    for (const size_t batch : options.batches) {
      problem.config.batch = batch;
      problems.push_back(problem);
    }
  }
  return problems;
}

Json problem_json(const Problem& problem) {
  return {{"kernel", problem.entry->name},
          {"device", to_string(problem.config.device)},
          {"batch", problem.config.batch},
          {"precision", to_string(problem.config.precision)},
          {"memory", to_string(problem.memory())}};
}

std::string problem_heading(const Problem& problem) {
  return formatted("{}{}, {}, {} memory\n",
                   problem.entry->family == Family::robot ? problem.robot_name + " on " : "",
                   describe(problem.config.device), to_string(problem.config.precision),
                   to_string(problem.memory()));
}

void warn_of_throttling(const Console& console, const Problem& problem, const std::string& cause) {
  if (cause.empty()) return;
  print_remarks(
      console, "warning",
      {formatted("The GPU was throttled by {} while {} was timed.", cause, problem.entry->name)});
}

}  // namespace kinescope::cli
