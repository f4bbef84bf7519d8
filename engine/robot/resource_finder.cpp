#include "engine/robot/resource_finder.hpp"

#include <pugixml.hpp>
#include <strings.h>

#include <algorithm>
#include <charconv>
#include <cstdlib>
#include <deque>

#include "engine/io/text.hpp"

namespace kinescope {
namespace {

namespace fs = std::filesystem;
using Paths = std::vector<fs::path>;

Paths entries_of(const fs::path& folder) {
  Paths entries;
  std::error_code error;
  for (fs::directory_iterator entry(folder, error); entry != end(entry); entry.increment(error))
    entries.push_back(*entry);
  std::ranges::sort(entries);
  return entries;
}

/// Empty if it is not there. Files made on Windows get the case of names wrong.
fs::path existing(fs::path folder, const fs::path& inside) {
  std::error_code ignored;
  for (const fs::path& part : inside) {
    if (fs::exists(folder / part, ignored)) {
      folder /= part;
      continue;
    }
    const Paths entries = entries_of(folder);
    const auto match = std::ranges::find_if(entries, [&](const fs::path& entry) {
      return strcasecmp(entry.filename().c_str(), part.c_str()) == 0;
    });
    if (match == entries.end()) return {};
    folder = *match;
  }
  const bool fits = inside.has_filename() ? fs::is_regular_file(folder, ignored)
                                          : fs::is_directory(folder, ignored);
  return fits ? folder : fs::path();
}

fs::path first_existing(const Paths& folders, const fs::path& inside) {
  for (const fs::path& folder : folders) {
    if (fs::path found = existing(folder, inside); !found.empty()) return found;
  }
  return {};
}

/// What a ROS package or a Gazebo model calls itself. Empty for any other folder.
std::string declared_name(const fs::path& folder) {
  std::error_code ignored;
  if (pugi::xml_document manifest; fs::is_regular_file(folder / "package.xml", ignored) &&
                                   manifest.load_file((folder / "package.xml").c_str()))
    return std::string(trim(manifest.child("package").child_value("name")));
  return fs::exists(folder / "model.config", ignored) ? folder.filename() : "";
}

/// Breadth first, and only so far, as the folder may be a whole disk.
void add_folders_below(const fs::path& root, int depth, std::map<std::string, Paths>& packages,
                       std::map<std::string, Paths>* others = nullptr) {
  std::deque<std::pair<fs::path, int>> pending{{root, depth}};
  for (int budget = 5000; !pending.empty() && budget > 0; pending.pop_front()) {
    const auto& [folder, levels] = pending.front();
    for (const fs::path& entry : entries_of(folder)) {
      std::error_code ignored;
      if (entry.filename().string().starts_with('.') || !fs::is_directory(entry, ignored)) continue;
      --budget;
      if (const std::string name = declared_name(entry); !name.empty()) {
        packages[name].push_back(entry);
        continue;
      }
      if (others != nullptr) (*others)[entry.filename()].push_back(entry);
      if (levels > 1) pending.emplace_back(entry, levels - 1);
    }
  }
}

/// Without its first name.
fs::path tail_of(const fs::path& path) {
  const size_t slash = path.native().find('/');
  return slash == std::string::npos ? fs::path() : fs::path(&path.native()[slash]).relative_path();
}

/// A path on its author's computer may pass through a folder that the file is still in.
fs::path find_through(const Paths& folders, const fs::path& path) {
  for (fs::path rest = path.relative_path(); !rest.empty(); rest = tail_of(rest)) {
    for (const fs::path& folder : folders) {
      if (folder.filename() != *rest.begin() && declared_name(folder) != *rest.begin()) continue;
      if (fs::path found = existing(folder, tail_of(rest)); !found.empty()) return found;
    }
  }
  return {};
}

std::string percent_decoded(std::string text) {
  for (size_t i = 0; i + 2 < text.size(); ++i) {
    const char* digits = &text[i + 1];
    if (unsigned char byte = 0;
        text[i] == '%' && std::from_chars(digits, digits + 2, byte, 16).ptr == digits + 2 && byte)
      text.replace(i, 3, 1, static_cast<char>(byte));
  }
  return text;
}

/// The scheme, which is "file" for a plain path, and the rest.
std::pair<std::string, std::string> parts_of(std::string name) {
  name = std::string(trim(name));
  std::ranges::replace(name, '\\', '/');
  constexpr std::string_view opening = "$(find ";
  if (const size_t first = name.find(opening), last = name.find(')', first); last < name.size()) {
    const std::string package = name.substr(0, last).substr(first + opening.size());
    return {"package", std::string(trim(package)) + name.substr(last + 1)};
  }
  const size_t end = name.find("://");
  if (end == std::string::npos) return {"file", name};
  if (name.starts_with("file://localhost/")) return {"file", name.substr(name.find('/', end + 3))};
  return {name.substr(0, end), name.substr(end + 3)};
}

}  // namespace

NotFound::NotFound(const std::string& why, Paths folders)
    : Error("{} in {}. Give its folder with --package-path", why,
            join(folders, [](const fs::path& folder) { return folder.string(); })),
      cause(why),
      places(std::move(folders)) {}

ResourceFinder::ResourceFinder(const fs::path& file, Paths package_paths)
    : given_(std::move(package_paths)) {
  std::erase(given_, fs::path());
  for (fs::path& folder : given_)
    folder = (fs::absolute(folder) / "").lexically_normal().parent_path();
  std::error_code ignored;
  // A colcon install links to its sources, and either side may have the meshes.
  const fs::path whole = fs::absolute(file, ignored);
  for (fs::path folder : {fs::weakly_canonical(whole, ignored).parent_path(),
                          fs::weakly_canonical(whole.parent_path(), ignored)}) {
    for (; folder.has_relative_path() || parents_.empty(); folder = folder.parent_path()) {
      if (std::ranges::count(parents_, folder) == 0) parents_.push_back(folder);
    }
  }
  for (const auto& [variable, below] : {std::pair{"ROS_PACKAGE_PATH", ""},
                                        {"AMENT_PREFIX_PATH", "share"},
                                        {"GZ_SIM_RESOURCE_PATH", ""},
                                        {"GAZEBO_MODEL_PATH", ""}}) {
    const char* value = std::getenv(variable);
    for (const auto entry : split(value != nullptr ? value : "", ":"))
      ros_.push_back((fs::path(entry) / below / "").parent_path());
  }
}

Paths ResourceFinder::roots() const {
  Paths all = given_;
  all.insert(all.end(), parents_.begin(), parents_.end());
  all.insert(all.end(), ros_.begin(), ros_.end());
  return all;
}

fs::path ResourceFinder::search(const std::string& package, const fs::path& inside) const {
  std::call_once(has_searched_, [&] {
    constexpr int workspace_depth = 4;
    for (const fs::path& root : roots()) {
      const bool is_workspace = std::ranges::count(parents_, root) == 0 ||
                                std::ranges::count(given_, root) > 0 || root.filename() == "src";
      add_folders_below(root, is_workspace ? workspace_depth : 1, nested_packages_);
    }
    add_folders_below(parents_.front().parent_path() / "meshes", 2, nested_packages_,
                      &mesh_folders_);
  });
  if (nested_packages_.contains(package))
    return first_existing(nested_packages_.at(package), inside);
  // Some converters write the meshes' own folder as the package. It counts if there is only one.
  const bool is_plain = mesh_folders_.contains(package) && mesh_folders_.at(package).size() == 1;
  return is_plain ? first_existing(mesh_folders_.at(package), inside) : fs::path();
}

fs::path ResourceFinder::find_in_package(const fs::path& whole) const {
  const std::string package = *whole.begin();
  const fs::path inside = tail_of(whole);
  Paths folders;
  for (const fs::path& root : roots()) {
    if (root.filename() == package || declared_name(root) == package) folders.push_back(root);
    folders.push_back(root / package);
  }
  if (fs::path found = first_existing(folders, inside); !found.empty()) return found;
  if (fs::path found = search(package, inside); !found.empty()) return found;
  // A download's folder seldom has its package's name, and may have lost its package.xml. One that
  // has another name is another package, whose "meshes/base.stl" is another mesh.
  folders.assign(parents_.begin(), std::ranges::find_if(parents_, [](const fs::path& folder) {
                   return !declared_name(folder).empty();
                 }));
  const fs::path found = first_existing(folders, inside);
  return found.empty() ? find_through(folders, inside) : found;
}

fs::path ResourceFinder::find_plain(const fs::path& path) const {
  if (fs::path found = existing(parents_.front(), path); !found.empty()) return found;
  // Many are written from the package's folder, or from the one that holds it.
  if (path.is_relative() && *path.begin() != "..") {
    if (fs::path found = first_existing(parents_, path); !found.empty()) return found;
  }
  return find_through(parents_, path);
}

/// The user may point to any folder along the name. The longest match wins.
fs::path ResourceFinder::find_in_given(const fs::path& path) const {
  for (fs::path rest = path.relative_path(); !rest.empty(); rest = tail_of(rest)) {
    if (fs::path found = first_existing(given_, rest); !found.empty()) return found;
  }
  return {};
}

fs::path ResourceFinder::find(std::string name) const {
  const auto [scheme, rest] = parts_of(std::move(name));
  const bool is_packaged = scheme == "package" || scheme == "model";
  if (!is_packaged && scheme != "file") throw Error("only local files are read");
  if (fs::path(rest).relative_path().empty()) throw Error("it names no file");

  for (const fs::path path : {rest, percent_decoded(rest)}) {
    fs::path found = is_packaged ? find_in_package(path.relative_path()) : find_plain(path);
    if (found.empty()) found = find_in_given(path);
    if (!found.empty()) return found;
    if (rest.find('%') == std::string::npos) break;
  }
  Paths places = roots();
  if (!is_packaged) {
    places.resize(places.size() - ros_.size());
    throw NotFound("there is no such file", std::move(places));
  }
  throw NotFound(formatted("there is no package '{}' with that file",
                           fs::path(rest).relative_path().begin()->string()),
                 std::move(places));
}

}  // namespace kinescope
