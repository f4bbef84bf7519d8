#include <nlohmann/json.hpp>

#include <ostream>

#include "app/cli/command.hpp"
#include "engine/reach/pose_file.hpp"
#include "engine/reach/reaching_of.hpp"
#include "engine/robot/coordinates.hpp"

namespace kinescope::cli {

void ik(const Options& options, const Console& console) {
  check_archive_output(options, "ik");
  const Workspace workspace = workspace_from(options, false);
  print_remarks(console, "warning", workspace.robot->warnings());
  const Tree tree = workspace.tree();
  Subject subject{.tree = tree,
                  .frame = workspace.setup.tool,
                  .reaching = reaching_of(workspace, options.seed)};
  subject.reaching.position_only = options.position_only;
  subject.reaching.seeds = options.seeds.value_or(subject.reaching.seeds);

  SolvedPoses result =
      solve_pose_file(*workspace.robot, subject, NpzReader(options.input), options.compute);
  const size_t count = result.success.size();
  NamedArrays arrays;
  arrays["q"] = std::move(result.q);
  NamedArrays flags;
  flags["success"] = std::move(result.success);
  write_npz(options.output, arrays, {{"joint_names", joint_names(tree, workspace.moving_joints())}},
            flags);

  print_remarks(console, "note", result.notes);
  if (result.solved < count) {
    print_remarks(
        console, "warning",
        {formatted("{} of {} poses were not reached. There `success` is false, and `q` is "
                   "the closest that was found.",
                   count - result.solved, count)});
  }
  const std::string_view device = to_string(result.config.device);
  const std::string_view precision = to_string(result.config.precision);
  const std::string& frame = tree.links[subject.frame].name;
  if (options.json) {
    return print_json(console, {{"output", options.output.string()},
                                {"batch", count},
                                {"solved", result.solved},
                                {"device", device},
                                {"precision", precision},
                                {"frame", frame}});
  }
  console.out << formatted("Wrote {}: {} of {} poses of {} reached, searching in {} on {}.\n",
                           options.output.string(), result.solved, count, frame, precision, device);
}

}  // namespace kinescope::cli
