#pragma once

#include "engine/formats/readings.hpp"

namespace kinescope::formats {

/// A file that lists its joints once, and then gives rows of numbers in that order.
struct JointTables {
  std::optional<std::vector<std::string>> names;  ///< With none, the order is the robot's.
  std::vector<long double> time;
  std::array<std::vector<Column>, 5> columns;  ///< By field. Empty where the file lacks one.
  bool has_points = false;                     ///< It is a JointTrajectory.

  bool has_unread_wrench = false;

  const char* name_of(Field field) const {
    return has_points ? field_names[field].point : field_names[field].array;
  }
};

/// Throws Error unless the tables fit the names and the times.
Readings match_joints(JointTables tables, const Incoming& in);

}  // namespace kinescope::formats
