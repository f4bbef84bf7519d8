#include "engine/robot/resource_finder.hpp"

#include <pugixml.hpp>

#include <algorithm>
#include <cstdlib>

#include "engine/io/text.hpp"
#include "kernels/runtime/error.hpp"

namespace kinescope {
namespace {

namespace fs = std::filesystem;

bool is_file(const fs::path& path) {
  std::error_code ignored;
  return fs::is_regular_file(path, ignored);
}

bool is_package(const fs::path& folder, std::string_view name) {
  pugi::xml_document manifest;
  return folder.filename() == name ||
         (is_file(folder / "package.xml") && manifest.load_file((folder / "package.xml").c_str()) &&
          trim(manifest.child("package").child_value("name")) == name);
}

fs::path find_in_package(const std::vector<fs::path>& roots, const std::string& package,
                         const fs::path& inside) {
  for (const fs::path& root : roots) {
    if (is_file(root / inside) && is_package(root, package)) return root / inside;
    if (is_file(root / package / inside)) return root / package / inside;
  }
  // A download's folder seldom has its package's name, and may have lost its package.xml.
  for (const fs::path& root : roots) {
    std::error_code error;
    for (fs::directory_iterator child(root, error); child != end(child); child.increment(error)) {
      if (is_file(child->path() / inside) && is_package(*child, package))
        return child->path() / inside;
    }
  }
  for (const fs::path& root : roots) {
    if (is_file(root / inside)) return root / inside;
  }
  throw NotFound(std::format("no package '{}' with that file was found", package), roots);
}

}  // namespace

NotFound::NotFound(const std::string& why, std::vector<fs::path> folders)
    : Error("{} in {}. Give its folder with --package-path", why,
            join(folders, [](const fs::path& folder) { return folder.string(); })),
      cause(why),
      places(std::move(folders)) {}

ResourceFinder::ResourceFinder(const fs::path& urdf, std::vector<fs::path> package_paths)
    : folder_(fs::weakly_canonical(urdf).parent_path()), roots_(std::move(package_paths)) {
  for (fs::path folder = folder_; folder.has_relative_path(); folder = folder.parent_path()) {
    roots_.push_back(folder);
  }
  for (const auto& [variable, below] :
       {std::pair{"ROS_PACKAGE_PATH", ""}, {"AMENT_PREFIX_PATH", "share"}}) {
    const char* value = std::getenv(variable);
    for (const auto entry : split(value != nullptr ? value : "", ":")) {
      roots_.push_back(fs::path(entry) / below);
    }
  }
}

fs::path ResourceFinder::find(std::string name) const {
  name = std::string(trim(name));
  std::ranges::replace(name, '\\', '/');
  const size_t scheme_end = name.find("://");
  const std::string scheme = scheme_end == std::string::npos ? "" : name.substr(0, scheme_end);
  const fs::path path = scheme.empty() ? name : name.substr(scheme_end + 3);

  if (scheme == "package" || scheme == "model") {
    const fs::path whole = path.relative_path();
    if (whole.empty()) throw Error("it names no package");
    return find_in_package(roots_, *whole.begin(), whole.lexically_relative(*whole.begin()));
  }
  if (!scheme.empty() && scheme != "file") throw Error("only local files are read");
  if (!is_file(folder_ / path)) throw NotFound("there is no such file", {folder_});
  return folder_ / path;
}

}  // namespace kinescope
