#include <nlohmann/json.hpp>

#include <cmath>

#include "engine/identification/identification.hpp"
#include "engine/robot/urdf_edit.hpp"
#include "engine/workspace/placement_json.hpp"

namespace kinescope {
namespace {

using Json = nlohmann::ordered_json;

Json estimates_json(const std::vector<Estimate>& estimates) {
  Json list = Json::array();
  for (const Estimate& estimate : estimates) {
    Json& json = list.emplace_back(Json{{"name", estimate.name},
                                        {"unit", estimate.unit},
                                        {"model", estimate.model},
                                        {"value", estimate.value},
                                        {"deviation", estimate.deviation},
                                        {"standing", to_string(estimate.standing)}});
    for (const auto& [name, factor] : estimate.terms) json["terms"][name] = factor;
  }
  return list;
}

}  // namespace

std::string amount_text(const Estimate& estimate) {
  const int decimals = std::clamp(1 - std::floor(std::log10(estimate.deviation)), 0.0, 6.0);
  return std::format("{0:.{2}f} ± {1:.{2}f} {3}", estimate.value, estimate.deviation, decimals,
                     estimate.unit);
}

std::string formula_of(const Estimate& estimate) {
  std::string formula;
  for (const auto& [name, factor] : estimate.terms) {
    if (!formula.empty()) formula += factor < 0 ? " − " : " + ";
    if (const std::string size = std::format("{:.4g} ", std::abs(factor)); size != "1 ")
      formula += size;
    formula += name;
  }
  return formula;
}

std::string summary_of(const Identification& found) {
  if (!found.payload) {
    const size_t all = found.base_parameters.size();
    return std::format(
        "The log determines {} of {} base parameters: {} are inertial, and {} are the joints'.",
        found.determined_count, all, found.inertial_count, all - found.inertial_count);
  }
  const glm::dvec3& centre = found.payload->centre;
  return std::format("The payload is {}, at {}.", amount_text(found.parameters[0]),
                     centre == glm::dvec3(0)
                         ? "the tool's origin"
                         : std::format("{:.3f}, {:.3f}, {:.3f} m in the tool's frame", centre.x,
                                       centre.y, centre.z));
}

Json report_json(const Identification& found, const Workspace& workspace) {
  Json json{{"robot", workspace.robot->name},
            {"log", workspace.log->path.string()},
            {"rows", workspace.log->time.size()},
            {"device", to_string(found.device)},
            {"cutoff", found.cutoff > 0 ? Json(found.cutoff) : Json()},
            {"identifiable", found.base_parameters.size()},
            {"identifiable_inertial", found.inertial_count},
            {"determined", found.determined_count}};
  if (found.payload) {
    json["payload"] = inertial_json(*found.payload);
    json["payload"]["deviation"] = found.parameters[0].deviation;
    json["payload"]["frame"] = workspace.robot->tree.links[found.setup.tool].name;
  }
  for (const auto& [coordinate, torque, before, after] : found.joints) {
    json["joints"].push_back({{"name", coordinate.name},
                              {"torque", torque},
                              {"error_before", before},
                              {"error_after", after}});
  }
  json["base_parameters"] = estimates_json(found.base_parameters);
  json["parameters"] = estimates_json(found.parameters);
  json["warnings"] = found.warnings;
  json["notes"] = found.notes;
  return json;
}

std::vector<std::string> write_identified_urdf(const std::filesystem::path& path,
                                               const Identification& found, Workspace workspace) {
  workspace.setup = found.setup;
  if (!found.payload) workspace.setup.payload = 0;
  std::vector<std::string> notes = write_edited_urdf(path, *workspace.robot, workspace.tree());
  if (!workspace.setup.rotor_inertias.empty())
    notes.emplace_back(
        "A URDF has no rotor inertias, so give them again with --rotor-inertia, or in the Setup "
        "tab.");
  return notes;
}

}  // namespace kinescope
