#pragma once

#include "tests/support/files.hpp"

namespace kinescope::test {

/// A copy of a stored workspace's folder, to change.
struct Project {
  ScratchFolder folder;
  std::string path;

  /// `file` is under tests/data/workspaces.
  explicit Project(const std::filesystem::path& file) : path(folder / file.filename().string()) {
    std::filesystem::copy(fixture("workspaces") / file.parent_path(), folder.path(),
                          std::filesystem::copy_options::recursive);
  }
};

}  // namespace kinescope::test
