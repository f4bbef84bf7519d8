#include "app/workbench/dropping.hpp"

#include <algorithm>
#include <map>

#include "app/workbench/workbench.hpp"
#include "engine/collision/robot_problems.hpp"
#include "engine/io/files.hpp"
#include "engine/io/text.hpp"
#include "engine/planning/request_file.hpp"
#include "engine/robot/srdf.hpp"

namespace kinescope {
namespace {

namespace fs = std::filesystem;

/// In the order of opening. A workspace has only one of each, but for objects.
enum class Turn { workspace, robot, srdf, limits, scene, request, object, log, photo, never };

using Queue = std::multimap<Turn, fs::path>;

Turn turn_of(const fs::path& path) {
  if (is_srdf(path)) return Turn::srdf;
  if (extension_of(path) == ".urdf" || extension_of(path) == ".xacro") return Turn::robot;
  if (planning::is_request_file(path)) return Turn::request;
  const std::map<FileKind, Turn> turns{{FileKind::workspace, Turn::workspace},
                                       {FileKind::limits, Turn::limits},
                                       {FileKind::scene, Turn::scene},
                                       {FileKind::object, Turn::object},
                                       {FileKind::log, Turn::log},
                                       {FileKind::photo, Turn::photo},
                                       {FileKind::robot, Turn::never}};
  return turns.at(kind_of(path));
}

struct Drop {
  Workbench& bench;
  Queue queue;
  std::set<Turn> taken{};
  std::vector<std::string> left_out{};

  void open_next() {
    while (!queue.empty()) {
      const auto [turn, path] = *queue.begin();
      queue.erase(queue.begin());
      const Turn place = std::max(turn, Turn::robot);
      const bool is_first = taken.insert(place).second;
      if (turn == Turn::never || (!is_first && turn != Turn::object)) {
        left_out.push_back(path.filename());
        continue;
      }
      return bench.open(path, {}, [rest = *this, place]() mutable {
        place == Turn::robot ? rest.pass_over_robot_files() : rest.open_next();
      });
    }
    if (!left_out.empty())
      bench.messages.report(formatted("These were not opened: {}.", join(left_out)));
  }

  /// Its meshes are no obstacles, and its textures no photos.
  void pass_over_robot_files() const {
    bench.jobs.start("Finding files", [rest = *this, robot = bench.workspace.robot]() mutable {
      std::set<fs::path> own = further_files_of(*robot);
      own.insert(robot->files.begin(), robot->files.end());
      std::erase_if(rest.queue, [&](const auto& entry) {
        return std::ranges::any_of(own, [&](const fs::path& file) {
          std::error_code absent;
          return fs::equivalent(file, entry.second, absent);
        });
      });
      return [rest]() mutable { rest.open_next(); };
    });
  }
};

}  // namespace

void open_together(Workbench& bench, std::vector<fs::path> paths) {
  if (paths.size() == 1) return bench.open(paths[0]);
  bench.jobs.start("Opening files", [&bench, paths = std::move(paths)] {
    Drop drop{bench};
    for (const fs::path& path : paths) drop.queue.emplace(turn_of(path), path);
    return [drop]() mutable { drop.open_next(); };
  });
}

}  // namespace kinescope
