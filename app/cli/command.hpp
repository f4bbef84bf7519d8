#pragma once

#include <nlohmann/json_fwd.hpp>

#include "app/cli/cli.hpp"
#include "app/cli/options.hpp"

// Each command is a function in a file of its own. cli.cpp declares their options.

namespace kinescope::cli {

void open_window(const Options& options, const Console& console);
void inspect(const Options& options, const Console& console);
void eval(const Options& options, const Console& console);
void trajectory(const Options& options, const Console& console);
void ik(const Options& options, const Console& console);
void convert(const Options& options, const Console& console);
void scene(const Options& options, const Console& console);
void simulate(const Options& options, const Console& console);
void plan(const Options& options, const Console& console);
void sense(const Options& options, const Console& console);
void optimise(const Options& options, const Console& console);
void smooth(const Options& options, const Console& console);
void identify(const Options& options, const Console& console);
void screenshot(const Options& options, const Console& console);
void devices(const Options& options, const Console& console);
void kernels(const Options& options, const Console& console);
void bench(const Options& options, const Console& console);
void tune(const Options& options, const Console& console);
void generate(const Options& options, const Console& console);

/// What trajectory, convert and sense share.
WorkspaceFile workspace_to_export(const Options& options);
void export_and_report(const WorkspaceFile& file, const Options& options, const Console& console);
void film_and_report(const WorkspaceFile& file, const Options& options, const Console& console);
/// Returns their texts.
std::vector<std::string> warn_of_violations(const Console& console, const TimedMove& timed);
void check_output_spares_input(const Options& options);

/// `rest` gives the joints that the text leaves out. Throws Error, naming the option.
std::vector<double> parse_pose(std::string_view option, const std::string& text,
                               const Workspace& workspace, const std::vector<double>& rest);
/// Gives the options' waypoints to a move that has its start, its tool and its scene.
void add_waypoints(const Options& options, Workspace& workspace);

using Json = nlohmann::ordered_json;

// What bench and tune share
/// One for each kernel and batch.
std::vector<Problem> problems_from(const Options& options, const Console& console);
Json problem_json(const Problem& problem);
std::string problem_heading(const Problem& problem);
void warn_of_throttling(const Console& console, const Problem& problem, const std::string& cause);

/// Throws Error unless the output is an .npz other than the input.
void check_archive_output(const Options& options, std::string_view command);

void warn_of_divergence(const Console& console, size_t diverged, size_t robots);

void print_json(const Console& console, const Json& json);
/// Each on a line of standard error, after "warning: " or "note: ".
void print_remarks(const Console& console, std::string_view kind,
                   const std::vector<std::string>& remarks);
/// The first row is the heading. Columns are as wide as their widest cells.
void print_table(const Console& console, const std::vector<std::vector<std::string>>& rows);

}  // namespace kinescope::cli
