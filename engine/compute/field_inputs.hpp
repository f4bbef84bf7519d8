#pragma once

#include "engine/io/npz.hpp"
#include "kernels/field/field.hpp"

namespace kinescope {

/// One of a field's numbers, as options, files and the library name it.
struct FieldGain {
  static constexpr double most = 1e6;

  const char* name;
  double Field::* member;
  double least;
  const char* help;

  /// Throws Error if the value is out of range. The message begins with `source`.
  void set(Field& field, double value, std::string_view source = "") const;
};

inline constexpr std::array<FieldGain, 3> field_gains{
    {{"attraction", &Field::attraction, 0, "The goal's gain"},
     {"repulsion", &Field::repulsion, 0, "Each obstacle's gain"},
     {"influence", &Field::influence, 1e-6, "How far an obstacle repels, in metres"}}};

/// With the file's gains, `goal` (3) and point `obstacles` (M, 3), if it has them. Throws Error.
Field with_file_inputs(Field field, const NpzReader& file);

}  // namespace kinescope
