#include "engine/workspace/settings_json.hpp"

#include <nlohmann/json.hpp>

#include "engine/io/number_text.hpp"
#include "engine/workspace/json_readers.hpp"
#include "engine/workspace/placement_json.hpp"

// Each struct is taken apart whole, so that a new member does not compile until it is saved.

namespace kinescope {
namespace {

using namespace json_readers;
using Json = nlohmann::ordered_json;

Json camera_json(const Viewpoint& camera) {
  const auto& [target, distance, azimuth, elevation] = camera;
  return {{"target", {widened(target.x), widened(target.y), widened(target.z)}},
          {"distance", widened(distance)},
          {"azimuth", widened(azimuth)},
          {"elevation", widened(elevation)}};
}

Viewpoint camera_in(const JsonField& field) {
  Viewpoint camera;
  field.read({{"target", into(camera.target, &JsonField::vector, 1e12)},
              {"distance", number(camera.distance, 1e-6, 1e12)},
              {"azimuth", number(camera.azimuth, -largest_setting, largest_setting)},
              {"elevation", number(camera.elevation, -1.57, 1.57)}});
  return camera;
}

}  // namespace

Json simulation_json(const SimulationSetup& setup) {
  const auto& [drive, integrator, step, stiffness, damping, has_limits, saturates, has_losses,
               has_ground, count, spreads] = setup;
  const auto& [start, payload, gain] = spreads;
  return {{"drive", to_string(drive)},
          {"integrator", to_string(integrator)},
          {"step", or_null(step)},
          {"stiffness", stiffness},
          {"damping", damping},
          {"limits", has_limits},
          {"saturation", saturates},
          {"losses", has_losses},
          {"ground", has_ground},
          {"count", count},
          {"spreads", {{"start", start}, {"payload", payload}, {"gain", gain}}}};
}

void read_simulation(const JsonField& field, SimulationSetup& setup) {
  field.read(
      {{"drive", choice(setup.drive, std::array{Drive::passive, Drive::gravity, Drive::pd,
                                                Drive::computed_torque})},
       {"integrator", choice(setup.integrator, std::array{Integrator::euler, Integrator::rk4})},
       {"step", number(setup.step, 1e-9, 1e3)},
       {"stiffness", number(setup.stiffness, 0, largest_setting)},
       {"damping", number(setup.damping, 0, largest_setting)},
       {"limits", flag(setup.has_limits)},
       {"saturation", flag(setup.saturates)},
       {"losses", flag(setup.has_losses)},
       {"ground", flag(setup.has_ground)},
       {"count", into(setup.count, &JsonField::count, 1, largest_ensemble)},
       {"spreads", [&](const JsonField& spreads) {
          spreads.read({{"start", number(setup.spreads.start, 0, 100)},
                        {"payload", number(setup.spreads.payload, 0, largest_setting)},
                        {"gain", number(setup.spreads.gain, 0, 10)}});
        }}});
}

Json field_json(const Field& field) {
  const auto& [goal, attraction, repulsion, influence, points] = field;
  Json json{{"goal", list_of(goal)},
            {"attraction", attraction},
            {"repulsion", repulsion},
            {"influence", influence}};
  if (!points) return json;
  for (const glm::dvec3& point : *points) json["points"].push_back(list_of(point));
  return json;
}

void read_field(const JsonField& given, Field& field) {
  given.read({{"goal", into(field.goal, &JsonField::vector, largest_setting)},
              {"attraction", number(field.attraction, 0, largest_setting)},
              {"repulsion", number(field.repulsion, 0, largest_setting)},
              {"influence", number(field.influence, 1e-6, largest_setting)},
              {"points", [&](const JsonField& list) {
                 std::vector<glm::dvec3> points;
                 for (const JsonField& point : list.items())
                   points.push_back(point.vector(largest_setting));
                 field.points = std::make_shared<std::vector<glm::dvec3>>(std::move(points));
               }}});
}

Json view_json(const View& view) {
  const auto& [degrees, shows_simulation, camera] = view;
  return {{"degrees", degrees},
          {"simulation", shows_simulation},
          {"camera", camera ? camera_json(*camera) : Json()}};
}

void read_view(const JsonField& field, View& view) {
  field.read({{"degrees", flag(view.degrees)},
              {"simulation", flag(view.shows_simulation)},
              {"camera", into(view.camera, camera_in)}});
}

}  // namespace kinescope
