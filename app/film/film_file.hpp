#pragma once

#include <functional>
#include <stop_token>
#include <string>

#include "engine/io/image.hpp"

namespace kinescope {

/// Those of frames and of videos, such as ".mp4".
std::vector<std::string> film_extensions();
bool is_film(const std::filesystem::path& path);

/// The path itself, or for "reach.png" the folder "reach_frames".
std::filesystem::path output_of(const std::filesystem::path& path);

/// Pictures of one size, which are made as they are needed.
struct Footage {
  size_t count = 0;
  double rate = 0;
  std::function<Image(size_t)> picture;
};

/// Throws Error on a failure or a request to stop, and any earlier output is then as it was.
void write_film(const std::filesystem::path& path, const Footage& footage,
                const std::stop_token& stop = {});

}  // namespace kinescope
