#pragma once

#include <filesystem>
#include <string>
#include <vector>

namespace kinescope {

/// Standard deviations of one coordinate's numbers in a log. Zero where no noise shows.
struct LogNoise {
  double position = 0;
  double velocity = 0;
  double acceleration = 0;
};

/// A motion read from a file. Each quantity has a row of the whole robot for each time.
struct Log {
  std::filesystem::path path;  ///< Absolute.
  std::vector<int> joints;     ///< Links whose joints the file has. The others stay still.
  std::vector<double> time;    ///< At least two, strictly rising. The first need not be zero.
  std::vector<double> q, v, a;
  std::vector<double> effort;  ///< As logged, and NaN where it was not. Empty if none was.
  std::vector<std::string> notes;
  std::vector<LogNoise> noise{};  ///< By velocity coordinate. Empty is none.
};

}  // namespace kinescope
