#pragma once

#include <array>
#include <span>
#include <string_view>
#include <vector>

namespace kinescope::sensor {

enum class StageKind {
  constant_noise,
  pixel_noise,
  grayscale,
  antialias,
  gaussian_blur,
  network_input,
  normalize,
  network_output,
  beam_mean,
  beam_strongest,
  lidar_clip,
  point_cloud,
  lidar_noise,
};

struct Parameter {
  std::string_view name;
  std::string_view summary;
  double usual = 0;
  double least = 0;
  double most = 1;
  std::string_view unit{};  ///< "m", "rad" or none.
  bool is_whole = false;
  std::vector<std::string_view> words{};  ///< What 0, 1 and so on are called, if it is a choice.
};

/// All that files, commands and panels need to know of a kind of stage.
struct StageInfo {
  StageKind kind;
  std::string_view name;  ///< Its kernel's, in the registry.
  std::string_view summary;
  std::vector<Parameter> parameters{};

  bool is_for_lidar() const { return kind >= StageKind::beam_mean; }
};

/// In the order of StageKind.
std::span<const StageInfo> stage_infos();
const StageInfo& info_of(StageKind kind);
/// Throws Error with the known names.
const StageInfo& find_stage(std::string_view name);

struct Stage {
  StageKind kind;
  bool is_on = true;
  std::array<double, 4> values{};  ///< In the order of its parameters.

  /// With its usual values.
  explicit Stage(StageKind of);
  const StageInfo& info() const { return info_of(kind); }
  /// A parameter's, by name. Throws Error with the known names.
  double& operator[](std::string_view parameter);
  double operator[](std::string_view parameter) const;
  bool operator==(const Stage&) const = default;
};

/// Throws Error, naming the parameter and its range.
void check_values(const Stage& stage);

}  // namespace kinescope::sensor
