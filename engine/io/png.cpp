#include "engine/io/png.hpp"

#include <png.h>
#include <zlib.h>

#include <array>

#include "kernels/runtime/error.hpp"

namespace kinescope {
namespace {

struct Writer {
  png_structp png = png_create_write_struct(
      PNG_LIBPNG_VER_STRING, nullptr,
      [](png_structp, const char* cause) { throw Error("{}", cause); }, nullptr);
  png_infop info = png_create_info_struct(png);

  ~Writer() { png_destroy_write_struct(&png, &info); }
};

void append(png_structp png, png_bytep bytes, size_t size) {
  static_cast<std::string*>(png_get_io_ptr(png))->append(reinterpret_cast<char*>(bytes), size);
}

}  // namespace

std::string encode_png(const PngPixels& pixels, PngEffort effort) {
  constexpr std::array types{PNG_COLOR_TYPE_GRAY, PNG_COLOR_TYPE_GRAY_ALPHA, PNG_COLOR_TYPE_RGB,
                             PNG_COLOR_TYPE_RGBA};
  const auto& [width, height, channels, bits, levels] = pixels;
  std::string bytes;
  const Writer writer;
  const auto& [png, info] = writer;
  png_set_write_fn(png, &bytes, append, [](png_structp) {});
  png_set_IHDR(png, info, width, height, bits, types[channels - 1], PNG_INTERLACE_NONE,
               PNG_COMPRESSION_TYPE_DEFAULT, PNG_FILTER_TYPE_DEFAULT);
  if (effort == PngEffort::quick) {
    // Noise has no repeats to search for.
    png_set_filter(png, PNG_FILTER_TYPE_BASE, PNG_FILTER_SUB);
    png_set_compression_strategy(png, Z_RLE);
  }
  png_write_info(png, info);
  png_set_swap(png);
  for (size_t row = 0; row < static_cast<size_t>(height); ++row)
    png_write_row(png, static_cast<png_const_bytep>(levels) + row * width * channels * bits / 8);
  png_write_end(png, nullptr);
  return bytes;
}

std::string encode_png(const Image& image) {
  return encode_png({image.width, image.height, 4, 8, image.rgba.data()}, PngEffort::small);
}

}  // namespace kinescope
