#pragma once

#include <filesystem>
#include <map>

#include "kernels/dynamics/tree.hpp"

namespace kinescope {

/// Torques that each hold from their time until the next.
struct TorqueSequence {
  std::vector<double> times;             ///< Rising, from zero.
  std::vector<std::vector<double>> tau;  ///< For each time.
  std::map<int, double> start;  ///< The first row's positions, if it has any, by index into q.
  std::vector<std::string> left_out;  ///< Coordinates that the file lacks, which get none.
};

/// From any file that read_log takes. Throws Error, naming the place and the cause.
TorqueSequence read_torques(const std::filesystem::path& path, const Tree& tree);

}  // namespace kinescope
