#include "engine/io/image.hpp"

#include <png.h>
#include <turbojpeg.h>

#include <memory>
#include <ostream>

#include "engine/io/files.hpp"
#include "engine/io/pixels.hpp"
#include "engine/io/png.hpp"
#include "kernels/runtime/error.hpp"

namespace kinescope {
namespace {

Image blank_image(size_t width, size_t height) {
  check_image_size(width, height);
  return {static_cast<int>(width), static_cast<int>(height),
          std::vector<std::uint8_t>(4 * width * height)};
}

Image decode_png(std::span<const char> bytes) {
  png_image png{.version = PNG_IMAGE_VERSION};
  const std::unique_ptr<png_image, decltype(&png_image_free)> owner(&png, png_image_free);
  if (png_image_begin_read_from_memory(&png, bytes.data(), bytes.size()) != 0) {
    Image image = blank_image(png.width, png.height);
    png.format = PNG_FORMAT_RGBA;
    png.flags |= PNG_IMAGE_FLAG_16BIT_sRGB;
    if (png_image_finish_read(&png, nullptr, image.rgba.data(), 0, nullptr) != 0) return image;
  }
  throw Error("it is not a readable PNG or JPEG ({})", png.message);
}

Image decode_jpeg(std::span<const char> bytes) {
  const std::unique_ptr<void, decltype(&tj3Destroy)> owner(tj3Init(TJINIT_DECOMPRESS), tj3Destroy);
  void* jpeg = owner.get();
  const auto* data = reinterpret_cast<const unsigned char*>(bytes.data());
  if (tj3DecompressHeader(jpeg, data, bytes.size()) == 0) {
    Image image = blank_image(tj3Get(jpeg, TJPARAM_JPEGWIDTH), tj3Get(jpeg, TJPARAM_JPEGHEIGHT));
    if (tj3Decompress8(jpeg, data, bytes.size(), image.rgba.data(), 0, TJPF_RGBA) == 0)
      return image;
  }
  throw Error("it is not a readable JPEG ({})", tj3GetErrorStr(jpeg));
}

}  // namespace

Image decode_image(std::span<const char> bytes) {
  const bool is_jpeg = std::string_view(bytes.data(), bytes.size()).starts_with("\xFF\xD8");
  return is_jpeg ? decode_jpeg(bytes) : decode_png(bytes);
}

void write_png(const std::filesystem::path& path, const Image& image) {
  write_file(path, [&](std::ostream& stream) { stream << encode_png(image); });
}

}  // namespace kinescope
