#include "app/film/film.hpp"

#include <nlohmann/json.hpp>

#include "app/cli/command.hpp"

namespace kinescope::cli {

void film_and_report(const WorkspaceFile& file, const Options& options, const Console& console) {
  Film film{.path = options.output, .options = options.exporting, .camera = file.view.camera};
  if (options.given.contains("--size")) film.size = {options.size[0], options.size[1]};
  Preview preview(file.workspace, options.compute.config(options.compute.device_for_one_job(0)));
  const TimedMove& timed = preview.timed();
  print_remarks(console, "note", timed.notes);
  const std::vector<std::string> violations = warn_of_violations(console, timed);

  const std::vector<double> times = export_film(film, preview);
  const std::string output = output_of(film.path);
  const double duration = times.back() - times.front();
  if (options.json) {
    return print_json(console, {{"output", output},
                                {"duration", duration},
                                {"samples", times.size()},
                                {"violations", violations},
                                {"notes", timed.notes}});
  }
  console.out << formatted("Wrote {}: {} pictures over {:.4g} s.\n", output, times.size(),
                           duration);
}

}  // namespace kinescope::cli
