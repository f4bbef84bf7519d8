#include <nlohmann/json.hpp>

#include <ostream>

#include "app/cli/command.hpp"
#include "engine/io/files.hpp"
#include "engine/scene/scene_file.hpp"
#include "kernels/runtime/error.hpp"

namespace kinescope::cli {

void scene(const Options& options, const Console& console) {
  const std::string path = options.output;
  if (extension_of(path) != ".yaml" && extension_of(path) != ".yml")
    throw Error("{}: a planning scene is YAML. Give a name that ends in .yaml.", path);
  const WorkspaceFile file = workspace_file_from(options, false);
  print_remarks(console, "warning", file.changes);
  const Workspace& workspace = file.workspace;
  const std::vector<std::string> notes =
      write_scene(path, workspace.scene, *workspace.robot, workspace.tree().links[0].origin);
  print_remarks(console, "note", notes);
  const size_t count = workspace.scene.objects.size();
  if (options.json)
    return print_json(console, {{"output", path}, {"objects", count}, {"notes", notes}});
  console.out << formatted("Wrote {} {} to {}\n", count, count == 1 ? "object" : "objects", path);
}

}  // namespace kinescope::cli
