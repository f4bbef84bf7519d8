#include "engine/workspace/sensors_json.hpp"

#include <nlohmann/json.hpp>

#include <climits>
#include <set>

#include "engine/sensing/settings.hpp"
#include "engine/workspace/json_readers.hpp"
#include "engine/workspace/placement_json.hpp"
#include "kernels/sensor/chain.hpp"

namespace kinescope {
namespace {

using Json = nlohmann::ordered_json;
using namespace json_readers;

constexpr double sensor_bound = 1e9;

Json stage_json(const sensor::Stage& stage) {
  Json json{{"stage", stage.info().name}, {"on", stage.is_on}};
  for (const sensor::Parameter& parameter : stage.info().parameters) {
    const double value = stage[parameter.name];
    json[parameter.name] = parameter.words.empty() ? Json(value) : Json(parameter.words.at(value));
  }
  return json;
}

sensor::Stage stage_in(const JsonField& field) {
  const JsonField kind = field.at("stage");
  const std::string name = kind.text();
  sensor::Stage stage(kind.blame([&] { return sensor::find_stage(name).kind; }));
  JsonField::Readers readers{{"stage", skip}, {"on", flag(stage.is_on)}};
  for (const sensor::Parameter& parameter : stage.info().parameters) {
    readers.emplace_back(parameter.name, [&](const JsonField& given) {
      double& value = stage[parameter.name];
      if (parameter.words.empty()) {
        value = given.number(-sensor_bound, sensor_bound);
      } else {
        const std::string word = given.text();
        value = given.blame([&] { return choice_named(parameter, word); });
      }
    });
  }
  field.read(readers);
  return stage;
}

std::vector<sensor::Stage> chain_in(const JsonField& field) {
  std::vector<sensor::Stage> chain;
  for (const JsonField& item : field.items()) chain.push_back(stage_in(item));
  if (chain.size() > sensor::most_stages)
    field.refuse(formatted("a chain has {} stages at most.", sensor::most_stages));
  return chain;
}

Optics optics_in(const JsonField& field, Optics optics) {
  JsonField::Readers readers;
  for_each_setting(optics, [&]<class Value>(const char* name, Value& value) {
    readers.emplace_back(name, std::is_integral_v<Value>
                                   ? into(value, &JsonField::count, 0, sensor_bound)
                                   : number(value, -sensor_bound, sensor_bound));
  });
  field.read(readers);
  return optics;
}

Sensor sensor_in(WorkspaceReading& reading, const JsonField& field) {
  Sensor sensor{field.at("name").text()};
  if (field.find("camera").has_value() == field.find("lidar").has_value())
    field.refuse(R"(give either "camera" or "lidar".)");
  JsonField::Readers readers = placement_readers(sensor.placement);
  readers.insert(readers.end(), {{"name", skip},
                                 {"link",
                                  [&](const JsonField& link) {
                                    if (!link.is_null())
                                      sensor.link = reading.holder_of(link, sensor.name);
                                  }},
                                 {"camera", into(sensor.optics, optics_in, rays::Camera{})},
                                 {"lidar", into(sensor.optics, optics_in, rays::Lidar{})},
                                 {"rate", number(sensor.rate, 0, sensor_bound)},
                                 {"chain", into(sensor.chain, chain_in)},
                                 {"fused", flag(sensor.is_fused)},
                                 {"seed", into(sensor.seed, &JsonField::count, 0, UINT_MAX)}});
  field.read(readers);
  return sensor;
}

}  // namespace

Json sensor_json(const Sensor& sensor, const Tree& tree) {
  auto [name, optics, link, placement, rate, chain, is_fused, seed] = sensor;
  Json json{{"name", name}, {"link", link ? Json(tree.links[*link].name) : Json()}};
  add_placement(json, placement);
  for_each_setting(
      optics, [&](const char* setting, auto value) { json[sensor_kind(sensor)][setting] = value; });
  json.update({{"rate", rate}, {"chain", Json::array()}, {"fused", is_fused}, {"seed", seed}});
  for (const sensor::Stage& stage : chain) json["chain"].push_back(stage_json(stage));
  return json;
}

Json sensors_json(const std::vector<Sensor>& sensors, const Tree& tree) {
  Json json = Json::array();
  for (const Sensor& sensor : sensors) json.push_back(sensor_json(sensor, tree));
  return json;
}

std::vector<Sensor> sensors_in(WorkspaceReading& reading, const JsonField& field) {
  std::vector<Sensor> sensors;
  std::set<std::string> names;
  for (const JsonField& item : field.items()) {
    const std::string& name = sensors.emplace_back(sensor_in(reading, item)).name;
    if (name.empty() || !names.insert(name).second)
      item.at("name").refuse("it is empty, or an earlier sensor's. Give another.");
  }
  return sensors;
}

}  // namespace kinescope
