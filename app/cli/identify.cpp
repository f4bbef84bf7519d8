#include <nlohmann/json.hpp>

#include <ostream>

#include "app/cli/command.hpp"
#include "app/cli/option_groups.hpp"
#include "engine/identification/identification.hpp"
#include "engine/io/files.hpp"
#include "engine/io/text.hpp"
#include "engine/motion/trajectory_file.hpp"
#include "engine/robot/urdf_edit.hpp"

namespace kinescope::cli {
namespace {

void print_findings(const Console& console, const Identification& found) {
  const auto number = [](double value) { return formatted("{:.4g}", value); };
  std::vector<std::vector<std::string>> rows{
      {"base parameter", "model", "estimate", "deviation", "unit"}};
  for (const Estimate& base : found.base_parameters) {
    const bool is_open = base.standing == Standing::undetermined;
    rows.push_back({base.name + (base.terms.size() > 1 ? " + ..." : ""), number(base.model),
                    is_open ? "undetermined" : number(base.value),
                    formatted("{:.2g}", base.deviation), base.unit});
  }
  if (!found.payload) {
    print_table(console, rows);
    const auto count = [&](Standing standing) {
      return std::ranges::count(found.parameters, standing, &Estimate::standing);
    };
    console.out << formatted(
        "\nOf the {} parameters, {} are determined alone, {} only in combination and {} not at "
        "all. --json lists them.\n\n",
        found.parameters.size(), count(Standing::determined), count(Standing::combined),
        count(Standing::undetermined));
  }
  rows = {{"joint", "RMS torque", "error before", "error after", "offset"}};
  for (const auto& [coordinate, torque, before, after, offset] : found.joints)
    rows.push_back(
        {coordinate.name, number(torque), number(before), number(after), amount_text(offset)});
  print_table(console, rows);
  console.out << '\n' << summary_of(found) << '\n';
}

}  // namespace

void add_identify_options(CLI::App& app, Options& options) {
  app.add_flag("--payload-only", "Find what the tool carries, and take the links as they are");
  app.add_flag("--rotors", "Find rotor inertias even if the log does not clearly show them");
  app.add_option("--cutoff", options.number, "The filter's; it suits the log's noise unless given")
      ->type_name("HZ")
      ->check(between(0.01, 1e6));
  add_robot_options(app, options);
}

void identify(const Options& options, const Console& console) {
  const std::filesystem::path& output = options.output;
  const bool is_urdf = extension_of(output) == ".urdf";
  if (!is_urdf && extension_of(output) != ".json")
    throw Error("{}: its extension chooses the format. Use .urdf, or .json for a report.",
                output.string());
  Workspace workspace = workspace_from(options, false);
  check_edited_urdf_path(output, *workspace.robot);
  workspace.log = std::make_shared<Log>(read_log(options.input, *workspace.robot));

  Identification found = identify(workspace,
                                  {.payload_only = options.given.contains("--payload-only"),
                                   .rotors = options.given.contains("--rotors"),
                                   .cutoff = options.number},
                                  options.compute);
  found.notes.insert(found.notes.begin(), workspace.log->notes.begin(), workspace.log->notes.end());
  if (is_urdf) {
    std::ranges::move(write_identified_urdf(output, found, workspace),
                      std::back_inserter(found.notes));
  } else {
    write_file(output, [&](std::ostream& out) {
      print_json({out, console.err}, report_json(found, workspace));
    });
  }

  print_remarks(console, "note", found.notes);
  print_remarks(console, "warning", found.warnings);
  if (options.json) return print_json(console, report_json(found, workspace));
  print_findings(console, found);
  console.out << formatted("Wrote {}.\n", output.string());
}

}  // namespace kinescope::cli
