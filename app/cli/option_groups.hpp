#pragma once

#include <CLI/CLI.hpp>

#include <algorithm>

#include "app/cli/options.hpp"

// The options that several commands share.
namespace kinescope::cli {

/// An option that takes one of a few words.
template <class Value>
void add_choice(CLI::App& app, const char* name, Value& value,
                const std::vector<std::pair<std::string, Value>>& choices, const char* help) {
  const auto set = [&value, choices](const std::string& word) {
    value = std::ranges::find(choices, word, &std::pair<std::string, Value>::first)->second;
  };
  app.add_option_function<std::string>(name, set, help)->check(CLI::IsMember(choices));
}

/// CLI::Range lets NaN through, and "-1" wraps round in an unsigned option.
CLI::Validator between(double low, double high);

/// Turns "60deg" into radians, and leaves other words alone.
std::string in_radians(const std::string& word);

/// Three finite numbers, with commas between.
CLI::Option* add_triple(CLI::App& app, const char* name, std::vector<double>& value,
                        const char* help);

/// Makes an option take two numbers, as in 640x480.
CLI::Option* as_size(CLI::Option* option);

void add_compute_options(CLI::App& app, Options& options);
void add_robot_options(CLI::App& app, Options& options);
void add_field_options(CLI::App& app, Options& options);
void add_samples_option(CLI::App& app, Options& options, const char* help);
void add_convention_option(CLI::App& app, Options& options);
void add_time_step_option(CLI::App& app, Options& options, const char* help);
void add_simulation_options(CLI::App& app, Options& options);
void add_group_option(CLI::App& app, Options& options);
void add_waypoint_options(CLI::App& app, Options& options);
void add_size_option(CLI::App& app, Options& options);
void add_export_options(CLI::App& app, Options& options);
void add_ignore_limits_option(CLI::App& app, Options& options);
/// The problem and the planner's settings. Add them after the move's.
void add_planning_options(CLI::App& app, Options& options);
void add_plan_options(CLI::App& app, Options& options);
void add_sense_options(CLI::App& app, Options& options);
void add_optimise_options(CLI::App& app, Options& options);
void add_smooth_options(CLI::App& app, Options& options);
void add_identify_options(CLI::App& app, Options& options);

/// `duration` names the option for the move's own.
void add_move_options(CLI::App& app, Options& options, const char* duration = "--duration");

}  // namespace kinescope::cli
