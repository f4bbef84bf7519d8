#include "app/cli/command.hpp"
#include "app/window.hpp"

namespace kinescope::cli {
namespace {

void run_offscreen(Options options, const Console& console) {
  const std::filesystem::path folder = state_folder() / "demo";
  create_directories(folder);
  console.err << "There is no display, so this runs offscreen.\n";
  options.output = folder / "screenshot.png";
  screenshot(options, console);
  if (!options.demo.empty() || (!options.robot.empty() && !options.to)) return;
  options.output = folder / "trajectory.csv";
  trajectory(options, console);
}

}  // namespace

void open_window(const Options& options, const Console& console) {
  if (!has_display()) return run_offscreen(options, console);
  WorkbenchOptions settings = workbench_options(options);
  settings.state_folder = state_folder();
  WorkspaceFile file = workspace_file_from(options, true);
  print_remarks(console, "note", apply_planning(options, options.planning.request, file.workspace));
  Workbench bench(file.workspace, settings);
  bench.begin(file);
  if (!options.robot.empty() && !is_workspace_file(options.robot)) bench.remember_robot();
  // Where the user has asked for something else, the window offers the work instead.
  bench.document.find_abandoned();
  if (!bench.document.abandoned.empty() && options.robot.empty() && !options.edits_workspace())
    bench.document.restore(0);
  run_window(bench, {options.size[0], options.size[1]});
  bench.lab.cancel();
  bench.cancel_rollouts();
  bench.cancel_recording();
  // An export that is still running must not fail unheard.
  bench.messages.shown.clear();
  bench.jobs.wait(bench.messages);
  for (const Message& message : bench.messages.shown) console.err << message.text << '\n';
}

}  // namespace kinescope::cli
