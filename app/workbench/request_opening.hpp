#pragma once

#include "app/workbench/workbench.hpp"

// A MoveIt request gives the open robot its group, start and goal, and brings up the Plan tab.
namespace kinescope {

/// Reads on a worker, and returns what is left for the interface's thread.
Jobs::Finish read_request_into(Workbench& bench, const std::filesystem::path& path,
                               const Workspace& before);

/// Starts that job, whatever the file looks like.
inline void open_request(Workbench& bench, const std::filesystem::path& path) {
  bench.jobs.start("Opening a request", [&bench, path, before = bench.workspace] {
    return read_request_into(bench, path, before);
  });
}

}  // namespace kinescope
