#include "app/cli/load_report.hpp"

#include <nlohmann/json.hpp>

#include <ostream>

namespace kinescope::cli {
namespace {

Json load_json(const Load& load) {
  Json json{{"time", load.time}, {"total", load.total()}};
  for (const Cause cause : causes) json[to_string(cause)] = load[cause];
  return json;
}

}  // namespace

void print_loads(const Console& console, std::span<const JointLoads> joints) {
  std::vector<std::vector<std::string>> rows{
      {"joint", "limit", "peak", "most payload", "time", "total"}};
  for (const Cause cause : causes) rows[0].emplace_back(to_string(cause));
  for (const JointLoads& joint : joints) {
    const Load& crux = joint.crux();
    rows.push_back(
        {joint.coordinate.name, formatted("{:g}", joint.limit),
         formatted("{:.0f}%", 100 * joint.share()),
         joint.most_payload < unlimited ? formatted("{:.3g} kg", joint.most_payload) : "any",
         formatted("{:.2f} s", crux.time), formatted("{:.2f}", crux.total())});
    for (const Cause cause : causes) rows.back().push_back(formatted("{:.2f}", crux[cause]));
  }
  console.out << verdict_of(joints) << "\n\n";
  print_table(console, rows);
  console.out << '\n';
}

Json loads_json(std::span<const JointLoads> joints) {
  Json list = Json::array();
  for (const JointLoads& joint : joints) {
    // What is unlimited is written as null.
    list.push_back({{"joint", joint.coordinate.name},
                    {"limit", joint.limit},
                    {"most_payload", joint.most_payload},
                    {"peak", load_json(joint.peak)},
                    {"saturation", joint.saturation ? load_json(*joint.saturation) : Json()}});
  }
  return list;
}

}  // namespace kinescope::cli
