#include "app/cli/command.hpp"
#include "engine/motion/trajectory_file.hpp"

namespace kinescope::cli {

void convert(const Options& options, const Console& console) {
  check_output_spares_input(options);
  Workspace workspace = workspace_from(options, needs_visuals(options.output));
  workspace.log = std::make_shared<Log>(read_log(options.input, *workspace.robot));
  export_and_report(workspace, options, console);
}

}  // namespace kinescope::cli
