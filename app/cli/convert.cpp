#include "app/cli/command.hpp"
#include "engine/motion/trajectory_file.hpp"

namespace kinescope::cli {

void convert(const Options& options, const Console& console) {
  WorkspaceFile file = workspace_to_export(options);
  file.workspace.log = std::make_shared<Log>(read_log(options.input, *file.workspace.robot));
  export_and_report(file, options, console);
}

}  // namespace kinescope::cli
