#include "kernels/sensor/raster.hpp"

namespace kinescope::sensor {

std::vector<size_t> Raster::shape() const {
  std::vector<size_t> extents{static_cast<size_t>(height), static_cast<size_t>(width)};
  if (channels > 1 || content == Content::tensor)
    extents.insert(is_planar ? extents.begin() : extents.end(), channels);
  return extents;
}

std::string Raster::noun() const {
  if (content == Content::image) {
    return std::array{"a grey image", "a grey image with alpha", "an RGB image",
                      "an RGBA image"}[channels - 1];
  }
  if (content == Content::returns && beam_side > 1) return "a lidar's samples, several a beam";
  return std::array{"", "a tensor", "a depth image", "labels", "a lidar's returns", "a point cloud"}
      [static_cast<size_t>(content)];
}

Picture Picture::on(const Stream& stream, const Raster& raster) {
  return {raster, std::make_shared<Buffer>(own_memory(stream.device()), raster.bytes(), stream)};
}

Picture Picture::uploaded(const Stream& stream, const Raster& raster, const void* numbers) {
  Picture picture = on(stream, raster);
  stream.copy(picture.data(), numbers, raster.bytes());
  stream.synchronize();
  return picture;
}

Array Picture::download() const {
  Array array(raster.shape(), raster.precision());
  buffer->stream().copy(array.data(), data(), array.bytes());
  buffer->stream().synchronize();
  return array;
}

}  // namespace kinescope::sensor
