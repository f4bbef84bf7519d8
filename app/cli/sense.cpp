#include <glm/gtc/quaternion.hpp>
#include <nlohmann/json.hpp>

#include <algorithm>
#include <cmath>
#include <ostream>

#include "app/cli/command.hpp"
#include "app/cli/sensor_options.hpp"
#include "engine/io/files.hpp"
#include "engine/io/photo.hpp"
#include "engine/motion/instant.hpp"
#include "engine/motion/move_timer.hpp"
#include "engine/robot/summary.hpp"
#include "engine/sensing/calibration.hpp"
#include "engine/sensing/capture_file.hpp"
#include "engine/sensing/job.hpp"
#include "engine/sensing/mounting.hpp"
#include "engine/workspace/placement_json.hpp"
#include "engine/workspace/sensors_json.hpp"
#include "kernels/runtime/error.hpp"

namespace kinescope::cli {
namespace {

Product product_of(const Options& options) {
  const std::string& word = options.sense.product;
  return word == "depth" ? Product::depth : word == "labels" ? Product::labels : Product::result;
}

void refuse_options(const Options& options, std::initializer_list<std::string_view> unused,
                    std::string_view why) {
  for (const auto& [name, heading] : options.given) {
    if (std::ranges::count(unused, name) + std::ranges::count(unused, heading) > 0)
      throw Error("{} would do nothing: {}.", name, why);
  }
}

Json intrinsics_json(const Intrinsics& intrinsics) {
  const auto& [width, height, focal_length, centre] = intrinsics;
  return {{"width", width},     {"height", height}, {"fx", focal_length},
          {"fy", focal_length}, {"cx", centre.x},   {"cy", centre.y}};
}

Json launches_json(const Capture& capture) {
  Json json = Json::array();
  for (const sensor::Launch& launch : capture.launches) {
    Json names = Json::array();
    for (size_t k = launch.first; k <= launch.last; ++k) {
      if (const sensor::Stage& stage = capture.sensor.chain[k]; stage.is_on)
        names.push_back(stage.info().name);
    }
    json.push_back(
        {{"stages", names}, {"shape", launch.output.raster.shape()}, {"seconds", launch.seconds}});
  }
  return json;
}

/// `about` is what JSON has besides.
void write_and_report(const Capture& capture, Device device, const Json& about,
                      const Options& options, const Console& console) {
  const Product product = product_of(options);
  const std::vector<std::string> notes =
      write_capture(options.output, capture, {product, !options.sense.in_sensor_frame});
  print_remarks(console, "note", notes);
  const sensor::Raster& raster = picture_of(capture, product).raster;
  if (!options.json) {
    console.out << formatted(
        "Wrote {} from {} by {} {} of {}, on {}.\n", options.output.string(), raster.width,
        raster.height, capture.sensor.is_lidar() ? "rays" : "pixels",
        options.input.empty() ? capture.sensor.name : options.input.string(), to_string(device));
    return;
  }
  Json json{{"output", options.output.string()},
            {"device", to_string(device)},
            {"width", raster.width},
            {"height", raster.height},
            {"shape", raster.shape()},
            {"launches", launches_json(capture)},
            {"notes", notes}};
  json.update(about);
  print_json(console, json);
}

void sense_image(const Options& options, const Console& console) {
  refuse_options(options, {"Optics", "Mounting", "Motion", "Export", "--time", "--scene"},
                 "--image takes the camera's place");
  const auto saved =
      options.robot.empty() ? std::vector<Sensor>() : workspace_from(options, false).sensors;
  ChosenSensor chosen = choose_sensors(options, saved).front();
  Sensor& sensor = chosen.sensor;
  if (sensor.is_lidar()) throw Error("--image is for a camera's chain, and not a lidar's.");
  const Image image = read_photo(options.input);
  sensor.optics = rays::Camera{image.width, image.height};
  check_capture_path(options.output, result_of(sensor).content, false, product_of(options));

  const KernelConfig config = config_for_rays(options.compute, 0);
  Rig rig(config);
  Capture capture = rig.adopt(sensor, image);
  rig.process(capture, options.sense.frame.value_or(0));
  write_and_report(capture, config.device, Json::object(), options, console);
}

/// The robot and the scene at one time.
struct Moment {
  std::vector<double> link_poses;
  Scene scene;
};

Moment moment_at(double time, const Workspace& workspace, const Options& options) {
  const Tree tree = workspace.tree();
  if (time == 0 && !workspace.log)
    return {link_poses_at(tree, workspace.move.start), workspace.scene};
  const TimedMove timed = MoveTimer(workspace, options.compute.config(Device::cpu)).time(workspace);
  if (time > timed.duration())
    throw Error("--time: the motion runs from 0 to {:g} s. Give a time in it.", timed.duration());
  return {link_poses_at(tree, configuration_at(timed, tree, time)), timed.scene_at(time)};
}

/// Presets are aimed at the motion's start, so that they stand still as --time changes.
std::vector<ChosenSensor> mounted_sensors(const Workspace& workspace, const Options& options) {
  std::vector<ChosenSensor> sensors = choose_sensors(options, workspace.sensors);
  const std::vector<double> link_poses = moment_at(0, workspace, options).link_poses;
  for (ChosenSensor& chosen : sensors) mount(chosen, options, workspace, link_poses);
  return sensors;
}

Json view_json(const Capture& capture, const Workspace& workspace, Product product) {
  const glm::dquat turn = glm::quat_cast(capture.pose.rotation);
  Json json{{"sensor", sensor_json(capture.sensor, workspace.robot->tree)},
            {"position", list_of(capture.pose.translation)},
            {"orientation", {turn.x, turn.y, turn.z, turn.w}},
            {"rays", capture.rays},
            {"cast_seconds", capture.seconds},
            {"labels", label_names(*workspace.robot, workspace.scene)}};
  if (const auto* camera = std::get_if<rays::Camera>(&capture.sensor.optics)) {
    json["intrinsics"] =
        intrinsics_json(product == Product::result ? intrinsics_of(*camera, capture.sensor.chain)
                                                   : intrinsics_of(*camera));
  }
  return json;
}

void sense_once(const Options& options, const Console& console) {
  refuse_options(options, {"Export"}, "it is for an .mcap");
  if (!options.time)
    refuse_options(options, {"--to", "--via", "--line-via"}, "give --time, or write an .mcap");
  const Workspace workspace = workspace_from(options, true);
  print_remarks(console, "warning", workspace.robot->warnings());
  const auto [sensor, is_preset] = mounted_sensors(workspace, options).front();
  const Product product = product_of(options);
  check_capture_path(options.output, result_of(sensor).content, true, product);
  const double time = options.time.value_or(0);
  const auto [link_poses, scene] = moment_at(time, workspace, options);

  const KernelConfig config = config_for_rays(options.compute, ray_count(sensor.optics));
  Rig rig(config);
  rig.arrange(workspace.robot, scene, link_poses);
  Capture capture = rig.cast(sensor);
  rig.process(capture, options.sense.frame.value_or(std::llround(time * sensor.rate)));

  const Array labels = capture.labels.download();
  const size_t hits = labels.size() - std::ranges::count(labels.values<float>(), 0.0F);
  if (hits == 0) {
    print_remarks(console, "warning",
                  {"The sensor sees nothing between its near and far limits. --look-at aims it."});
  }
  Json about = view_json(capture, workspace, product);
  about["hits"] = hits;
  write_and_report(capture, config.device, about, options, console);
}

void sense_along_move(const Options& options, const Console& console) {
  refuse_options(options, {"Frame"}, "an .mcap has every product at every frame");
  if (!options.to && !is_workspace_file(options.robot))
    throw Error("An .mcap has frames along a move. Give --to, or a workspace.");
  WorkspaceFile file = workspace_file_from(options, true);
  std::vector<ChosenSensor> sensors = mounted_sensors(file.workspace, options);
  file.workspace.sensors.clear();
  for (ChosenSensor& chosen : sensors) file.workspace.sensors.push_back(std::move(chosen.sensor));
  export_and_report(file, options, console);
}

}  // namespace

void sense(const Options& options, const Console& console) {
  check_output_spares_input(options);
  if (!options.input.empty()) return sense_image(options, console);
  if (extension_of(options.output) == ".mcap") return sense_along_move(options, console);
  sense_once(options, console);
}

}  // namespace kinescope::cli
