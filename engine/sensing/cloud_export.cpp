#include "engine/sensing/cloud_export.hpp"

#include <glm/gtc/quaternion.hpp>

#include <bit>
#include <ostream>

#include "engine/sensing/scan.hpp"
#include "kernels/runtime/formatted.hpp"

namespace kinescope {
namespace {

/// Both formats take these as they lie.
struct Row {
  glm::vec3 position;
  std::uint32_t value;  ///< An intensity's bits, or blue, green, red and alpha.
};

/// The chain's colours if they still belong to the depth's pixels, and otherwise the camera's.
const sensor::Picture& colours_of(const Capture& capture) {
  const sensor::Raster& result = capture.result().raster;
  const bool fits =
      result.content == sensor::Content::image && result.pixels() == capture.source.raster.pixels();
  return fits ? capture.result() : capture.source;
}

std::vector<Row> rows_of(const Capture& capture, bool in_world) {
  const std::vector<glm::vec4> points = placed_points(capture, in_world);
  const bool is_lidar = capture.sensor.is_lidar();
  const Array colours = is_lidar ? Array() : colours_of(capture).download();
  const size_t channels = colours.bytes() / points.size();
  const size_t step = channels >= 3 ? 1 : 0;
  const auto colour_at = [&](size_t pixel) -> std::uint32_t {
    const std::uint8_t* red = &colours.values<std::uint8_t>()[pixel * channels];
    return 0xFFU << 24 | red[0] << 16 | red[step] << 8 | red[2 * step];
  };
  std::vector<Row> rows;
  rows.reserve(points.size());
  for (size_t i = 0; i < points.size(); ++i) {
    if (!is_return(points[i])) continue;
    rows.push_back(
        {points[i], is_lidar ? std::bit_cast<std::uint32_t>(points[i].w) : colour_at(i)});
  }
  return rows;
}

void write_rows(std::ostream& stream, const std::vector<Row>& rows) {
  stream.write(reinterpret_cast<const char*>(rows.data()), rows.size() * sizeof(Row));
}

}  // namespace

std::vector<glm::vec4> placed_points(const Capture& capture, bool in_world) {
  std::vector<glm::vec4> points = points_of(capture);
  if (!in_world) return points;
  for (glm::vec4& point : points) {
    if (is_return(point)) point = {capture.pose * glm::dvec3(point), point.w};
  }
  return points;
}

void write_ply(std::ostream& stream, const Capture& capture, bool in_world) {
  std::vector<Row> rows = rows_of(capture, in_world);
  stream << formatted(
      "ply\nformat binary_little_endian 1.0\ncomment Metres, in the {}'s frame\nelement vertex {}\n"
      "property float x\nproperty float y\nproperty float z\n",
      in_world ? "world" : "sensor", rows.size());
  if (capture.sensor.is_lidar()) {
    stream << "property float intensity\n";
  } else {
    stream << "property uchar red\nproperty uchar green\nproperty uchar blue\n"
              "property uchar alpha\n";
    // Some readers go by the order, whatever the names.
    for (Row& row : rows) row.value = std::rotr(__builtin_bswap32(row.value), 8);
  }
  write_rows(stream << "end_header\n", rows);
}

void write_pcd(std::ostream& stream, const Capture& capture, bool in_world) {
  const std::vector<Row> rows = rows_of(capture, in_world);
  const auto [rotation, eye] = in_world ? capture.pose : Placement{};
  const glm::dquat turn = glm::quat_cast(rotation);
  stream << formatted(
      "# .PCD v0.7 - Point Cloud Data file format\nVERSION 0.7\nFIELDS x y z {0}\nSIZE 4 4 4 4\n"
      "TYPE F F F {1}\nCOUNT 1 1 1 1\nWIDTH {2}\nHEIGHT 1\nVIEWPOINT {3} {4} {5} {6} {7} {8} {9}\n"
      "POINTS {2}\nDATA binary\n",
      capture.sensor.is_lidar() ? "intensity" : "rgb", capture.sensor.is_lidar() ? 'F' : 'U',
      rows.size(), eye.x, eye.y, eye.z, turn.w, turn.x, turn.y, turn.z);
  write_rows(stream, rows);
}

}  // namespace kinescope
