#include "engine/io/jpeg.hpp"

#include <turbojpeg.h>

#include <memory>

#include "kernels/runtime/error.hpp"

namespace kinescope {

std::string encode_jpeg(const Image& image, int quality) {
  const std::unique_ptr<void, decltype(&tj3Destroy)> owner(tj3Init(TJINIT_COMPRESS), tj3Destroy);
  void* jpeg = owner.get();
  tj3Set(jpeg, TJPARAM_QUALITY, quality);
  tj3Set(jpeg, TJPARAM_SUBSAMP, TJSAMP_420);
  unsigned char* bytes = nullptr;
  size_t size = 0;
  const int failure =
      tj3Compress8(jpeg, image.rgba.data(), image.width, 0, image.height, TJPF_RGBA, &bytes, &size);
  const std::unique_ptr<void, decltype(&tj3Free)> memory(bytes, tj3Free);
  if (failure != 0) throw Error("a picture could not be compressed ({})", tj3GetErrorStr(jpeg));
  return {reinterpret_cast<const char*>(bytes), size};
}

}  // namespace kinescope
