#include "engine/robot/xacro.hpp"

#include <algorithm>

#include "engine/io/files.hpp"
#include "engine/io/folders.hpp"
#include "engine/io/process.hpp"
#include "engine/io/size_limit.hpp"
#include "engine/io/text.hpp"
#include "engine/robot/resource_finder.hpp"
#include "kernels/runtime/profiler.hpp"

namespace kinescope {
namespace {

namespace fs = std::filesystem;

constexpr const char* script =
#include "engine/robot/expand_xacro.py.inc"
    ;

std::vector<std::string> command_for(const fs::path& path, const XacroArguments& arguments) {
  // -I keeps out the modules of the current folder, of the user and of a sourced ROS.
  std::vector<std::string> words{share_folder() / "python", "-I", "-Xutf8", "-c", script, path};
  for (const auto& [name, value] : arguments) words.push_back(formatted("{}={}", name, value));
  return words;
}

}  // namespace

bool is_xacro(const XmlFile& file) {
  const auto keywords = split(
      "xacro:arg xacro:attribute xacro:call xacro:element xacro:if xacro:include xacro:macro "
      "xacro:property xacro:unless");
  return extension_of(file.path()) == ".xacro" || file.root().find_node([&](pugi::xml_node node) {
    return std::ranges::count(keywords, node.name()) > 0;
  });
}

std::vector<ModelProblem> stray_macros(const XmlFile& urdf) {
  std::vector<ModelProblem> problems;
  std::set<std::string_view> seen;
  for (const pugi::xpath_node& call :
       urdf.root().select_nodes("//*[starts-with(name(), 'xacro:')]")) {
    if (!seen.insert(call.node().name()).second) continue;
    problems.push_back({.text = formatted("{}: <{}> is left out, as no macro has that name.",
                                          urdf.where(call.node()), call.node().name())});
  }
  return problems;
}

Expansion expand_xacro(const fs::path& path, const LoadOptions& options) {
  const profiler::Range range(profiler::Domain::work, "expand xacro");
  const ResourceFinder finder(path, options.package_paths);
  Process python(command_for(path, options.arguments), Process::Output::received);
  Expansion expansion;
  std::map<std::string, std::string> not_found;
  while (const std::optional<std::string> kind = python.receive('\0')) {
    const std::optional<std::string> text = python.receive('\0');
    if (!text) break;
    if (kind == "missing") throw MissingArgument(path, *text);
    if (kind == "error") throw Error("{}.", *text);
    if (kind == "absent" && not_found.contains(*text))
      throw Error("{}: it needs {}, and {}.", path.string(), *text, not_found[*text]);
    if (kind == "argument") expansion.arguments.insert(*text);
    if (kind == "file") expansion.files.emplace_back(*text);
    if (kind == "find") {
      std::string found;
      try {
        found = finder.find(*text);
      } catch (const Error& error) {
        not_found[*text] = error.what();  // An include may be optional.
      }
      python.send(found + '\n');
    }
    if (kind == "urdf") {
      if (text->size() > most_xml_bytes)
        throw Error("{}: it expands to over {:g} MB.", path.string(), most_xml_bytes / 1e6);
      expansion.urdf = *text;
      return expansion;
    }
  }
  throw Error("{}: xacro did not finish. It may take 30 s and 2 GB at most. {}", path.string(),
              python.complaints());
}

}  // namespace kinescope
