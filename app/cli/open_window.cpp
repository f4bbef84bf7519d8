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
  Workbench bench(workspace_from(options, true), settings);
  if (!options.robot.empty()) bench.remember(options.robot);
  if (options.drive || bench.workspace.simulation != SimulationSetup{}) bench.play_simulation();
  run_window(bench, {options.size[0], options.size[1]});
  bench.lab.cancel();
  bench.cancel_rollouts();
  // An export that is still running must not fail unheard.
  bench.messages.shown.clear();
  bench.jobs.wait(bench.messages);
  for (const Message& message : bench.messages.shown) console.err << message.text << '\n';
}

}  // namespace kinescope::cli
