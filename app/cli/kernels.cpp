#include <nlohmann/json.hpp>

#include "app/cli/command.hpp"
#include "engine/io/text.hpp"
#include "kernels/runtime/registry.hpp"

namespace kinescope::cli {
namespace {

std::vector<std::string> names_of(const std::vector<Port>& ports) {
  std::vector<std::string> names(ports.size());
  std::ranges::transform(ports, names.begin(), &Port::name);
  return names;
}

}  // namespace

void kernels(const Options& options, const Console& console) {
  // Ports have the same names for every robot.
  Tree one_link{
      .links = {{.joint = {.type = JointType::floating}, .inertial = {.mass = 1, .inertia{1}}}}};
  one_link.number_coordinates();
  Json json = Json::array();
  std::vector<std::vector<std::string>> rows{{"kernel", "in", "out", "gives"}};
  for (const KernelEntry& entry : registry()) {
    const Signature signature = entry.signature({one_link});
    std::vector<std::string> inputs = names_of(signature.inputs);
    if (!entry.number_name.empty()) inputs.push_back(entry.number_name);
    const std::vector<std::string> outputs = names_of(signature.outputs);
    json.push_back({{"name", entry.name},
                    {"summary", entry.summary},
                    {"inputs", inputs},
                    {"outputs", outputs}});
    rows.push_back({entry.name, join(inputs, {}, " "), join(outputs, {}, " "), entry.summary});
  }
  if (options.json) return print_json(console, json);
  print_table(console, rows);
}

}  // namespace kinescope::cli
