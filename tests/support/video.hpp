#pragma once

#include <string>

#include "engine/io/image.hpp"

namespace kinescope::test {

/// A Matroska file of JPEG pictures, as RFC 9559 says to read it.
struct Video {
  explicit Video(const std::string& path);

  double duration = 0;
  std::vector<double> times;
  std::vector<std::string> pictures;
};

/// The mean over the colours of two pictures of one size, from 0 to 255.
double difference_between(const Image& a, const Image& b);

}  // namespace kinescope::test
