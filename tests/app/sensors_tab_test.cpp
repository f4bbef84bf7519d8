#include <catch2/catch_approx.hpp>

#include "app/view/palette.hpp"
#include "engine/io/files.hpp"
#include "engine/io/photo.hpp"
#include "engine/scene/editing.hpp"
#include "kernels/collision/mesh.hpp"
#include "tests/support/command.hpp"
#include "tests/support/devices.hpp"
#include "tests/support/files.hpp"
#include "tests/support/user.hpp"

namespace kinescope::test {
namespace {

using Catch::Approx;
using sensor::Content;
using sensor::Stage;
using sensor::StageKind;

Sensing& sensing_of(User& user) { return user.screen.interface().tools().sensing; }

const Sighting& seen_by(User& user) {
  REQUIRE(sensing_of(user).sighting());
  return *sensing_of(user).sighting();
}

Sensor& add(User& user, const std::string& preset) {
  user.click("Sensors");
  if (user.sees("Add…##sensor")) user.click("Add…##sensor");
  user.click(preset + "##preset");
  return user.bench.workspace.sensors.back();
}

void add_stage(User& user, const char* name) {
  user.click("Add…##stage");
  user.click(name);
}

void add_floor(User& user) { add_object(user.bench.workspace, primitive_object(Form::plane, 1)); }

std::string caption_of(User& user, const std::string& side) {
  const ui::Landmarks& landmarks = user.screen.interface().landmarks();
  const auto found = landmarks.lower_bound(side + ": ");
  REQUIRE((found != landmarks.end() && found->first.starts_with(side)));
  return found->first.substr(side.size() + 2);
}

/// From 0 to 1. None for a label, whose colour is arbitrary.
std::optional<glm::vec3> colour_due(const Exhibit& exhibit, glm::vec4 numbers) {
  const auto share = [&](double amount) -> float {
    return std::clamp((amount - exhibit.limits.low) / (exhibit.limits.high - exhibit.limits.low),
                      0.0, 1.0);
  };
  const sensor::Raster& raster = exhibit.picture.raster;
  if (raster.content == Content::image || raster.content == Content::tensor) {
    if (raster.channels == 1) return glm::vec3(share(numbers.x));
    return glm::vec3(share(numbers.x), share(numbers.y), share(numbers.z));
  }
  if (numbers == glm::vec4(0)) return glm::vec3(0.05, 0.055, 0.07);
  if (raster.content == Content::labels) return std::nullopt;
  const glm::dvec3 point =
      raster.content == Content::cloud ? numbers : glm::vec4(numbers.x, 0, 0, 0);
  return palette::ramp_colour(share(exhibit.amount == Amount::intensity
                                        ? numbers[raster.channels - 1]
                                    : exhibit.amount == Amount::height ? (exhibit.pose * point).z
                                                                       : glm::length(point)));
}

/// Every pixel of both pictures, on the screen and as the rig made it.
void check_previews(User& user, std::array<Content, 2> contents) {
  user.point({0, 0});  // The cursor would mark the pictures.
  const Image screen = user.screen.capture();
  const Sighting& seen = seen_by(user);
  for (const size_t side : {0, 1}) {
    const Exhibit& exhibit = seen.exhibits.at(seen.pair[side].value());
    const sensor::Raster& raster = exhibit.picture.raster;
    CAPTURE(side, raster.noun());
    CHECK(raster.content == contents[side]);
    const std::vector<double> numbers = exhibit.picture.download().to_doubles();
    std::set<std::array<int, 3>> colours;
    int wrong = 0;
    for (size_t i = 0; i < raster.pixels(); ++i) {
      glm::vec4 own(0);
      for (int k = 0; k < raster.channels; ++k)
        own[k] = numbers[raster.is_planar ? k * raster.pixels() + i : i * raster.channels + k];
      const glm::vec2 share = (glm::vec2(i % raster.width, i / raster.width) + 0.5F) /
                              glm::vec2(raster.width, raster.height);
      const glm::ivec2 at = user.place(side == 0 ? "Input" : "Output",
                                       seen.capture->sensor.is_lidar() ? 1.F - share : share);
      const std::uint8_t* rgb = &screen.rgba[size_t{4} * (at.y * screen.width + at.x)];
      const glm::vec3 shown = glm::vec3(rgb[0], rgb[1], rgb[2]) / 255.F;
      const std::optional<glm::vec3> due = colour_due(exhibit, own);
      wrong += (due ? glm::distance(shown, *due) > 0.008F : glm::length(shown) < 0.3F) ? 1 : 0;
      colours.insert({rgb[0], rgb[1], rgb[2]});
    }
    CHECK(wrong == 0);
    CHECK(colours.size() > 2);
  }
}

DEVICE_TEST("Every kind of picture reaches the screen pixel for pixel") {
  User user("panda", device);
  add_floor(user);
  add(user, "camera-vga").optics = rays::Camera{.width = 37, .height = 29};
  check_previews(user, {Content::image, Content::image});
  CHECK(user.screen.interface().viewport().exhibits().buffer().path() ==
        user.screen.interface().viewport().path());
  CHECK(seen_by(user).device == device);
  user.click("Depth and labels");
  check_previews(user, {Content::depth, Content::labels});

  user.click("Chain");
  add_stage(user, "network-input");
  user.click("channels");
  user.click("rgb");
  check_previews(user, {Content::image, Content::tensor});
  user.click("layout");
  user.click("first");
  check_previews(user, {Content::image, Content::tensor});
  CHECK(seen_by(user).capture->result().raster.is_planar);
  add_stage(user, "network-output");
  add_stage(user, "grayscale");
  check_previews(user, {Content::image, Content::image});

  Sensor& lidar = add(user, "lidar-16");
  lidar.optics = rays::Lidar{.channels = 11, .columns = 61, .fan = {0.8, -0.2, 0.5}};
  user.click("Whole chain");
  for (const char* colouring : {"height", "intensity", "range"}) {
    CAPTURE(colouring);
    user.click("Colouring");
    user.click(colouring);
    check_previews(user, {Content::returns, Content::cloud});
  }
}

DEVICE_TEST("A lidar's cloud is drawn in the view, on what it hit") {
  User user("pendulum", device);
  SceneObject ball = primitive_object(Form::sphere, 0.3);
  ball.placement.translation = {0.5, 0, 0};
  ball.colour = {1, 0, 1, 1};
  add_object(user.bench.workspace, ball);
  add(user, "lidar-128");
  user.click("Put it at the eye");
  user.click("Chain");
  const std::vector<glm::ivec3> with = user.view_pixels();
  user.click("##Stage 4");
  user.click("##Stage 3");
  const std::vector<glm::ivec3> without = user.view_pixels();
  int on_ball = 0;
  int covered = 0;
  for (size_t i = 0; i < with.size(); ++i) {
    if (std::min(without[i].r, without[i].b) < 2 * without[i].g + 20) continue;
    ++on_ball;
    covered += with[i] != without[i] ? 1 : 0;
  }
  REQUIRE(on_ball > 500);
  CHECK(covered > on_ball / 2);
}

DEVICE_TEST("The cursor reads both pictures, and names links and objects") {
  User user("pendulum", device);
  SceneObject box = primitive_object(Form::box, 1);
  box.placement.translation = {12.5, 0, 0};
  add_object(user.bench.workspace, box);
  Sensor& camera = add(user, "camera-vga");
  camera.placement = {.translation = {10, 0, 0}};
  camera.chain = {Stage(StageKind::network_input)};
  camera.chain[0]["layout"] = camera.chain[0]["scale"] = 1;
  user.wait();
  user.point(user.place("Input"));
  CHECK_THAT(caption_of(user, "Input"), says("  255"));
  CHECK(caption_of(user, "Output") == caption_of(user, "Input"));

  user.click("Depth and labels");
  user.point(user.place("Output"));
  CHECK(caption_of(user, "Input") == "2.0000 m");
  CHECK(caption_of(user, "Output") == "box");
  const Exhibit::Histogram& depths = seen_by(user).exhibits[0].histograms.at(0);
  CHECK(std::ranges::count(depths, 0) == std::ssize(depths) - 1);

  user.point(user.place("Output", {0.1, 0.1}));
  CHECK(caption_of(user, "Output") == "nothing");
  user.point(user.place("Output"));
  user.scroll(8);
  user.point(user.place("Output", {0.1, 0.1}));
  CHECK(caption_of(user, "Output") == "box");
}

TEST_CASE("A large picture is sampled by rows, plane by plane") {
  const Stream stream(Device::cpu);
  const sensor::Raster raster{Content::tensor, 2, 7, 3, true};
  std::vector<float> numbers(42);
  std::iota(numbers.begin(), numbers.end(), 0.F);
  const ThinnedRows rows(raster, raster.bytes() / 2);
  REQUIRE(rows.raster.height == 3);
  std::vector<std::byte> kept(rows.raster.bytes());
  rows.copy(stream, sensor::Picture::uploaded(stream, raster, numbers.data()), kept.data());
  CHECK(pixel_in(rows.raster, kept.data(), 5) == glm::vec4(13, 27, 41, 0));
}

TEST_CASE("Numbers that overflow still get a histogram") {
  const Stream stream(Device::cpu);
  const std::array<float, 6> numbers{-3e38F, 0, 0, 3e38F, INFINITY, NAN};
  std::array exhibits{
      Exhibit(sensor::Picture::uploaded(stream, {Content::tensor, 2, 1, 3}, numbers.data()), {},
              Amount::range)};
  measure_exhibits(stream, exhibits);
  const Exhibit::Histogram& reds = exhibits[0].histograms.at(0);
  CHECK(std::reduce(reds.begin(), reds.end()) == 2);
  CHECK(std::isfinite(exhibits[0].limits.high));
}

TEST_CASE("A lidar follows a simulated robot while the Preview tab is forward") {
  User user("pendulum");
  user.bench.workspace.move.start = {1.5};
  user.bench.workspace.simulation.drive = Drive::passive;
  add(user, "lidar-16");
  user.click("Fixed to");
  user.click("rod");
  const Placement before = seen_by(user).capture->pose;
  user.click("Dynamics");
  user.click("Preview");
  user.bench.simulator.run_to(0.4);
  user.wait();
  CHECK(glm::distance(seen_by(user).capture->pose.translation, before.translation) > 0.1);
}

TEST_CASE("Sensors are added, named, mounted, dragged and removed, a step to an undo") {
  User user("ur5");
  const std::vector<Sensor>& sensors = user.bench.workspace.sensors;
  const SensorEditor editor(user.bench);
  user.set("Goal shoulder_pan_joint", "60");
  add(user, "camera-vga");
  user.click("Duplicate");
  CHECK(sensors.at(1).name == "camera-vga_2");
  user.click("Name");
  user.enter("camera-vga");
  CHECK_THAT(user.bench.messages.shown.at(0).text, says("keeps its name"));
  user.click("Dismiss");
  user.click("Name");
  user.enter("elbow");

  const Placement before = editor.placement();
  user.click("Fixed to");
  user.click("forearm_link");
  CHECK(sensors[1].link == user.bench.robot().tree.find_link("forearm_link"));
  CHECK(glm::distance(editor.placement().translation, before.translation) < 1e-9);
  user.drag(user.place("Arrow z"), user.place("Arrow z") + glm::vec2(0, 20));
  CHECK(editor.placement().translation.z < before.translation.z - 0.01);
  CHECK(editor.placement().translation.x == Approx(before.translation.x));
  user.press(ImGuiKey_Z, ImGuiMod_Ctrl);
  CHECK(editor.placement().translation.z == Approx(before.translation.z));
  user.press(ImGuiKey_Home);
  CHECK(glm::distance(user.place("Mark elbow"), user.place("Mark camera-vga")) > 20);
  CHECK(seen_by(user).capture->pose == editor.placement());

  user.click("Mark camera-vga");
  CHECK(editor.selected()->name == "camera-vga");
  user.press(ImGuiKey_Delete);
  REQUIRE(sensors.size() == 1);

  const glm::dvec3 at_start = editor.placement().translation;
  user.bench.open("pendulum");
  user.wait();
  user.click("Don't save");
  CHECK_FALSE(sensors.at(0).link);
  CHECK(glm::distance(sensors[0].placement.translation, at_start) < 1e-9);
  CHECK(seen_by(user).robot->name == "pendulum");
  user.click("Delete");
  CHECK_FALSE(sensing_of(user).sighting());
}

TEST_CASE("A camera on the tool sees its fingers, and what it points at") {
  User user("panda");
  add_floor(user);
  user.click("Sensors");
  user.click("Camera on the tool");
  const Sighting& seen = seen_by(user);
  CHECK(seen.capture->sensor.link == user.bench.workspace.setup.tool);
  std::map<std::string, double> shares;
  const std::vector<double> labels = seen.capture->labels.download().to_doubles();
  for (const double label : labels) shares[seen.name_of(label)] += 1.0 / labels.size();
  CHECK(shares["plane"] > 0.7);
  CHECK(shares["panda_leftfinger"] + shares["panda_rightfinger"] > 0.001);
}

TEST_CASE("Optics follow the view's unit, and impossible ones are refused in place") {
  User user("pendulum");
  const auto& lidar = std::get<rays::Lidar>(add(user, "lidar-16").optics);
  user.set("Field of view", "90");
  CHECK(lidar.fan.across == Approx(glm::radians(90.0)));
  user.bench.degrees = false;
  user.set("Highest", "0.5");
  CHECK(lidar.fan.highest == 0.5);
  user.set("Channels", "99999");
  CHECK(lidar.channels == 16);
  CHECK(user.sees("Problem"));
  user.set("Channels", "8");
  CHECK_FALSE(user.sees("Problem"));
  CHECK(seen_by(user).capture->result().raster.height == 8);
  CHECK(user.bench.messages.shown.empty());
}

TEST_CASE("A chain is built, fused and broken, and the raw picture still shows") {
  User user("pendulum");
  const std::vector<Stage>& chain = add(user, "camera-vga").chain;
  user.click("Chain");
  add_stage(user, "network-input");
  add_stage(user, "constant-noise");
  REQUIRE(chain.size() == 3);
  CHECK(chain[1].kind == StageKind::constant_noise);
  user.set("mean", "5");
  CHECK(chain[1]["mean"] == 1);
  CHECK_THAT(caption_of(user, "Output"), says("After constant-noise, in "));
  CHECK(seen_by(user).exhibits[1].histograms.at(0).back() > 30'000);
  CHECK(user.sees("1 launch"));
  user.click("Fuse");
  CHECK(user.sees("3 launches"));

  user.click("Down");
  CHECK_THAT(seen_by(user).problem, says("Stage 3, constant-noise"));
  CHECK((user.sees("Problem") && user.sees("Input") && !user.sees("Output")));
  CHECK(user.bench.messages.shown.empty());
  user.click("##Stage 3");
  CHECK(caption_of(user, "Output") == "constant-noise is off");
  user.click("Remove");
  CHECK(chain.size() == 2);
}

DEVICE_TEST("Each frame of playing gets a new capture, and rest gets none") {
  User user("", device);
  user.press(ImGuiKey_Home);
  add(user, "lidar-16");
  add(user, "camera-vga");
  const auto next_frame = [&] {
    user.bench.jobs.wait(user.bench.messages);
    user.screen.step();
    return sensing_of(user).sighting();
  };
  auto last = next_frame();
  CHECK(next_frame() == last);
  CHECK_FALSE(user.bench.is_changing());
  CHECK(last->rays == 640 * 480 + 16 * 1800);

  user.bench.workspace.move.goal = user.bench.workspace.move.start;
  user.press(ImGuiKey_Space);
  for (int i = 0; i < 5; ++i) {
    const auto before = std::exchange(last, next_frame());
    CHECK(user.bench.jobs.label().empty());
    const auto numbers = [](const sensor::Picture& of) { return of.download().to_doubles(); };
    // The robot is still, so only the noise is new.
    CHECK(last->capture->source.buffer == before->capture->source.buffer);
    CHECK((numbers(last->capture->result()) != numbers(before->capture->result())));
  }
  CHECK(sensing_of(user).captures_a_second());
  user.click("Trajectory");
  CHECK_FALSE(sensing_of(user).sighting());
}

TEST_CASE("A scan becomes obstacles, without the robot's own points") {
  User user("panda");
  add(user, "lidar-64");
  user.click("To obstacles");
  CHECK_THAT(user.bench.messages.shown.at(0).text, says("nothing but the robot"));
  add_floor(user);
  user.wait();
  user.click("To obstacles");
  const std::vector<SceneObject>& objects = user.bench.workspace.scene.objects;
  REQUIRE(objects.size() == 2);
  CHECK(std::ranges::all_of(objects[1].solids.at(0).mesh->vertices(),
                            [](const glm::vec3& point) { return point.z < 0.1; }));
  user.press(ImGuiKey_Z, ImGuiMod_Ctrl);
  CHECK(objects.size() == 1);
}

TEST_CASE("A dropped image runs through a chain, and captures are exported") {
  const ScratchFolder folder;
  write_png(folder / "mine.png", {2, 1, {30, 60, 90, 255, 0, 0, 30, 255}});
  User user("pendulum");
  user.bench.open(folder / "mine.png");  // As a drop does.
  user.wait();
  user.bench.workspace.sensors.at(0).chain = {Stage(StageKind::grayscale)};
  user.wait();
  CHECK(caption_of(user, "Input") == "mine.png");
  user.click("Export…##capture");
  user.enter(folder / "mine.png");
  CHECK(read_photo(folder / "mine.png").rgba[0] == 30);
  user.click("Replace");
  CHECK(read_photo(folder / "mine.png").rgba ==
        std::vector<std::uint8_t>{60, 60, 60, 255, 10, 10, 10, 255});

  user.click("Close image");
  user.click("Export…##capture");
  user.click("Picture");
  user.click("Depth");
  user.click("File name");
  user.enter(folder / "depth.txt");
  CHECK(user.sees("Problem"));
  user.click("File name");
  user.enter(folder / "depth.npy");
  CHECK_THAT(read_file(folder / "depth.npy").substr(0, 128), says("(480, 640)"));

  user.click("Own image…");
  user.enter(folder.write("broken.jpg", "no image"));
  CHECK_THAT(user.bench.messages.shown.back().text, says("broken.jpg"));
  CHECK_FALSE(user.bench.photo);
}

TEST_CASE("A trajectory's MCAP has the sensors unless they are unticked") {
  const ScratchFolder folder;
  User user("pendulum");
  user.set("Goal pivot", "10");
  add(user, "camera-vga").optics = rays::Camera{.width = 16, .height = 12};
  const auto size_of_export = [&](const char* name, bool has_sensors) {
    user.press(ImGuiKey_E, ImGuiMod_Ctrl);
    user.click("Format");
    user.click("ROS 2 bag (.mcap)");
    if (!has_sensors) user.click("With each sensor's images or clouds");
    user.click("File name");
    user.enter(folder / name);
    return std::filesystem::file_size(folder / name);
  };
  CHECK(size_of_export("with.mcap", true) > size_of_export("without.mcap", false) + 1000);
}

}  // namespace
}  // namespace kinescope::test
