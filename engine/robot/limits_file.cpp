#include "engine/robot/limits_file.hpp"

#include <yaml-cpp/yaml.h>

#include <numbers>

#include "engine/io/files.hpp"
#include "engine/io/text.hpp"
#include "kernels/runtime/error.hpp"

namespace kinescope {
namespace {

[[noreturn]] void refuse(const YAML::Node& node, const std::string& reason) {
  throw YAML::Exception(node.Mark(), reason);
}

/// ROS 2 parameter files nest the map under a node's name and `ros__parameters`.
std::optional<YAML::Node> find_joint_limits(const YAML::Node& node, int depth = 0) {
  if (!node.IsMap() || depth > 3) return std::nullopt;
  if (YAML::Node found = node["joint_limits"]; found && found.IsMap()) return found;
  for (const auto& entry : node) {
    if (auto found = find_joint_limits(entry.second, depth + 1)) return found;
  }
  return std::nullopt;
}

/// A key of a map, or of the maps that it merges with `<<`, which yaml-cpp leaves to its callers.
std::optional<YAML::Node> lookup(const YAML::Node& map, const std::string& key, int depth = 0) {
  if (depth > 8) return std::nullopt;
  if (map.IsSequence()) {
    for (const YAML::Node& merged : map) {
      if (auto found = lookup(merged, key, depth + 1)) return found;
    }
  }
  if (!map.IsMap()) return std::nullopt;
  if (map[key]) return map[key];
  return map["<<"] ? lookup(map["<<"], key, depth + 1) : std::nullopt;
}

std::optional<double> read_limit(const YAML::Node& joint, const std::string& kind,
                                 const char* end) {
  const auto given = lookup(joint, end + kind);
  const auto is_on = lookup(joint, "has_" + kind + "_limits");
  if (!given || (is_on && !is_on->as<bool>())) return std::nullopt;
  const std::optional<double> value = parse_number(given->Scalar());
  if (!value) refuse(*given, std::format("{}{} must be a number such as 1.5", end, kind));
  if (*value < 0 && kind != "position") refuse(*given, std::format("{}{} is negative", end, kind));
  return *value * (given->Tag() == "!degrees" ? std::numbers::pi / 180 : 1);
}

void apply(const YAML::Node& given, const Joint& joint, Limits& coordinate) {
  if (!given.IsMap()) refuse(given, "a joint takes keys such as max_velocity, indented under it");
  Limits limits = joint.mimic ? Limits{} : coordinate;
  for (const auto& [kind, limit] : {std::pair{"velocity", &Limits::velocity},
                                    {"acceleration", &Limits::acceleration},
                                    {"jerk", &Limits::jerk},
                                    {"effort", &Limits::effort}}) {
    const double value = read_limit(given, kind, "max_").value_or(0);
    if (value > 0) limits.*limit = rate_limit(value);
  }
  // A file can shorten a joint's travel, but cannot move its stops.
  const double lower = read_limit(given, "position", "min_").value_or(-unlimited);
  const double upper = read_limit(given, "position", "max_").value_or(unlimited);
  if (std::max(lower, limits.lower) > std::min(upper, limits.upper)) {
    refuse(given, "min_position and max_position leave the joint nowhere to be");
  }
  if (lower != 0 || upper != 0) {
    limits.lower = std::max(lower, limits.lower);
    limits.upper = std::min(upper, limits.upper);
  }
  if (joint.mimic) {
    narrow_limits(coordinate, limits, joint);
  } else {
    coordinate = limits;
  }
}

}  // namespace

void apply_limits_file(const std::filesystem::path& path, Robot& robot) {
  try {
    const std::optional<YAML::Node> joints = find_joint_limits(YAML::Load(read_file(path)));
    if (!joints) throw Error("{}: it has no 'joint_limits:' map of joint names.", path.string());
    size_t applied = 0;
    // Followers come last, since they narrow what their leaders' entries replace.
    for (const bool followers : {false, true}) {
      for (const auto& entry : *joints) {
        const std::optional<int> link = robot.tree.find_joint(entry.first.Scalar());
        const Joint joint = link ? robot.tree.links[*link].joint : Joint{};
        if (joint.velocity_count() == 1 && joint.mimic.has_value() == followers) {
          apply(entry.second, joint, robot.limits[joint.v_index]);
          ++applied;
        } else if (joint.velocity_count() != 1 && followers) {
          robot.warnings.push_back(
              std::format("{}:{}: '{}' is not a hinge or slider of this robot.", path.string(),
                          entry.first.Mark().line + 1, entry.first.Scalar()));
        }
      }
    }
    if (applied == 0) throw Error("{}: it names none of {}'s joints.", path.string(), robot.name);
  } catch (const YAML::Exception& error) {
    throw Error("{}:{}: {}.", path.string(), error.mark.line + 1, error.msg);
  }
}

}  // namespace kinescope
