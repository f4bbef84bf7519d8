#include <nlohmann/json.hpp>

#include <algorithm>
#include <ostream>

#include "app/cli/command.hpp"
#include "app/cli/given.hpp"
#include "engine/collision/robot_shapes.hpp"
#include "engine/collision/surround.hpp"
#include "engine/compute/evaluate.hpp"
#include "engine/compute/suitability.hpp"
#include "engine/io/files.hpp"
#include "engine/motion/tool_setup.hpp"
#include "engine/robot/coordinates.hpp"
#include "kernels/runtime/error.hpp"

namespace kinescope::cli {

void check_archive_output(const Options& options, std::string_view command) {
  if (extension_of(options.output) != ".npz") {
    throw Error("{}: {} writes NumPy archives. Give a name that ends in .npz.",
                options.output.string(), command);
  }
  check_output_spares_input(options);
}

void eval(const Options& options, const Console& console) {
  const KernelEntry& entry = find_kernel(options.operation);
  if (entry.family == Family::rays)
    throw Error("{0} takes no arrays. Use `kinescope sense --sensor {0}`.", entry.name);
  check_archive_output(options, "eval");
  const Workspace workspace = workspace_from(options, false);
  print_remarks(console, "warning", workspace.robot->warnings());
  check_suitability(entry, *workspace.robot);

  const Tree tree = workspace.tree();
  if (workspace.setup.wrench.acts() && takes_wrench(entry, tree))
    refuse_wrench(workspace, "eval reads a 'wrench' array from its file, and");
  const bool is_robot = entry.family == Family::robot;
  Subject subject = subject_of(entry, workspace, tree, options.seed);
  subject.convention = options.convention;
  if (entry.number_name == "dt") subject.number = options.time_step;
  const NpzReader file(options.input);
  const auto find_home = [&] {
    Options settling = options;
    settling.operation.clear();
    return workspace_from(settling, false).robot->home;
  };
  Evaluation result =
      entry.family == Family::stage
          ? evaluate_stages(entry, file, options.seed, options.compute)
          : evaluate(entry, subject, file, options.move.samples, options.compute, find_home);
  std::vector<std::string> idle;
  if (entry.number_name != "dt") idle.emplace_back("--dt");
  if (!result.took_samples) idle.emplace_back("--samples");
  note_idle(options, idle, "for " + entry.name, result.notes);
  print_remarks(console, "note", result.notes);
  NamedTexts names;
  if (is_robot) names["joint_names"] = joint_names(tree, tree.independent_joints());
  if (result.outputs.contains("pair")) {
    print_remarks(console, "warning", workspace.robot->shapes->substitutions(*workspace.robot));
    for (const Part& part : subject.world->parts) names["part_names"].push_back(part.name);
  }
  NamedArrays verdicts;
  verdicts.insert(result.outputs.extract("collides"));
  write_npz(options.output, result.outputs, names, verdicts);

  if (const auto flags = result.outputs.find("diverged"); flags != result.outputs.end()) {
    warn_of_divergence(console, std::ranges::count(flags->second.to_doubles(), 1), result.count);
  }

  const std::string_view device = to_string(result.config.device);
  const std::string_view precision = to_string(result.config.output_precision());
  const std::string& frame = tree.links[workspace.setup.tool].name;
  if (options.json) {
    return print_json(console, {{"output", options.output.string()},
                                {"batch", result.count},
                                {"device", device},
                                {"precision", precision},
                                {"frame", frame},
                                {"notes", result.notes}});
  }
  console.out << formatted("Wrote {}: {} items in {} on {}{}.\n", options.output.string(),
                           result.count, precision, device,
                           is_robot ? ", tool frame " + frame : "");
}

}  // namespace kinescope::cli
