#include "engine/motion/trajectory_file.hpp"

#include "engine/formats/complete_log.hpp"
#include "engine/formats/format.hpp"
#include "engine/io/files.hpp"
#include "engine/io/text.hpp"
#include "kernels/runtime/error.hpp"

namespace kinescope {

namespace fs = std::filesystem;

std::vector<std::string> trajectory_extensions() { return formats::extensions(false); }
std::vector<std::string> log_extensions() { return formats::extensions(true); }

bool needs_visuals(const fs::path& path) {
  const formats::Format* format = formats::find_format(path);
  return format != nullptr && format->has_meshes;
}

void check_trajectory_path(const fs::path& path) {
  if (formats::find_format(path) == nullptr) {
    throw Error("{}: its extension chooses the format. Use one of: {}.", path.string(),
                join(trajectory_extensions()));
  }
  check_folder_of(path);
}

std::vector<std::string> write_trajectory(const fs::path& path, const Workspace& workspace,
                                          const std::vector<int>& joints,
                                          const Trajectory& trajectory, bool with_efforts,
                                          NamedArrays further) {
  check_trajectory_path(path);
  const auto& [time, q, v, a, tau, recording] = trajectory;
  if (joints.empty() || time.empty())
    throw Error("{} was not written, as there is no joint or no sample.", path.string());
  formats::Outgoing out{path,         workspace,          joints,   time, {q, v, a, tau},
                        with_efforts, std::move(further), recording};
  const size_t rows = q.size() / out.tree().position_count;
  for (const formats::Field field : formats::fields) {
    if (rows < time.size() || out.values[field].size() != rows * row_width(out.tree(), field))
      throw Error("{} was not written, as the motion lacks a row for some time.", path.string());
  }
  formats::find_format(path)->write(out);
  return std::move(out.warnings);
}

Log read_log(const fs::path& path, const Robot& robot) {
  return formats::complete_log(formats::read_readings({path, robot.tree}), robot);
}

}  // namespace kinescope
