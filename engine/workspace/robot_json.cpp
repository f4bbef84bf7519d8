#include "engine/workspace/robot_json.hpp"

#include <nlohmann/json.hpp>

#include <algorithm>

#include "engine/workspace/json_readers.hpp"
#include "engine/workspace/path_json.hpp"

// Each struct is taken apart whole, so that a new member does not compile until it is saved.

namespace kinescope {
namespace {

namespace fs = std::filesystem;
using namespace json_readers;
using Json = nlohmann::ordered_json;

}  // namespace

Json robot_json(const Robot& robot, const fs::path& folder) {
  const auto& [gallery_name, floating, srdf, package_paths, digest, arguments, urdf] =
      *robot.source;
  Json packages = Json::array();
  for (const fs::path& path : package_paths) {
    if (!path.empty()) packages.push_back(path_json(path, folder));
  }
  Json json{{gallery_name.empty() ? "file" : "gallery",
             gallery_name.empty() ? path_json(robot.path, folder) : Json(gallery_name)},
            {"floating", floating},
            {"srdf", path_json(srdf, folder)},
            {"limits", path_json(robot.limits_file, folder)},
            {"package_paths", packages},
            {"digest", digest}};
  if (!arguments.empty()) json["arguments"] = arguments;
  return json;
}

SavedRobot robot_in(const JsonField& field, const fs::path& folder, LoadOptions options) {
  std::optional<std::string> gallery_name;
  std::optional<std::string> digest;
  fs::path urdf;
  const auto path_unless_given = [&](fs::path& path) {
    return [&](const JsonField& saved) { path = path.empty() ? path_in(saved, folder) : path; };
  };
  field.read({{"gallery", into(gallery_name, &JsonField::text)},
              {"file", path_unless_given(urdf)},
              {"floating", [&](const JsonField& saved) { options.floating |= saved.flag(); }},
              {"srdf", path_unless_given(options.srdf)},
              {"limits", path_unless_given(options.limits)},
              {"package_paths",
               [&](const JsonField& saved) {
                 for (const JsonField& item : saved.items()) {
                   if (std::ranges::count(options.package_paths, path_in(item, folder)) == 0)
                     options.package_paths.push_back(path_in(item, folder));
                 }
               }},
              {"arguments",
               [&](const JsonField& saved) {
                 for (const auto& [name, value] : saved.members())
                   options.arguments.emplace(name, value.text());
               }},
              {"digest", into(digest, &JsonField::text)}});
  if (gallery_name.has_value() != urdf.empty()) field.refuse(R"(give either "file" or "gallery".)");
  for (const fs::path& needed : {urdf, options.srdf, options.limits}) {
    if (std::error_code ignored; !needed.empty() && !fs::exists(needed, ignored)) {
      field.refuse(
          formatted("there is no file {}. Put it back, or correct the path.", needed.string()));
    }
  }
  Robot loaded = field.blame([&] {
    return gallery_name ? load_gallery_robot(*gallery_name, options) : load_robot(urdf, options);
  });
  const bool has_changed = digest && *digest != loaded.source->digest;
  return {std::move(loaded), has_changed};
}

}  // namespace kinescope
