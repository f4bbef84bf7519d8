#include "engine/formats/sensor_messages.hpp"

#include <algorithm>
#include <cmath>

#include "engine/formats/cdr.hpp"
#include "engine/formats/ros_topics.hpp"
#include "engine/io/text.hpp"
#include "engine/sensing/cloud_export.hpp"
#include "engine/sensing/scan.hpp"

namespace kinescope::formats {
namespace {

template <class Value>
void put_image(Cdr& cdr, const Intrinsics& size, std::string_view encoding,
               std::span<Value> values) {
  cdr.count(size.height);
  cdr.count(size.width);
  cdr.text(encoding);
  cdr.number(false);  // is_bigendian
  cdr.count(values.size_bytes() / size.height);
  cdr.bytes(std::as_bytes(values));
}

void put_colours(Cdr& cdr, const Intrinsics& size, const Array& colours) {
  constexpr std::array encodings{"mono8", "8UC2", "rgb8", "rgba8"};
  put_image(cdr, size, encodings[colours.bytes() / size.width / size.height - 1],
            colours.values<std::uint8_t>());
}

/// REP 118 marks a missing depth with NaN.
void put_depth(Cdr& cdr, const Intrinsics& size, const Array& depth) {
  std::ranges::replace(depth.values<float>(), 0.0F, NAN);
  put_image(cdr, size, "32FC1", depth.values<float>());
}

template <class Label>
void put_labels(Cdr& cdr, const Intrinsics& size, const Array& labels) {
  const std::vector<Label> whole(labels.values<float>().begin(), labels.values<float>().end());
  put_image(cdr, size, sizeof(Label) == 2 ? "mono16" : "32SC1", std::span(whole));
}

void put_camera_info(Cdr& cdr, const Intrinsics& intrinsics) {
  const auto& [width, height, focal, centre] = intrinsics;
  const auto put_matrix = [&](std::initializer_list<double> entries) {
    for (const double entry : entries) cdr.number(entry);
  };
  cdr.count(height);
  cdr.count(width);
  cdr.text("plumb_bob");
  cdr.reals(5, [](size_t) { return 0; });
  put_matrix({focal, 0, centre.x, 0, focal, centre.y, 0, 0, 1});
  put_matrix({1, 0, 0, 0, 1, 0, 0, 0, 1});
  put_matrix({focal, 0, centre.x, 0, 0, focal, centre.y, 0, 0, 0, 1, 0});
  // No binning, and no region of interest.
  for (int k = 0; k < 6; ++k) cdr.count(0);
  cdr.number(false);
}

void put_cloud(Cdr& cdr, size_t width, std::span<const glm::vec4> points) {
  constexpr std::uint8_t float32 = 7;
  cdr.count(points.size() / width);
  cdr.count(width);
  cdr.count(4);
  for (size_t field = 0; const char* name : {"x", "y", "z", "intensity"}) {
    cdr.text(name);
    cdr.count(sizeof(float) * field++);
    cdr.number(float32);
    cdr.count(1);
  }
  cdr.number(false);  // is_bigendian
  cdr.count(sizeof(glm::vec4));
  cdr.count(sizeof(glm::vec4) * width);
  cdr.bytes(std::as_bytes(points));
  cdr.number(false);  // is_dense
}

/// Adds stamped messages to one topic after another.
struct Stamper {
  McapChunk& chunk;
  std::uint16_t topic;
  std::uint32_t sequence;
  std::int64_t time;
  std::string_view frame;

  template <class Put, class... Arguments>
  void add(Put put, const Arguments&... arguments) {
    chunk.add(topic++, sequence, time, [&](std::string& bytes) {
      Cdr cdr(bytes);
      cdr.header(time, frame);
      put(cdr, arguments...);
    });
  }
};

}  // namespace

SensorMessages::SensorMessages(const Sensor& sensor, std::string name, size_t label_count,
                               std::vector<McapTopic>& topics)
    : frame_(std::move(name)),
      first_topic_(topics.size() + 1),
      has_wide_labels_(label_count > UINT16_MAX + 1) {
  const auto* camera = std::get_if<rays::Camera>(&sensor.optics);
  if (camera == nullptr) {
    topics.push_back(ros_topic(formatted("/{}/points", frame_), "sensor_msgs/PointCloud2"));
    return;
  }
  for (const char* product : {"color", "depth", "labels"}) {
    const std::string prefix = formatted("/{}/{}/", frame_, product);
    topics.push_back(ros_topic(prefix + "image_raw", "sensor_msgs/Image"));
    topics.push_back(ros_topic(prefix + "camera_info", "sensor_msgs/CameraInfo"));
  }
  frame_ = optical_frame_name(frame_);
  of_colours_ = intrinsics_of(*camera, sensor.chain);
  of_depth_ = intrinsics_of(*camera);
}

SensorMessages::Add SensorMessages::prepare(const Capture& capture) const {
  if (capture.sensor.is_lidar()) {
    const auto points = std::make_shared<std::vector<glm::vec4>>(points_of(capture));
    const sensor::Raster& raster = capture.result().raster;
    return [this, points, width = raster.width / raster.beam_side](
               McapChunk& chunk, std::uint32_t sequence, std::int64_t time) {
      std::ranges::replace_if(*points, std::not_fn(is_return), glm::vec4(NAN, NAN, NAN, 0));
      Stamper{chunk, first_topic_, sequence, time, frame_}.add(put_cloud, width, *points);
    };
  }
  const auto arrays = std::make_shared<std::array<Array, 3>>(
      std::array{capture.result().download(), capture.depth.download(), capture.labels.download()});
  return [this, arrays](McapChunk& chunk, std::uint32_t sequence, std::int64_t time) {
    const auto& [colours, depth, labels] = *arrays;
    Stamper stamper{chunk, first_topic_, sequence, time, frame_};
    stamper.add(put_colours, of_colours_, colours);
    stamper.add(put_camera_info, of_colours_);
    stamper.add(put_depth, of_depth_, depth);
    stamper.add(put_camera_info, of_depth_);
    stamper.add(has_wide_labels_ ? put_labels<std::int32_t> : put_labels<std::uint16_t>, of_depth_,
                labels);
    stamper.add(put_camera_info, of_depth_);
  };
}

std::string optical_frame_name(const std::string& name) { return name + "_optical"; }

std::string ros_name(std::string_view name, std::set<std::string>& taken) {
  constexpr size_t longest = 100;
  const auto is_digit = [](char c) { return c >= '0' && c <= '9'; };
  const auto is_foreign = [&](char c) {
    return !is_digit(c) && (c < 'a' || c > 'z') && (c < 'A' || c > 'Z');
  };
  std::string letters(name.substr(0, longest));
  std::ranges::replace_if(letters, is_foreign, ' ');
  std::vector<std::string_view> words = split(letters);
  if (words.empty() || is_digit(words[0][0])) words.insert(words.begin(), "sensor");
  const std::string stem = join(words, {}, "_");
  std::string free = stem;
  for (int count = 2; taken.contains(free) || taken.contains(optical_frame_name(free)); ++count)
    free = formatted("{}_{}", stem, count);
  taken.insert({free, optical_frame_name(free)});
  return free;
}

}  // namespace kinescope::formats
