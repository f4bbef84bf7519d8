#include <catch2/catch_approx.hpp>
#include <catch2/generators/catch_generators.hpp>
#include <nlohmann/json.hpp>

#include "engine/io/files.hpp"
#include "engine/io/image.hpp"
#include "engine/io/text.hpp"
#include "engine/motion/export.hpp"
#include "engine/scene/cloud_file.hpp"
#include "engine/workspace/workspace_file.hpp"
#include "kernels/runtime/error.hpp"
#include "tests/support/command.hpp"
#include "tests/support/devices.hpp"
#include "tests/support/files.hpp"

namespace kinescope::test {
namespace {

using Catch::Approx;
using Words = std::vector<std::string>;

/// The gantry, and a wall whose face is at x = 3.
struct Cell {
  ScratchFolder folder;
  std::string scene =
      folder.write("scene.yaml",
                   "world:\n  collision_objects:\n  - {id: wall, pose: {position: [3.5, 0, 0]}, "
                   "primitives: [{type: box, dimensions: [1, 20, 20]}]}\n");

  Words sense(const char* output, const std::string& options) const {
    Words words{"sense", fixture("gantry.urdf"), "--scene", scene, "-o", folder / output};
    for (const std::string_view word : split(options)) words.emplace_back(word);
    return words;
  }

  std::string bytes(const char* output, const std::string& options) const {
    succeed(sense(output, options));
    return read_file(folder / output);
  }
};

DEVICE_TEST("sense gives an image and a cloud of a robot in its scene, with no further options") {
  const ScratchFolder folder;
  const auto sense = [&](const char* kind, const char* output) {
    return run_json({"sense", "panda", "--scene", "table", "--sensor", kind, "-o", folder / output,
                     "--device", std::string(to_string(device))});
  };
  const nlohmann::json camera = sense("camera", "a.png");
  CHECK(camera["device"] == to_string(device));
  CHECK(camera["hits"] > 640 * 480 / 20);
  CHECK(camera["labels"][1] == "panda_link0");
  CHECK(decode_image(read_file(folder / "a.png")).height == 480);
  CHECK(sense("lidar", "a.ply")["hits"] > 1000);
  CHECK(read_cloud(folder / "a.ply").value().size() > 1000);
  CHECK_THAT(refusal({"sense", "panda", "--scene", folder / "a.ply", "-o", folder / "a.ply"}),
             says("replace the input"));
}

TEST_CASE_METHOD(Cell, "A sensor is where the options mount it, at the pose that they give") {
  const auto check_wall = [&](const std::string& options, double x) {
    succeed(sense("a.pcd", "--stage none --size 9x7 --fov 20deg " + options));
    const std::vector<glm::vec3> points = read_cloud(folder / "a.pcd").value();
    REQUIRE(points.size() == 63);
    for (const glm::vec3& point : points) CHECK(point.x == Approx(x).margin(1e-4));
  };
  const std::string on_hand = "--link hand --position 0.25,0,0 --from 0.5,0.3,0 ";
  for (const std::string kind : {"--sensor camera ", "--sensor lidar "}) {
    check_wall(kind + on_hand, 3);
    check_wall(kind + on_hand + "--sensor-frame", 2.25);
    check_wall(kind + on_hand + "--sensor-frame --to 1.5,0.3,0 --duration 2 --time 1", 1.75);
    check_wall(kind + "--position 6,0,0 --rpy 0,0,180deg", 4);
  }
  const nlohmann::json report =
      run_json(sense("a.png", on_hand + "--base 0,0,0,0.3,0,0 --look-at 3,1,2 --size 1x1"));
  succeed(sense("a.ply", on_hand + "--base 0,0,0,0.3,0,0 --look-at 3,1,2 --size 1x1"));
  CHECK(report["position"][0] == Approx(0.75));
  CHECK(report["device"] == "cpu");
  CHECK(glm::distance(read_cloud(folder / "a.ply").value().at(0), glm::vec3(3, 1, 2)) < 1e-4);
  CHECK_THAT(succeed(sense("a.png", "--position 0,0,50")).err, says("sees nothing"));
}

TEST_CASE_METHOD(Cell, "A seed and a frame number fix the noise, whatever the fusing or threads") {
  const std::string noisy = "--size 37x21 --stage constant-noise:sigma=0.1 --stage grayscale ";
  const std::string first = bytes("a.npy", noisy);
  CHECK(bytes("a.npy", noisy + "--no-fusing --threads 1") == first);
  CHECK(bytes("a.npy", noisy + "--seed 1") != first);
  CHECK(bytes("a.npy", noisy + "--frame-number 1") != first);
  CHECK(run_json(sense("a.npy", noisy))["launches"].size() == 1);
  CHECK(run_json(sense("a.npy", noisy + "--no-fusing"))["launches"].size() == 2);
}

TEST_CASE_METHOD(Cell, "sense refuses what cannot work, names it, and keeps the earlier file") {
  const auto [output, options, message] = GENERATE(table<const char*, std::string, std::string>({
      {"a.png", "--sensor radar", "lidar-128"},
      {"a.png", "--stage point-cloud", "Stage 1, point-cloud"},
      {"a.png", "--stage blur", "no stage named 'blur'"},
      {"a.png", "--stage antialias:factor=0", "Stage 1, antialias"},
      {"a.png", "--stage antialias:size=2", "no parameter 'size'"},
      {"a.png", "--stage antialias:factor=x", "'x' is not a number"},
      {"a.png", "--stage antialias:2", "is not PARAMETER=VALUE"},
      {"a.png", "--stage grayscale:weights=0", "Use: mean, rec709"},
      {"a.png", "--stage network-input", "add network-output"},
      {"a.png", "--size 100000x100000", "width is 100000"},
      {"a.png", "--size 16000x16000 --supersampling 8", "number of rays"},
      {"a.png", "--width 1.5", "whole number"},
      {"a.png", "--fov 60", "field of view"},
      {"a.png", "--channels 4", "has no channels"},
      {"a.png", "--sensor lidar --product depth", "no depth image"},
      {"a.png", "--sensor lidar --sensor camera", "only an .mcap"},
      {"a.png", "--link foot", "no link 'foot'"},
      {"a.png", "--position 1,1,1 --look-at 1,1,1", "--look-at"},
      {"a.png", "--to 1,0,0", "give --time"},
      {"a.png", "--to 1,0,0 --duration 2 --time 3", "from 0 to 2 s"},
      {"a.jpg", "", ".png, .npy, .ply, .pcd"},
      {"a.mcap", "", "Give --to"},
      {"a.mcap", "--to 1,0,0 --product depth", "--product would do nothing"},
      {"a.mcap", "--to 1,0,0 --duration 1000 --sensor camera-1080p", "50 GB"},
      {"a.mcap", "--to 1,0,0 --size 16000x16000 --sensor-rate 0.01", "A frame of 'camera'"},
  }));
  folder.write(output, "earlier");
  CHECK_THAT(refusal(sense(output, options)), says(message));
  CHECK(read_file(folder / output) == "earlier");
}

TEST_CASE("A chain runs on a user's own image, which it never replaces") {
  const ScratchFolder folder;
  const std::string photo = folder / "photo.png";
  write_png(photo, {2, 1, {30, 60, 90, 255, 0, 0, 255, 255}});
  succeed({"sense", "--image", photo, "--stage", "grayscale", "-o", folder / "grey.png"});
  CHECK(decode_image(read_file(folder / "grey.png")).rgba ==
        std::vector<std::uint8_t>{60, 60, 60, 255, 85, 85, 85, 255});
  CHECK_THAT(refusal({"sense", "--image", photo, "-o", folder / "./photo.png"}),
             says("replace the input"));
  CHECK_THAT(refusal({"sense", "--image", photo, "-o", folder / "a.ply"}), says(".png, .npy."));
  CHECK_THAT(refusal({"sense", "--image", photo, "--width", "9", "-o", folder / "a.png"}),
             says("--width would do nothing"));
  CHECK_THAT(refusal({"sense", "--image", folder.write("cut.png", read_file(photo).substr(0, 45)),
                      "-o", folder / "a.png"}),
             says("cut.png: it is not a readable"));
  CHECK(run({"sense", "-o", folder / "a.png"}).status == 2);
}

DEVICE_TEST("An MCAP has each sensor at its own rate, and can be stopped") {
  const ScratchFolder folder;
  WorkspaceFile file{.workspace = Workspace(load_robot(fixture("gantry.urdf"))),
                     .path = folder / "cell.kinescope"};
  Workspace& workspace = file.workspace;
  workspace.move.goal[0] = 0.1;
  workspace.move.duration = 2;
  workspace.sensors = {{.name = "eye", .optics = rays::Camera{33, 17}, .rate = 5},
                       {.name = "scan", .optics = rays::Lidar{4, 31}, .rate = 1.25}};
  workspace.sensors[0].chain.emplace_back(sensor::StageKind::network_input);
  write_workspace(file);
  const std::string bag = folder / "a.mcap";
  const auto frames_of = [&](const char* command, Words words) {
    words.insert(words.begin(),
                 {command, file.path, "-o", bag, "--device", std::string(to_string(device))});
    return run_json(words)["sensor_frames"];
  };
  CHECK(frames_of("trajectory", {"--no-sensors"}) == 0);
  CHECK(frames_of("trajectory", {"--begin", "0.5", "--end", "1", "--ignore-limits"}) == 3 + 1);
  CHECK(frames_of("sense", {"--sensor", "lidar", "--sensor-rate", "2"}) == 5);
  CHECK(frames_of("sense", {}) == 11 + 3);
  succeed({"trajectory", file.path, "-o", folder / "log.csv"});
  CHECK(frames_of("convert", {folder / "log.csv"}) == 11 + 3);
  CHECK_THAT(succeed({"trajectory", file.path, "-o", bag}).err, says("'eye' ends in a tensor"));

  const std::string whole = read_file(bag);
  CHECK_THAT(whole, says("/eye/depth/camera_info") && says("/scan/points"));
  const auto stop_halfway = [](double share) {
    if (share > 0.5) throw Error("it was stopped");
  };
  CHECK_THROWS_WITH(export_motion(bag, workspace, {}, {.device = device}, {}, stop_halfway),
                    says("it was stopped"));
  CHECK(read_file(bag) == whole);
}

}  // namespace
}  // namespace kinescope::test
