#include "engine/workspace/path_json.hpp"

#include <nlohmann/json.hpp>

#include <algorithm>

namespace kinescope {

namespace fs = std::filesystem;

nlohmann::ordered_json path_json(const fs::path& path, const fs::path& folder) {
  if (path.empty()) return nullptr;
  const fs::path whole = fs::absolute(path);
  if (folder.empty()) return whole.string();
  // A link inside a project is kept, so that the project can be moved.
  const fs::path plain = whole.lexically_normal().lexically_relative(folder);
  const bool leads_there = fs::weakly_canonical(folder / plain) == fs::weakly_canonical(whole);
  const fs::path resolved = fs::relative(whole, folder);
  const auto climbs = [](const fs::path& route) {
    return std::ranges::count(route, fs::path(".."));
  };
  return (leads_there && climbs(plain) <= climbs(resolved) ? plain : resolved).string();
}

fs::path path_in(const JsonField& field, const fs::path& folder) {
  if (field.is_null()) return {};
  if (field.text().empty()) field.refuse("it is empty. Give a path.");
  return (folder / field.text()).lexically_normal();
}

}  // namespace kinescope
