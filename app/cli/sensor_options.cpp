#include "app/cli/sensor_options.hpp"

#include <glm/gtc/type_ptr.hpp>

#include <algorithm>
#include <cmath>

#include "engine/io/files.hpp"
#include "engine/io/text.hpp"
#include "engine/robot/coordinates.hpp"
#include "engine/robot/summary.hpp"
#include "engine/sensing/mounting.hpp"
#include "engine/sensing/settings.hpp"
#include "kernels/runtime/error.hpp"

namespace kinescope::cli {
namespace {

ChosenSensor sensor_named(const std::string& name, std::span<const Sensor> saved) {
  auto found = std::ranges::find(saved, name, &Sensor::name);
  if (found == saved.end()) found = std::ranges::find(saved, name, sensor_kind);
  if (found != saved.end()) return {*found};

  const std::span<const Sensor> presets = sensor_presets();
  const std::string usual = name == "camera" ? "camera-vga" : name == "lidar" ? "lidar-64" : name;
  found = std::ranges::find(presets, usual, &Sensor::name);
  if (found == presets.end()) {
    throw Error("--sensor: there is no '{}'. Use: camera, lidar, {}{}{:.400}.", name,
                join(presets, &Sensor::name), saved.empty() ? "" : ", or the workspace's ",
                join(saved, &Sensor::name));
  }
  ChosenSensor chosen{.sensor = *found, .is_preset = true};
  chosen.sensor.name = name;
  return chosen;
}

/// NAME[:PARAMETER=VALUE,...]
sensor::Stage stage_from(std::string_view text) {
  const size_t colon = std::min(text.find(':'), text.size());
  sensor::Stage stage(sensor::find_stage(trim(text.substr(0, colon))).kind);
  for (const std::string_view pair : split(text.substr(colon), ":,")) {
    const auto [name, word] = name_and_value(pair);
    if (word.empty()) throw Error("'{}' is not PARAMETER=VALUE.", pair);
    double& value = stage[name];
    const auto& parameter =
        *std::ranges::find(stage.info().parameters, name, &sensor::Parameter::name);
    const auto number =
        parameter.words.empty() ? parse_number(word) : choice_named(parameter, word);
    if (!number) throw Error("'{}' is not a number.", word);
    value = *number;
  }
  return stage;
}

void apply_chain(const SenseOptions& given, Sensor& sensor) {
  if (!given.stages.empty()) sensor.chain.clear();
  if (given.stages == std::vector<std::string>{"none"}) return;
  for (const std::string& text : given.stages) {
    try {
      sensor.chain.push_back(stage_from(text));
    } catch (const Error& error) {
      throw Error("--stage {}: {}", text, error.what());
    }
  }
}

void apply_optics(const SenseOptions& given, Sensor& sensor) {
  std::map<std::string, double> settings = given.optics;
  if (!given.size.empty()) {
    settings[sensor.is_lidar() ? "columns" : "width"] = given.size[0];
    settings[sensor.is_lidar() ? "channels" : "height"] = given.size[1];
  }
  for_each_setting(sensor.optics, [&]<class Value>(const char* name, Value& value) {
    const auto setting = settings.extract(name);
    if (!setting) return;
    value = static_cast<Value>(setting.mapped());
    if (value != setting.mapped())
      throw Error("The {} is {:g}, and must be a whole number.", name, setting.mapped());
  });
  if (!settings.empty()) {
    throw Error("'{}' is a {}, which has no {}. Leave that out, or give another --sensor.",
                sensor.name, sensor_kind(sensor), settings.begin()->first);
  }
}

/// With its y level.
glm::dmat3 looking_along(const glm::dvec3& way) {
  if (glm::length(way) < 1e-9) throw Error("--look-at: the sensor is there. Give another point.");
  return rotation_from_rpy(
      {0, std::atan2(-way.z, std::hypot(way.x, way.y)), std::atan2(way.y, way.x)});
}

}  // namespace

std::vector<ChosenSensor> choose_sensors(const Options& options, std::span<const Sensor> saved) {
  const SenseOptions& given = options.sense;
  const bool takes_several = extension_of(options.output) == ".mcap";
  std::vector<std::string> names = given.sensors;
  if (names.empty()) {
    for (const Sensor& sensor : saved) names.push_back(sensor.name);
    if (saved.empty() || !options.input.empty()) names = {"camera"};
    if (!takes_several) names.resize(1);
  }
  if (names.size() > 1 && !takes_several)
    throw Error("{}: only an .mcap holds several sensors. Give one.", options.output.string());
  if (names.size() > 1 &&
      (options.gives_any("Optics") || options.gives_any("Mounting") || !given.stages.empty())) {
    throw Error("Optics, mountings and stages are for one sensor. Give one --sensor.");
  }

  std::vector<ChosenSensor> chosen;
  for (const std::string& name : names) {
    Sensor& sensor = chosen.emplace_back(sensor_named(name, saved)).sensor;
    apply_optics(given, sensor);
    apply_chain(given, sensor);
    sensor.rate = given.rate.value_or(sensor.rate);
    if (options.given.contains("--seed")) sensor.seed = options.seed;
    if (options.given.contains("--no-fusing")) sensor.is_fused = false;
    check_settings(sensor);
  }
  return chosen;
}

void mount(ChosenSensor& chosen, const Options& options, const Workspace& workspace,
           std::span<const double> link_poses) {
  const SenseOptions& given = options.sense;
  Sensor& sensor = chosen.sensor;
  if (given.link) {
    const bool is_world = *given.link == "world" && !workspace.robot->tree.find_link("world");
    sensor.link = is_world ? std::nullopt : std::optional(find_link(*workspace.robot, *given.link));
    sensor.placement = {};
  } else if (chosen.is_preset && given.position.empty()) {
    aim_at_robot(sensor, workspace, link_poses);
  }
  if (!given.position.empty()) sensor.placement.translation = glm::make_vec3(given.position.data());
  if (!given.rpy.empty())
    sensor.placement.rotation = rotation_from_rpy(glm::make_vec3(given.rpy.data()));
  if (given.look_at.empty()) return;
  const Placement parent = sensor.link ? placement_in(link_poses, *sensor.link) : Placement{};
  const glm::dvec3 eye = parent * sensor.placement.translation;
  sensor.placement.rotation =
      inverse(parent).rotation * looking_along(glm::make_vec3(given.look_at.data()) - eye);
}

}  // namespace kinescope::cli
