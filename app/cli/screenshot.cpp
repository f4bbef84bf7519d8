#include <nlohmann/json.hpp>

#include <algorithm>

#include "app/cli/command.hpp"
#include "app/offscreen.hpp"
#include "app/workbench/follower.hpp"
#include "app/workbench/navigator.hpp"
#include "engine/io/files.hpp"
#include "kernels/runtime/error.hpp"

namespace kinescope::cli {
namespace {

/// The median, with the move or the simulation playing. A live controller keeps real time.
double time_frames(Workbench& bench, Offscreen& screen, int count) {
  std::vector<double> times(count);
  bench.playback.seek(0);
  bench.playback.toggle();
  bench.simulator.play(true);
  const bool is_live = screen.interface().tools().follower->is_live();
  double step =
      bench.simulator.is_shown || is_live ? 1.0 / 60 : bench.timed().duration() / times.size();
  std::ranges::generate(times, [&] {
    const double start = profiler::now();
    screen.frame(step);
    bench.simulator.wait();
    const double took = profiler::now() - start;
    if (is_live) step = took;
    return took;
  });
  return spread_of(times).median;
}

/// What the Collision, the Field, the Sensors or the Plan tab did in the last frame.
Json figures_of(const Tools& tools) {
  Json figures = Json::object();
  if (const auto& slice = tools.inspector.slice()) {
    figures["checks_a_frame"] = slice->checks_a_frame();
    figures["checks_a_second"] = slice->checks_a_second();
  }
  if (const auto& picture = tools.field.picture()) figures["particles"] = picture->particle_count();
  if (const auto rate = tools.sensing.captures_a_second()) {
    figures["captures_a_second"] = *rate;
    figures["rays_a_capture"] = tools.sensing.sighting()->rays;
  }
  if (const auto pace = tools.follower->pace(); pace && tools.follower->is_live()) {
    figures["controller_hz"] = pace->frames_a_second;
    figures["controller_ms"] = 1e3 * pace->frame_seconds;
    figures["rollouts"] = tools.follower->sighting()->sizes.rollouts;
    figures["horizon"] = tools.follower->sighting()->sizes.horizon;
  }
  return figures;
}

/// From the move's start.
void drive_for(Workbench& bench, Offscreen& screen, double seconds) {
  constexpr double step = 0.05;
  screen.interface().tools().follower->reset();
  for (int i = 0; i * step < seconds; ++i) {
    bench.jobs.wait(bench.messages);
    screen.step(step);
  }
}

/// Finishes a search's replay and a slice, and lets particles gather into streams.
void settle(Offscreen& screen, Tools& tools) {
  tools.navigator->replay.seek(1);
  screen.step();
  const std::shared_ptr<ConfigurationSlice>& slice = tools.inspector.slice();
  // A panel that is too small to show it does not advance it.
  while (slice && !slice->is_finished() && screen.interface().landmarks().contains("Slice"))
    screen.step();
  for (int i = 0; i < 40 && tools.field.picture(); ++i) screen.step(0.04);
  tools.field.is_flowing = false;
}

}  // namespace

void screenshot(const Options& options, const Console& console) {
  if (extension_of(options.output) != ".png") {
    throw Error("{}: its extension chooses the format. Use .png.", options.output.string());
  }
  WorkspaceFile file = workspace_file_from(options, true);
  print_remarks(console, "note", apply_planning(options, options.planning.request, file.workspace));
  Workbench bench(file.workspace, workbench_options(options));
  bench.begin(file);
  print_remarks(console, "warning", bench.robot().warnings());
  Offscreen screen(bench, {options.size[0], options.size[1]});
  screen.interface().set_scale(options.scale);
  for (const std::string& tab : options.tabs) screen.interface().show_tab(tab);
  Tools& tools = screen.interface().tools();
  tools.designer.wants_fan = options.given.contains("--fan");
  tools.designer.wants_cloud = options.given.contains("--reach");
  bench.simulator.play(false);
  bench.playback.seek(0);
  for (int i = 0; i < 5;
       ++i) {  // Tabs take a few frames to come forward, and their jobs follow each other.
    bench.jobs.wait(bench.messages);
    screen.step();
  }
  if (bench.simulator.is_shown) {
    bench.simulator.run_to(0);
    screen.step();  // It frames the start.
  }

  const double frame_seconds = options.frames > 0 ? time_frames(bench, screen, options.frames) : 0;
  const Json studied = figures_of(tools);
  constexpr double mid_move = 0.55;
  bench.playback.seek(options.time ? *options.time / bench.timed().duration() : mid_move);
  if (bench.simulator.is_shown || tools.follower->is_live()) {
    constexpr double longest = 600;
    if (options.time > longest)
      throw Error("A screenshot simulates up to {} s, not {}.", longest, *options.time);
    bench.simulator.is_shown ? bench.simulator.run_to(options.time.value_or(2))
                             : drive_for(bench, screen, options.time.value_or(0.8));
  }
  settle(screen, tools);
  const Image picture = screen.capture();
  if (options.compute.device == Device::cuda && bench.device() != Device::cuda)
    throw Error("{}", bench.fallback_reason());
  write_png(options.output, picture);

  if (options.json) {
    Json report{{"output", options.output.string()},
                {"device", to_string(bench.device())},
                {"draw_path", to_string(screen.interface().viewport().path())},
                {"renderer", gl::renderer_name()},
                {"frame_ms", options.frames > 0 ? Json(1e3 * frame_seconds) : Json()}};
    report.update(studied);
    return print_json(console, report);
  }
  console.out << formatted("Wrote {}.\n", options.output.string());
}

}  // namespace kinescope::cli
