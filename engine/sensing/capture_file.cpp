#include "engine/sensing/capture_file.hpp"

#include <glm/geometric.hpp>

#include <algorithm>
#include <cmath>
#include <ostream>

#include "engine/io/files.hpp"
#include "engine/io/npy.hpp"
#include "engine/io/png.hpp"
#include "engine/io/text.hpp"
#include "engine/sensing/cloud_export.hpp"
#include "engine/sensing/scan.hpp"
#include "kernels/runtime/error.hpp"

namespace kinescope {
namespace {

using sensor::Content;
using sensor::Picture;
using Notes = std::vector<std::string>;

std::vector<std::string> extensions_for(Content result, bool is_cast, Product product) {
  const bool is_lidar = result == Content::returns || result == Content::cloud;
  if (product != Product::result && (!is_cast || (is_lidar && product == Product::depth)))
    return {};
  if (product == Product::labels) return {".png", ".npy"};
  if (is_lidar) return {".ply", ".pcd", ".npy", ".png"};
  std::vector<std::string> extensions{".png", ".npy", ".ply", ".pcd"};
  if (!is_cast) extensions.resize(2);
  if (product == Product::result && result == Content::tensor) std::erase(extensions, ".png");
  return extensions;
}

bool is_cast(const Capture& capture) { return capture.labels.buffer != nullptr; }

template <class Value>
void write_npy(std::ostream& stream, std::string_view type, const sensor::Raster& raster,
               std::span<Value> values) {
  stream << npy_preamble(type, raster.shape());
  stream.write(reinterpret_cast<const char*>(values.data()), values.size_bytes());
}

void write_npy(std::ostream& stream, const Capture& capture, const CaptureExport& options) {
  const Picture& picture = picture_of(capture, options.product);
  const sensor::Raster& raster = picture.raster;
  if (raster.content == Content::cloud) {
    const std::vector<glm::vec4> points = placed_points(capture, options.in_world);
    return write_npy(stream, "<f4", raster, std::span(points));
  }
  const Array array = picture.download();
  if (raster.content == Content::labels) {
    const std::vector<std::int32_t> labels(array.values<float>().begin(),
                                           array.values<float>().end());
    return write_npy(stream, "<i4", raster, std::span(labels));
  }
  write_npy(stream, raster.content == Content::image ? "|u1" : "<f4", raster,
            std::span(array.data(), array.bytes()));
}

/// A label or a distance for each pixel or beam.
std::vector<float> values_of(const Capture& capture, const Picture& picture) {
  if (picture.raster.channels == 1) {
    const Array array = picture.download();
    return {array.values<float>().begin(), array.values<float>().end()};
  }
  std::vector<float> ranges;
  for (const glm::vec4& point : points_of(capture)) ranges.push_back(glm::length(glm::vec3(point)));
  return ranges;
}

void write_png16(std::ostream& stream, const Capture& capture, const Picture& picture,
                 Notes& notes) {
  const bool are_labels = picture.raster.content == Content::labels;
  const int width = picture.raster.width / picture.raster.beam_side;
  const int height = picture.raster.height / picture.raster.beam_side;
  const std::vector<float> values = values_of(capture, picture);
  std::vector<std::uint16_t> levels(values.size());
  size_t lost = 0;
  for (size_t i = 0; i < values.size(); ++i) {
    const double level = (are_labels ? 1.0 : 1000.0) * values[i] + 0.5;
    const bool fits = level >= 1 && level < UINT16_MAX + 1;
    if (fits) levels[i] = static_cast<std::uint16_t>(level);
    lost += !fits && values[i] != 0 ? 1 : 0;
  }
  // A lidar's first beam is at the bottom right of its view.
  if (capture.sensor.is_lidar()) std::ranges::reverse(levels);
  if (lost > 0) {
    notes.push_back(
        formatted("A 16-bit PNG holds {}, so {} pixels are written as 0. An .npy holds them all.",
                  are_labels ? "labels up to 65,535" : "distances from 0.001 to 65.535 m", lost));
  }
  stream << encode_png({width, height, 1, 16, levels.data()}, PngEffort::quick);
}

void write_png(std::ostream& stream, const Capture& capture, Product product, Notes& notes) {
  const Picture& picture = picture_of(capture, product);
  const sensor::Raster& raster = picture.raster;
  if (raster.content != Content::image) return write_png16(stream, capture, picture, notes);
  stream << encode_png({raster.width, raster.height, raster.channels, 8, picture.download().data()},
                       PngEffort::quick);
}

}  // namespace

const Picture& picture_of(const Capture& capture, Product product) {
  return product == Product::depth    ? capture.depth
         : product == Product::labels ? capture.labels
                                      : capture.result();
}

std::vector<std::string> capture_extensions(const Capture& capture, Product product) {
  return extensions_for(capture.result().raster.content, is_cast(capture), product);
}

void check_capture_path(const std::filesystem::path& path, Content result, bool is_cast,
                        Product product) {
  const std::vector<std::string> extensions = extensions_for(result, is_cast, product);
  if (extensions.empty()) {
    throw Error("{} was not written, as {}.", path.string(),
                is_cast ? "a lidar has no depth image. Its result has the ranges"
                        : "an image from a file has no depth and no labels");
  }
  if (std::ranges::count(extensions, extension_of(path)) == 0) {
    const bool is_tensor = product == Product::result && result == Content::tensor;
    throw Error("{}: its extension chooses the format. {} one of: {}.", path.string(),
                is_tensor ? "The chain ends in a tensor, so add network-output, or use" : "Use",
                join(extensions));
  }
  check_folder_of(path);
}

Notes write_capture(const std::filesystem::path& path, const Capture& capture,
                    const CaptureExport& options) {
  check_capture_path(path, capture.result().raster.content, is_cast(capture), options.product);
  const std::string extension = extension_of(path);
  Notes notes;
  write_file(path, [&](std::ostream& stream) {
    if (extension == ".png") return write_png(stream, capture, options.product, notes);
    if (extension == ".npy") return write_npy(stream, capture, options);
    (extension == ".ply" ? write_ply : write_pcd)(stream, capture, options.in_world);
  });
  return notes;
}

}  // namespace kinescope
