#include "engine/robot/mesh_guard.hpp"

#include <pugixml.hpp>

#include <cstring>
#include <fstream>

#include "engine/io/files.hpp"
#include "engine/io/text.hpp"
#include "kernels/runtime/error.hpp"

namespace kinescope {
namespace {

namespace fs = std::filesystem;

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
