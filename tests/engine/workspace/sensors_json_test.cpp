#include <catch2/generators/catch_generators.hpp>

#include "engine/io/text.hpp"
#include "engine/workspace/workspace_file.hpp"
#include "tests/engine/workspace/project.hpp"
#include "tests/support/command.hpp"

namespace kinescope::test {
namespace {

using sensor::Stage;
using enum sensor::StageKind;

constexpr const char* version_3 = "version3/sensors.kinescope";

Stage stage(sensor::StageKind kind, std::array<double, 4> values = {}, bool is_on = true) {
  Stage made(kind);
  made.values = values;
  made.is_on = is_on;
  return made;
}

// If this fails, users' files no longer open. Change the reader, never the fixture.
TEST_CASE("Every field of a version 3 workspace is read, and saved exactly") {
  const auto& [folder, path] = Project(version_3);
  const std::vector<Sensor> expected{
      {.name = "wrist \"é\"",
       .optics = rays::Camera{33, 17, 1.25, 3, 0.5, 7},
       .link = 2,
       .placement = {{0.6, 0.8, 0, -0.8, 0.6, 0, 0, 0, 1}, {0.1, 0.2, 0.1 + 0.2}},
       .rate = 12.5,
       .chain = {stage(constant_noise, {-0.25, 0.125}, false), stage(pixel_noise, {0.1, 0.2, 0.3}),
                 stage(antialias, {3}), stage(gaussian_blur, {5, 1.5}),
                 stage(network_input, {1, 1, 1}), stage(normalize, {-2, 0.5}),
                 stage(network_output), stage(grayscale, {1})},
       .is_fused = false,
       .seed = 4294967295},
      {.name = "half built",
       .optics = rays::Lidar{5, 9, {3, -0.5, 0.25}, 0.01, 2, 0.25, 9},
       .chain = {stage(lidar_noise, {0.1, 0.2, 0.3, 0.4}), stage(point_cloud),
                 stage(lidar_clip, {0.5, 2}), stage(beam_mean), stage(beam_strongest)}},
      {.name = "plain"}};
  const WorkspaceFile file = read_workspace(path);
  CHECK(file.changes.empty());
  CHECK(file.workspace.sensors == expected);
  write_workspace(file);
  CHECK(read_workspace(path).workspace.sensors == expected);
}

TEST_CASE("A sensor that cannot run is kept, and is refused when it is run") {
  const auto& [folder, path] = Project(version_3);
  WorkspaceFile file = read_workspace(path);
  file.workspace.sensors[2].optics = rays::Camera{.width = 1'000'000, .near = 2, .far = 1};
  write_workspace(file);
  CHECK(read_workspace(path).workspace.sensors == file.workspace.sensors);
  CHECK_THAT(refusal({"sense", path, "--sensor", "plain", "-o", folder / "a.png"}),
             says("'plain'") && says("width"));
  CHECK_THAT(refusal({"sense", path, "--sensor", "lidar", "-o", folder / "a.ply"}),
             says("'half built'") && says("lidar-noise"));
}

TEST_CASE("A workspace's sensor that is wrong is refused, with the place") {
  const auto& [folder, path] = Project(version_3);
  const auto [from, to, message] = GENERATE(table<std::string, std::string, std::string>({
      {R"("plain")", R"("half built")", "sensors[2].name: it is empty, or an earlier sensor's"},
      {R"("name": "plain", )", "", R"(sensors[2]: it has no "name")"},
      {R"(, "camera": {})", "", R"(sensors[2]: give either "camera" or "lidar")"},
      {R"("hand")", R"("foot")", "sensors[0].link: arm has no link 'foot'"},
      {": 33", ": 33.5", "sensors[0].camera.width: it is 33.5"},
      {R"("columns")", R"("width")", "lidar.width: there is no such field"},
      {"point-cloud", "cloud", "chain[1].stage: There is no stage named 'cloud'"},
      {R"("mean")", R"("gain")", "chain[0].gain: there is no such field"},
      {"rec709", "luma", "chain[7].weights: 'luma' is not a choice of weights. Use: mean, rec709"},
  }));
  folder.edit("sensors.kinescope", from, to);
  CHECK_THROWS_WITH(read_workspace(path), says(message));
}

TEST_CASE("A sensor whose link has left the robot goes to the tool") {
  const auto& [folder, path] = Project(version_3);
  for (int mention = 0; mention < 2; ++mention) folder.edit("arm.urdf", "hand", "claw");
  const WorkspaceFile file = read_workspace(path);
  CHECK(file.workspace.sensors.at(0).link == file.workspace.setup.tool);
  CHECK_THAT(join(file.changes), says("is held by") && says("hand is gone"));
}

}  // namespace
}  // namespace kinescope::test
