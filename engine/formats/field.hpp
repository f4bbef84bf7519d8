#pragma once

#include <array>

#include "engine/robot/coordinates.hpp"

namespace kinescope::formats {

/// What a trajectory gives at each time. It indexes arrays.
enum Field { position, velocity, acceleration, effort, wrench };
/// Those that it gives for each joint.
inline constexpr std::array fields{position, velocity, acceleration, effort};

/// Of the wrench on the tool: its force and then its torque, in world axes.
inline constexpr std::array wrench_parts{"fx", "fy", "fz", "tx", "ty", "tz"};

struct FieldNames {
  const char* column;  ///< In CSV, after the joint's name.
  const char* array;   ///< In .npz and JSON.
  const char* point;   ///< In a JointTrajectory.
};

inline constexpr std::array<FieldNames, 5> field_names{{{"position", "q", "positions"},
                                                        {"velocity", "v", "velocities"},
                                                        {"acceleration", "a", "accelerations"},
                                                        {"effort", "tau", "effort"},
                                                        {"wrench", "wrench", "wrench"}}};

inline std::vector<Coordinate> coordinates_of(const Tree& tree, std::span<const int> joints,
                                              Field field) {
  return field == position ? position_coordinates(tree, joints)
                           : velocity_coordinates(tree, joints);
}

inline size_t row_width(const Tree& tree, Field field) {
  return field == position ? tree.position_count : tree.velocity_count;
}

}  // namespace kinescope::formats
