#pragma once

#include "engine/motion/workspace.hpp"
#include "engine/workspace/view.hpp"

// Workspaces as JSON files. Every later release must read all that this one writes: to add a field,
// raise the version, let it be absent, and add a fixture beside tests/data/workspaces/version1.

namespace kinescope {

inline constexpr std::string_view workspace_extension = ".kinescope";
inline constexpr std::string_view workspace_format = "kinescope-workspace";
inline constexpr size_t workspace_version = 5;

/// A workspace, and what is kept with it.
struct WorkspaceFile {
  Workspace workspace;
  View view{};
  std::filesystem::path path{};  ///< Where it is saved. Empty if it never was.

  // What reading found
  std::filesystem::file_time_type written{};
  bool is_unsaved = false;  ///< Whether it differs from what `path` holds.
  /// How its other files have changed since, and what that cost. The robot's warnings have them
  /// too.
  std::vector<std::string> changes{};
};

/// By its extension.
bool is_workspace_file(const std::filesystem::path& path);

/// What `overrides` gives takes the place of the file's. Throws Error.
WorkspaceFile read_workspace(const std::filesystem::path& path, const LoadOptions& overrides = {});

/// To its own path, with the paths in it relative to that.
void write_workspace(const WorkspaceFile& file);
/// A copy that can be moved anywhere, and that reads as unsaved changes to the original.
void write_autosave(const std::filesystem::path& path, const WorkspaceFile& file);

}  // namespace kinescope
