#include "engine/sensing/capture_file.hpp"

#include <png.h>

#include "engine/formats/sensor_messages.hpp"
#include "engine/io/files.hpp"
#include "engine/io/image.hpp"
#include "engine/io/text.hpp"
#include "engine/scene/cloud_file.hpp"
#include "tests/support/command.hpp"
#include "tests/support/files.hpp"

namespace kinescope::test {
namespace {

using sensor::Content;
using Floats = std::vector<float>;
using Levels = std::vector<std::uint16_t>;

template <class Value>
sensor::Picture picture(const sensor::Raster& raster, const std::vector<Value>& values) {
  return sensor::Picture::uploaded(Stream(Device::cpu), raster, values.data());
}

Levels levels_in(const std::string& path) {
  png_image png{.version = PNG_IMAGE_VERSION};
  REQUIRE(png_image_begin_read_from_file(&png, path.c_str()));
  REQUIRE(png.format == PNG_FORMAT_LINEAR_Y);
  Levels levels(size_t{png.width} * png.height);
  REQUIRE(png_image_finish_read(&png, nullptr, levels.data(), 0, nullptr));
  return levels;
}

TEST_CASE("A 16-bit PNG has 0 for what it cannot hold, and that is told") {
  const ScratchFolder folder;
  const std::string path = folder / "a.png";
  const Capture capture{
      .source = picture({Content::image, 3, 2, 1}, std::vector<std::uint8_t>(6)),
      .depth = picture({Content::depth, 3, 2, 1}, Floats{0, 1.2346, 65.535, 65.536, 70, 1e-4}),
      .labels = picture({Content::labels, 3, 2, 1}, Floats{0, 1, 258, 65535, 65536, 2})};
  CHECK_THAT(join(write_capture(path, capture, {Product::depth})), says("65.535 m, so 3 pixels"));
  CHECK(levels_in(path) == Levels{0, 1235, 65535, 0, 0, 0});
  CHECK_THAT(join(write_capture(path, capture, {Product::labels})), says("labels up to 65,535"));
  CHECK(levels_in(path) == Levels{0, 1, 258, 65535, 0, 2});
}

TEST_CASE("An image of any number of channels reads back from a PNG") {
  const ScratchFolder folder;
  const std::vector<std::uint8_t> levels{10, 20, 30, 40, 50, 60, 70, 80};
  const std::vector<std::vector<std::uint8_t>> expected{{10, 10, 10, 255, 20, 20, 20, 255},
                                                        {10, 10, 10, 20, 30, 30, 30, 40},
                                                        {10, 20, 30, 255, 40, 50, 60, 255},
                                                        levels};
  for (int channels = 1; channels <= 4; ++channels) {
    write_capture(folder / "a.png", {.source = picture({Content::image, 1, 2, channels}, levels)});
    CHECK(decode_image(read_file(folder / "a.png")).rgba == expected[channels - 1]);
  }
}

TEST_CASE("A cloud's file has only its returns, in either frame") {
  const ScratchFolder folder;
  const Capture capture{
      .sensor = {.optics = rays::Lidar{1, 3}},
      .pose = {{0, 1, 0, -1, 0, 0, 0, 0, 1}, {10, 0, 0}},
      .source = picture({Content::cloud, 3, 1}, Floats{1, 2, 3, 0, 0, 0, 0, 0, -1, 0, 0, 0.5})};
  for (const char* name : {"a.ply", "a.pcd"}) {
    write_capture(folder / name, capture);
    CHECK(read_cloud(folder / name) == std::vector<glm::vec3>{{1, 2, 3}, {-1, 0, 0}});
    write_capture(folder / name, capture, {.in_world = true});
    CHECK(read_cloud(folder / name) == std::vector<glm::vec3>{{8, 1, 3}, {10, -1, 0}});
  }
}

TEST_CASE("Any sensor gets a name of its own that ROS allows") {
  std::set<std::string> taken{"hand", "eye_optical"};
  const auto name = [&](const char* text) { return formats::ros_name(text, taken); };
  CHECK(name("_Left  cam/é-1_") == "Left_cam_1");
  CHECK(name("Left cam 1") == "Left_cam_1_2");
  CHECK(name("3D") == "sensor_3D");
  CHECK(name("関節") == "sensor");
  CHECK(name("hand") == "hand_2");
  CHECK(name("eye") == "eye_2");
}

}  // namespace
}  // namespace kinescope::test
