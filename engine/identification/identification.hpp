#pragma once

#include <nlohmann/json_fwd.hpp>

#include "engine/compute/compute_options.hpp"
#include "engine/motion/workspace.hpp"
#include "engine/robot/coordinates.hpp"

namespace kinescope {

struct IdentifyOptions {
  bool payload_only = false;
  bool rotors = false;             ///< Estimate rotor inertias even if the log does not show them.
  std::optional<double> cutoff{};  ///< The filter's, in Hz. It is chosen to suit the noise if none.

  bool operator==(const IdentifyOptions&) const = default;
};

/// What a log says of a parameter.
enum class Standing { determined, combined, undetermined };

constexpr std::string_view to_string(Standing standing) {
  return std::array{"determined", "combined", "undetermined"}[static_cast<size_t>(standing)];
}

struct Estimate {
  std::string name;  ///< Such as "forearm.mx" or "elbow.friction".
  std::string unit;
  int link = 0;
  double model = 0;
  double value = 0;
  double deviation = 0;  ///< Standard.
  Standing standing = Standing::undetermined;
  /// A base parameter is the sum of these multiples of parameters, and has the first one's name.
  std::vector<std::pair<std::string, double>> terms{};
};

/// Root mean squares of a joint's filtered torque, and of its errors, where the log was used.
struct JointFit {
  Coordinate coordinate;
  double torque = 0;
  double before = 0;
  double after = 0;
  Estimate offset{};  ///< What the logged torque reads where there is none.
};

/// Torques through the fit's filter, with a row of the whole robot for each time since the start.
struct TorqueTraces {
  std::vector<double> time, measured, before, after;
};

struct Identification {
  IdentifyOptions options;
  Device device = Device::cpu;
  double cutoff = 0;  ///< Zero if the rows were used as they are.
  Setup setup;        ///< The workspace's, with what was found.

  /// Ten for each moving link with those fixed to it, or for the payload. Then the joints'.
  /// The offsets of the logged torques come last, and are no part of the setup.
  std::vector<Estimate> parameters;
  /// The combinations that the logged torques depend on, as the joints that moved can show.
  std::vector<Estimate> base_parameters;
  size_t inertial_count = 0;        ///< Of those. They come first.
  size_t determined_count = 0;      ///< Independent combinations of them that this log determines.
  std::optional<Inertial> payload;  ///< In the tool's frame, if that was sought.
  glm::dvec3 centre_deviation{};    ///< Of the payload.

  std::vector<JointFit> joints;
  TorqueTraces traces;
  std::vector<std::string> warnings, notes;
};

inline constexpr int most_identified_joints = 64;

/// From the workspace's log. Throws Error if that has no torques, too little motion, or torques
/// that the robot cannot explain. `report_progress` is given the share done, and may throw to stop.
Identification identify(const Workspace& workspace, const IdentifyOptions& options,
                        const ComputeOptions& compute,
                        const std::function<void(double)>& report_progress = {});

void apply(const Identification& found, Workspace& workspace);

/// "2.001 ± 0.004 kg"
std::string amount_text(const Estimate& estimate);
/// "link2.Ixx − link2.Iyy + 0.1 link3.m"
std::string formula_of(const Estimate& estimate);
/// What was found, in a sentence or two.
std::string summary_of(const Identification& found);
nlohmann::ordered_json report_json(const Identification& found, const Workspace& workspace);

/// Writes the robot's own file with what was found, and returns notes on what it could not hold.
std::vector<std::string> write_identified_urdf(const std::filesystem::path& path,
                                               const Identification& found, Workspace workspace);

}  // namespace kinescope
