#pragma once

#include <filesystem>
#include <functional>
#include <string_view>

#include "engine/io/image.hpp"

// Video that needs no other program: JPEG pictures in Matroska (RFC 9559), each with its own time.
namespace kinescope {

/// Takes pictures of one size, at rising times in seconds.
using PictureSink = std::function<void(const Image& picture, double time)>;
/// Gives all of a video's pictures to a sink.
using PictureSource = std::function<void(const PictureSink&)>;

/// Indexed for seeking. `rate` is the most pictures a second. Throws Error, and any earlier file is
/// then as it was.
void write_matroska(const std::filesystem::path& path, double rate, const PictureSource& source);

/// With no index or duration, and finer pictures, for an encoder that reads it as it comes.
void stream_matroska(const std::function<void(std::string_view)>& send, double rate,
                     const PictureSource& source);

}  // namespace kinescope
