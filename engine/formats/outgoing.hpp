#pragma once

#include "engine/formats/field.hpp"
#include "engine/motion/workspace.hpp"
#include "kernels/runtime/array.hpp"

namespace kinescope {
class Recording;
}

namespace kinescope::formats {

/// A trajectory on its way to a file.
struct Outgoing {
  const std::filesystem::path& path;
  const Workspace& workspace;
  std::span<const int> joints;  ///< The links whose joints are written.
  std::span<const double> time;
  std::array<std::span<const double>, 4> values;  ///< By field: rows of the whole robot.
  bool with_efforts = false;
  NamedArrays further{};
  Recording* recording = nullptr;
  std::vector<std::string> warnings{};  ///< The writer adds to them.

  const Tree& tree() const { return workspace.robot->tree; }
  const double* row(Field field, size_t sample) const {
    return values[field].data() + sample * row_width(tree(), field);
  }
};

void write_as_csv(Outgoing& out);
void write_as_npz(Outgoing& out);
void write_as_json(Outgoing& out);
void write_as_yaml(Outgoing& out);
void write_as_mcap(Outgoing& out);
void write_as_glb(Outgoing& out);

}  // namespace kinescope::formats
