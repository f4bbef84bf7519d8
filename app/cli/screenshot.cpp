#include <nlohmann/json.hpp>

#include <algorithm>

#include "app/cli/command.hpp"
#include "app/offscreen.hpp"
#include "engine/io/files.hpp"
#include "kernels/runtime/error.hpp"

namespace kinescope::cli {
namespace {

/// The median, with the move playing.
double time_frames(Workbench& bench, Offscreen& screen, int count) {
  bench.jobs.wait(bench.messages);
  std::vector<double> times(count);
  bench.playback.seek(0);
  bench.playback.toggle();
  const double step = bench.timed().line.duration / times.size();
  std::ranges::generate(times, [&] { return screen.frame(step); });
  return spread_of(times).median;
}

}  // namespace

void screenshot(const Options& options, const Console& console) {
  if (extension_of(options.output) != ".png") {
    throw Error("{}: its extension chooses the format. Use .png.", options.output.string());
  }
  Workbench bench(workspace_from(options, true), workbench_options(options));
  print_remarks(console, "warning", bench.robot().warnings);
  Offscreen screen(bench, {options.size[0], options.size[1]});
  screen.interface().set_scale(options.scale);
  if (!options.tab.empty()) screen.interface().show_tab(options.tab);

  const double frame_seconds = options.frames > 0 ? time_frames(bench, screen, options.frames) : 0;
  constexpr double mid_move = 0.55;
  bench.playback.seek(options.time ? *options.time / bench.timed().line.duration : mid_move);
  write_png(options.output, screen.capture());

  if (options.json) {
    return print_json(console,
                      {{"output", options.output.string()},
                       {"device", to_string(bench.device())},
                       {"draw_path", to_string(screen.interface().viewport().path())},
                       {"renderer", gl::renderer_name()},
                       {"frame_ms", options.frames > 0 ? Json(1e3 * frame_seconds) : Json()}});
  }
  console.out << std::format("Wrote {}.\n", options.output.string());
}

}  // namespace kinescope::cli
