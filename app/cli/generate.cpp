#include <nlohmann/json.hpp>

#include <ostream>

#include "app/cli/command.hpp"
#include "engine/generate/header.hpp"
#include "engine/io/text.hpp"

namespace kinescope::cli {

void generate(const Options& options, const Console& console) {
  check_output_spares_input(options);
  const WorkspaceFile file = workspace_file_from(options, false);
  print_remarks(console, "warning", file.changes);
  print_remarks(console, "warning", file.workspace.robot->warnings());

  HeaderOptions header{
      .operations = options.kernels,
      .name_space = options.name_space,
      .config = options.compute.config(choose_device(options.compute.device), Precision::f32),
      .convention = options.convention,
      .wrenches = options.given.contains("--wrench") ? Wrenches::at_frame : Wrenches::none,
      .seed = options.seed};
  header.config.layout = options.layout;
  if (options.given.contains("--batch")) header.batches = options.batches;
  for (const auto& [name, value] : options.numbers) header.numbers[name] = value;
  const HeaderReport report = write_header(options.output, file.workspace, header);

  print_remarks(console, "note", report.notes);
  if (options.json) {
    return print_json(console, {{"output", options.output.string()},
                                {"namespace", report.name_space},
                                {"precision", to_string(header.config.precision)},
                                {"operations", report.operations},
                                {"tuned", report.tuned},
                                {"bytes", report.bytes}});
  }
  console.out << formatted(
      "Wrote {}: {} in {}, in namespace {}.\n{}\n", options.output.string(),
      join(report.operations), to_string(header.config.precision), report.name_space,
      report.tuned.empty() ? "Its launchers have the default settings."
                           : "Tuned for this GPU: " + join(report.tuned) + '.');
}

}  // namespace kinescope::cli
