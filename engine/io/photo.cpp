#include "engine/io/photo.hpp"

#include "engine/io/files.hpp"
#include "engine/io/pixels.hpp"
#include "engine/io/tiff.hpp"
#include "kernels/runtime/error.hpp"

namespace kinescope {
namespace {

using namespace std::string_view_literals;

/// The TIFF structure in a JPEG's EXIF segment, if it has one.
std::string_view exif_of(std::string_view file) {
  constexpr std::string_view heading = "Exif\0\0"sv;
  constexpr size_t app1 = 0xFFE1;
  constexpr size_t start_of_scan = 0xFFDA;
  if (!file.starts_with("\xFF\xD8")) return {};
  const auto word = [&](size_t at) { return number_at(file, at, 2, true); };
  for (size_t at = 2; at + 4 < file.size(); at += 2 + word(at + 2)) {
    const size_t marker = word(at);
    if (marker == start_of_scan) break;
    if (marker == app1 && file.substr(at + 4).starts_with(heading))
      return file.substr(at + 4 + heading.size(), word(at + 2));
  }
  return {};
}

size_t orientation_of(std::string_view file) {
  constexpr size_t orientation_tag = 0x0112;
  const std::vector<size_t> values = tiff_numbers(exif_of(file), orientation_tag);
  return values.empty() ? 1 : values[0];
}

}  // namespace

Image read_photo(const std::filesystem::path& path) {
  constexpr size_t most_bytes = 1'000'000'000;
  if (std::error_code error; std::filesystem::file_size(path, error) > most_bytes && !error)
    throw Error("{}: it is over 1 GB. Shrink it.", path.string());
  const std::string bytes = read_file(path);
  try {
    return upright(decode_image(bytes), orientation_of(bytes));
  } catch (const Error& error) {
    throw Error("{}: {}.", path.string(), error.what());
  }
}

}  // namespace kinescope
