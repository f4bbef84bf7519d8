#pragma once

#include <filesystem>
#include <string>
#include <vector>

namespace kinescope::planning {

struct ProblemFiles {
  std::string folder;  ///< Within the one that was searched. Empty for that itself.
  std::string number;  ///< As its files have it, such as "0001".
  std::filesystem::path request;
  std::filesystem::path scene;  ///< Empty if it has none.

  /// "cage/0001".
  std::string name() const { return folder.empty() ? number : folder + '/' + number; }
};

inline constexpr size_t most_problems = 100'000;

/// Each requestN.yaml in a folder and those below it, in order, with the sceneN.yaml or else the
/// scene.yaml beside it. Throws Error if there is none, or a sceneN.yaml has no request.
std::vector<ProblemFiles> find_problems(const std::filesystem::path& folder);

}  // namespace kinescope::planning
