#include <nlohmann/json.hpp>

#include <cmath>

#include "engine/identification/bodies.hpp"
#include "engine/identification/identification.hpp"
#include "engine/io/text.hpp"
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

std::string number_text(double value, double deviation) {
  const int decimals = std::clamp(1 - std::floor(std::log10(deviation)), 0.0, 6.0);
  const bool rounds_to_zero = std::abs(value) < 0.5 * std::pow(10, -decimals);
  return formatted("{0:.{2}f} ± {1:.{2}f}", rounds_to_zero ? 0 : value, deviation, decimals);
}

std::string centre_text(const glm::dvec3& centre, const glm::dvec3& deviation) {
  if (centre == glm::dvec3(0))
    return formatted("the tool's origin ± {:.3g} mm",
                     1e3 * std::max({deviation.x, deviation.y, deviation.z}));
  return join(std::array{0, 1, 2}, [&](int k) { return number_text(centre[k], deviation[k]); }) +
         " m in the tool's frame";
}

}  // namespace

std::string amount_text(const Estimate& estimate) {
  return number_text(estimate.value, estimate.deviation) + ' ' + estimate.unit;
}

std::string formula_of(const Estimate& estimate) {
  std::string formula;
  for (const auto& [name, factor] : estimate.terms) {
    if (!formula.empty()) formula += factor < 0 ? " − " : " + ";
    if (const std::string size = formatted("{:.4g} ", std::abs(factor)); size != "1 ")
      formula += size;
    formula += name;
  }
  return formula;
}

std::string summary_of(const Identification& found) {
  if (!found.payload) {
    const size_t all = found.base_parameters.size();
    return formatted(
        "The torques depend on {} base parameters: {} from the links' inertias, and {} from the "
        "joints. The log determines {}.",
        all, found.inertial_count, all - found.inertial_count,
        found.determined_count == all ? "them all"
                                      : formatted("{}, and leaves {} open", found.determined_count,
                                                  all - found.determined_count));
  }
  const Estimate& mass = found.parameters[0];
  if (mass.value < 3 * mass.deviation)
    return formatted("The payload is {}, which may be none.", amount_text(mass));
  return formatted("The payload is {}, at {}.", amount_text(mass),
                   centre_text(found.payload->centre, found.centre_deviation));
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
    const glm::dvec3& spread = found.centre_deviation;
    json["payload"]["centre_deviation"] = {spread.x, spread.y, spread.z};
    json["payload"]["frame"] = workspace.robot->tree.links[found.setup.tool].name;
  }
  for (const auto& [coordinate, torque, before, after, offset] : found.joints) {
    json["joints"].push_back({{"name", coordinate.name},
                              {"torque", torque},
                              {"error_before", before},
                              {"error_after", after},
                              {"offset", offset.value},
                              {"offset_deviation", offset.deviation}});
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
  Tree tree = workspace.tree();
  if (workspace.robot->tool_offset) {
    // The URDF lacks that link, so its parent carries what it does.
    const Link point = tree.links.back();
    tree.links.pop_back();
    Inertial& parent = tree.links[point.parent].inertial;
    using namespace identification;
    if (point.inertial.mass > 0)
      parent = inertial_of(pseudo_inertia(parent) +
                           placed(point.origin, pseudo_inertia(point.inertial)));
  }
  std::vector<std::string> notes = write_edited_urdf(path, *workspace.robot, tree);
  if (!workspace.setup.rotor_inertias.empty())
    notes.emplace_back(
        "A URDF has no rotor inertias, so give them again with --rotor-inertia, or in the Setup "
        "tab.");
  return notes;
}

}  // namespace kinescope
