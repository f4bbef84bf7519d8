#include "engine/io/tiff.hpp"

#include <algorithm>
#include <bit>
#include <string>

#include "engine/io/pixels.hpp"
#include "kernels/runtime/error.hpp"

namespace kinescope {
namespace {

namespace tag {
constexpr size_t width = 256, height = 257, bits = 258, compression = 259, colours = 262,
                 strip_starts = 273, orientation = 274, channels = 277, strip_rows = 278,
                 planes = 284, predictor = 317;
}

/// Appends to `levels` until that has `size` bytes, or the codes end.
void append_lzw(std::string_view codes, size_t size, std::string& levels) {
  constexpr size_t clear = 256, end = 257, first_entry = 258, most_bits = 12;
  // An entry is one code's text and the first byte of the next's, so it is already in `levels`.
  std::vector<size_t> starts;
  for (size_t bit = 0; levels.size() < size;) {
    const size_t width = std::min<size_t>(std::bit_width(first_entry + starts.size()), most_bits);
    if (bit + width > 8 * codes.size()) return;
    const size_t bytes = (bit % 8 + width + 7) / 8;
    const size_t code =
        (number_at(codes, bit / 8, bytes, true) >> (8 * bytes - bit % 8 - width)) % (1 << width);
    bit += width;
    if (code == clear) {
      starts.clear();
      continue;
    }
    if (code == end || code >= first_entry + starts.size()) return;
    starts.push_back(levels.size());
    if (code < clear) {
      levels += static_cast<char>(code);
    } else {
      for (size_t i = starts[code - first_entry]; i <= starts[code - first_entry + 1]; ++i)
        levels += levels[i];
    }
  }
}

}  // namespace

std::vector<size_t> tiff_numbers(std::string_view tiff, size_t tag) {
  const auto number = [&](size_t at, size_t size) {
    return number_at(tiff, at, size, tiff.starts_with("MM"));
  };
  const size_t directory = number(4, 4);
  for (size_t k = 0; k < number(directory, 2); ++k) {
    const size_t entry = directory + 2 + 12 * k;
    if (number(entry, 2) != tag) continue;
    constexpr size_t short_type = 3;
    const size_t size = number(entry + 2, 2) == short_type ? 2 : 4;
    std::vector<size_t> values(std::min(number(entry + 4, 4), tiff.size() / size));
    const size_t first = values.size() * size > 4 ? number(entry + 8, 4) : entry + 8;
    for (size_t i = 0; i < values.size(); ++i) values[i] = number(first + i * size, size);
    return values;
  }
  return {};
}

Image decode_tiff(std::string_view file) {
  const auto field = [&](size_t tag, size_t usual) {
    const std::vector<size_t> values = tiff_numbers(file, tag);
    return values.empty() ? usual : values[0];
  };
  const size_t width = field(tag::width, 0), height = field(tag::height, 0);
  check_image_size(width, height);
  constexpr size_t plain = 1, lzw = 5, grey = 1, rgb = 2, differences = 2;
  const size_t channels = field(tag::channels, 1), compression = field(tag::compression, plain);
  const std::vector<size_t> strips = tiff_numbers(file, tag::strip_starts);
  if (channels < 1 || channels > 4 || field(tag::colours, 0) != (channels < 3 ? grey : rgb) ||
      field(tag::bits, 1) != 8 || (compression != plain && compression != lzw) ||
      field(tag::planes, 1) != 1 || strips.empty()) {
    throw Error("a TIFF must be 8-bit grey or RGB, in plain or LZW strips. Save it as a PNG");
  }

  const size_t row = width * channels, strip_size = field(tag::strip_rows, height) * row;
  std::string levels;
  for (const size_t start : strips) {
    const size_t size = std::min(levels.size() + strip_size, height * row);
    const std::string_view strip = file.substr(std::min(start, file.size()));
    if (compression == lzw) append_lzw(strip, size, levels);
    if (compression == plain) levels += strip.substr(0, size - levels.size());
    if (levels.size() < size) throw Error("it ends early");
    levels.resize(size);
  }
  if (compression == lzw && field(tag::predictor, 1) == differences) {
    for (size_t first = 0; first < levels.size(); first += row) {
      for (size_t i = first + channels; i < first + row; ++i)
        levels[i] = static_cast<char>(levels[i] + levels[i - channels]);
    }
  }
  return upright(image_of(width, height, channels, levels), field(tag::orientation, 1));
}

}  // namespace kinescope
