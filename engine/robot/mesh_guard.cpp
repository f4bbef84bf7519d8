#include "engine/robot/mesh_guard.hpp"

#include <pugixml.hpp>

#include <cstring>
#include <fstream>
#include <map>

#include "engine/io/files.hpp"
#include "engine/io/text.hpp"
#include "kernels/runtime/error.hpp"

namespace kinescope {
namespace {

namespace fs = std::filesystem;

/// assimp copies a node wherever an <instance_node> names it, with no bound.
class NodeCopies {
 public:
  explicit NodeCopies(const pugi::xml_document& document) {
    // The first of a name is the one that assimp takes.
    for (const char* query : {"/*/library_nodes/node/@id | //visual_scene/@id",
                              "//visual_scene//node/@name | //visual_scene//node/@id"}) {
      for (const pugi::xpath_node& name : document.select_nodes(query))
        named_.try_emplace(std::string("#") + name.attribute().value(), name.parent());
    }
  }

  /// With all that it holds.
  size_t count(pugi::xml_node node, int depth = 0) {
    constexpr int deepest = 500;
    constexpr size_t most = 1'000'000;
    if (counts_.contains(node)) return counts_[node];
    if (depth > deepest)
      throw Error("a <node> holds itself, or they lie over {} deep. Export it again", deepest);
    size_t total = 1;
    for (const pugi::xml_node child : node.children("node")) total += count(child, depth + 1);
    for (const pugi::xml_node instance : node.children("instance_node")) {
      if (const auto found = named_.find(instance.attribute("url").value()); found != named_.end())
        total += count(found->second, depth + 1);
    }
    if (total > most) throw Error("it places over {} nodes. Simplify it", most);
    return counts_[node] = total;
  }

 private:
  std::map<std::string, pugi::xml_node> named_;
  std::map<pugi::xml_node, size_t> counts_;
};

void check_collada(const fs::path& path) {
  pugi::xml_document document;
  document.load_file(path.c_str());
  // assimp checks an accessor's reach by its stride.
  if (document.select_node("//mesh//accessor[@count != 0][@stride][not(@stride >= 1)]"))
    throw Error("an <accessor> has no stride. Export it again");
  // It does not move past anything but an index, and adds one each time that it tries.
  for (const pugi::xpath_node& list : document.select_nodes("//p")) {
    const char* text = list.node().text().get();
    if (text[std::strspn(text, "0123456789+- \t\r\n")] != '\0')
      throw Error("a <p> holds something other than whole numbers. Export it again");
  }
  NodeCopies copies(document);
  for (const pugi::xpath_node& scene : document.select_nodes("//visual_scene"))
    copies.count(scene.node());
}

/// assimp makes room for all that the header promises.
void check_ply_counts(const fs::path& path) {
  std::ifstream file(path, std::ios::binary);
  for (std::string line; std::getline(file, line) && !line.starts_with("end_header");) {
    const std::vector<std::string_view> words = split(line);
    if (words.size() < 3 || words[0] != "element") continue;
    if (const double count = parse_number(words[2]).value_or(-1);
        count < 0 || count > fs::file_size(path))
      throw Error("it does not hold the '{}' that its header says. Export it again", trim(line));
  }
}

}  // namespace

void check_safe_to_import(const fs::path& path) {
  if (extension_of(path) == ".dae") check_collada(path);
  if (extension_of(path) == ".ply") check_ply_counts(path);
}

}  // namespace kinescope
