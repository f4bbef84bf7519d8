#include "engine/robot/gallery.hpp"

#include <yaml-cpp/yaml.h>

#include "engine/io/files.hpp"
#include "engine/io/folders.hpp"

namespace kinescope {
namespace {

std::vector<GalleryEntry> read_gallery() {
  const std::filesystem::path share = share_folder();
  std::vector<GalleryEntry> entries;
  for (const YAML::Node& category : YAML::Load(read_file(share / "assets/gallery.yaml"))) {
    const auto folder = share / category["folder"].as<std::string>("example-robot-data/robots");
    for (const auto& robot : category["robots"]) {
      const YAML::Node files = robot.second;
      entries.push_back({.name = robot.first.Scalar(),
                         .category = category["category"].Scalar(),
                         .urdf = folder / (files.IsSequence() ? files[0] : files).Scalar(),
                         .srdf = files.IsSequence() ? folder / files[1].Scalar() : "",
                         .floating = category["floating"].as<bool>(false)});
    }
  }
  return entries;
}

}  // namespace

const std::vector<GalleryEntry>& gallery() {
  static const std::vector<GalleryEntry> entries = read_gallery();
  return entries;
}

}  // namespace kinescope
