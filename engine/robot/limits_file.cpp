#include "engine/robot/limits_file.hpp"

#include <yaml-cpp/yaml.h>

#include <numbers>
#include <regex>
#include <utility>

#include "engine/io/size_limit.hpp"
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

bool is_true(const YAML::Node& flag) {
  bool value = flag.Scalar() == "1";
  if (!value && flag.Scalar() != "0" && !YAML::convert<bool>::decode(flag, value)) {
    refuse(flag, "a has_..._limits key must be true or false");
  }
  return value;
}

/// The key's number, unless the flag for its kind turns it off.
std::optional<double> read_limit(const YAML::Node& joint, const std::string& kind,
                                 const std::string& key) {
  const auto given = lookup(joint, key);
  const auto is_on = lookup(joint, "has_" + kind + "_limits");
  if (is_on && !is_true(*is_on)) return std::nullopt;
  if (!given) return std::nullopt;
  const std::optional<double> value = parse_number(given->Scalar());
  if (!value) refuse(*given, key + " must be a number such as 1.5");
  const bool is_signed = kind == "position" || kind == "soft" || kind == "deceleration";
  if (*value < 0 && !is_signed) refuse(*given, key + " is negative");
  return *value * (given->Tag() == "!degrees" ? std::numbers::pi / 180 : 1);
}

using Warn = std::function<void(const YAML::Node&, const std::string&)>;

void check_keys(const YAML::Node& joint, const Warn& warn) {
  static const std::regex known(
      "<<|angle_wraparound|k_(position|velocity)|soft_(lower|upper)_limit|min_position|has_soft_"
      "limits|"
      "max_(position|velocity|acceleration|deceleration|jerk|effort)|"
      "has_(position|velocity|acceleration|deceleration|jerk|effort)_limits");
  for (const auto& entry : joint) {
    const std::string key = entry.first.Scalar().substr(0, 64);
    if (!std::regex_match(key, known))
      warn(entry.first, formatted("'{}' is not a known limit, and is ignored", key));
  }
}

void apply(const YAML::Node& given, const Joint& joint, Limits& coordinate, const Warn& warn) {
  if (!given.IsMap()) refuse(given, "a joint takes keys such as max_velocity, indented under it");
  check_keys(given, warn);
  Limits limits = joint.mimic ? Limits{} : coordinate;
  for (const auto& [kind, limit] : {std::pair{"velocity", &Limits::velocity},
                                    {"acceleration", &Limits::acceleration},
                                    {"jerk", &Limits::jerk},
                                    {"effort", &Limits::effort}}) {
    const std::string key = std::string("max_") + kind;
    const double value = read_limit(given, kind, key).value_or(0);
    const auto is_on = lookup(given, formatted("has_{}_limits", kind));
    if (is_on && is_true(*is_on) && !lookup(given, key))
      warn(*is_on, formatted("{} has no {}", joint.name, key));
    if (value > limits.*limit * 1.001) {
      warn(given, formatted("{} of {} is raised from the URDF's {:g} to {:g}", key, joint.name,
                            limits.*limit, value));
    }
    if (value > 0) limits.*limit = rate_limit(value);
  }
  // Moves brake as hard as they accelerate.
  const double braking =
      std::abs(read_limit(given, "deceleration", "max_deceleration").value_or(0));
  limits.acceleration = std::min(limits.acceleration, rate_limit(braking));
  // A file can shorten a joint's travel, but cannot move its stops.
  const double lower = read_limit(given, "position", "min_position").value_or(-unlimited);
  const double upper = read_limit(given, "position", "max_position").value_or(unlimited);
  if (std::max(lower, limits.lower) > std::min(upper, limits.upper)) {
    refuse(given, "min_position and max_position leave the joint nowhere to be");
  }
  if (lower != 0 || upper != 0) {
    limits.lower = std::max(lower, limits.lower);
    limits.upper = std::min(upper, limits.upper);
  }
  narrow_range(limits, read_limit(given, "soft", "soft_lower_limit").value_or(-unlimited),
               read_limit(given, "soft", "soft_upper_limit").value_or(unlimited));
  if (joint.mimic) {
    narrow_limits(coordinate, limits, joint);
  } else {
    coordinate = limits;
  }
}

}  // namespace

void apply_limits_file(const std::filesystem::path& path, Robot& robot) {
  robot.limits = robot.urdf_limits;
  if (const std::string earlier = std::exchange(robot.limits_file, path); !earlier.empty()) {
    std::erase_if(robot.problems,
                  [&](const ModelProblem& old) { return old.text.starts_with(earlier + ':'); });
  }
  const Warn warn = [&](const YAML::Node& node, const std::string& text) {
    robot.problems.push_back(
        {.text = formatted("{}:{}: {}.", path.string(), node.Mark().line + 1, text)});
  };
  try {
    const std::optional<YAML::Node> joints =
        find_joint_limits(YAML::Load(read_file(path, 1e6, "a limits file")));
    if (!joints) throw Error("{}: it has no 'joint_limits:' map of joint names.", path.string());
    size_t applied = 0;
    // Followers come last, since they narrow what their leaders' entries replace.
    for (const bool followers : {false, true}) {
      for (const auto& entry : *joints) {
        const std::optional<int> link = robot.tree.find_joint(entry.first.Scalar());
        const Joint joint = link ? robot.tree.links[*link].joint : Joint{};
        if (joint.velocity_count() == 1 && joint.mimic.has_value() == followers) {
          apply(entry.second, joint, robot.limits[joint.v_index], warn);
          ++applied;
        } else if (joint.velocity_count() != 1 && followers) {
          warn(entry.first,
               formatted("'{}' is not a hinge or slider of this robot", entry.first.Scalar()));
        }
      }
    }
    if (applied == 0) throw Error("{}: it names none of {}'s joints.", path.string(), robot.name);
  } catch (const YAML::Exception& error) {
    throw Error("{}:{}: {}.", path.string(), error.mark.line + 1, error.msg);
  }
}

}  // namespace kinescope
