#pragma once

#include <filesystem>
#include <string>
#include <vector>

namespace kinescope {

/// A robot that opens by name.
struct GalleryEntry {
  std::string name;      ///< As typed on the command line: "panda", "ur5", "go2".
  std::string category;  ///< A heading for menus: "Arms", "Quadrupeds".
  std::filesystem::path urdf;
  std::filesystem::path srdf;  ///< Empty looks beside the URDF.
  bool floating = false;
};

/// Entries of one category are adjacent.
const std::vector<GalleryEntry>& gallery();

}  // namespace kinescope
