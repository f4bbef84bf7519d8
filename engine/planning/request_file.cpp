#include "engine/planning/request_file.hpp"

#include <numbers>

#include "engine/io/text.hpp"
#include "engine/motion/violation.hpp"
#include "engine/planning/planning.hpp"
#include "engine/robot/coordinates.hpp"
#include "engine/scene/message_frames.hpp"
#include "engine/scene/message_shapes.hpp"
#include "engine/scene/scene_file.hpp"
#include "engine/scene/state_message.hpp"
#include "kernels/runtime/profiler.hpp"

namespace kinescope::planning {
namespace {

namespace fs = std::filesystem;
using std::numbers::pi;

constexpr std::string_view request_keys =
    "start_state goal_constraints group_name allowed_planning_time max_velocity_scaling_factor "
    "max_acceleration_scaling_factor path_constraints trajectory_constraints workspace_parameters "
    "reference_trajectories pipeline_id planner_id num_planning_attempts smoothness_level "
    "max_cartesian_speed cartesian_speed_limited_link cartesian_speed_end_effector_link";
constexpr std::string_view constraint_lists =
    "joint_constraints position_constraints orientation_constraints visibility_constraints";
constexpr double largest = 1e6;
/// How far two readings of one position may differ.
constexpr double agreement = 1e-3;

double number_or_zero(const YamlValue& value, double low = -1e300) {
  return value.is_given() ? value.number(low, 1e300) : 0;
}

const YamlValue& as_constraints(const YamlValue& value) {
  return value.with_keys(formatted("name {}", constraint_lists));
}

bool constrains(const YamlValue& constraints) {
  as_constraints(constraints);
  return std::ranges::any_of(split(constraint_lists),
                             [&](auto list) { return !constraints[list].items().empty(); });
}

void refuse_rules_for_the_way(const YamlValue& message) {
  std::vector<YamlValue> all =
      message["trajectory_constraints"].with_keys("constraints")["constraints"].items();
  all.push_back(message["path_constraints"]);
  for (const YamlValue& constraints : all) {
    if (constrains(constraints))
      constraints.refuse("the planners keep no constraints along the way. Remove these");
  }
  if (const YamlValue speed = message["max_cartesian_speed"]; number_or_zero(speed) > 0)
    speed.refuse("a link's speed cannot be limited. Set it to 0, and use the scaling factors");
}

bool are_close(const Placement& a, const Placement& b) {
  double gap = glm::distance(a.translation, b.translation);
  for (int k = 0; k < 3; ++k) gap = std::max(gap, glm::distance(a.rotation[k], b.rotation[k]));
  return gap < 1e-5;
}

/// A joint's name and position, as a state or a goal gives them.
struct Setting {
  YamlValue name;
  double position;
  double below = 0, above = 0;  ///< Tolerances.
};

class Reader {
 public:
  Reader(const fs::path& path, const YamlValue& message, Workspace& workspace)
      : path_(path),
        message_(message.with_keys(request_keys)),
        workspace_(workspace),
        robot_(*workspace.robot),
        tree_(robot_.tree),
        mounting_{rotation_from_rpy(workspace.setup.base_rpy), workspace.setup.base_position} {}

  std::vector<std::string> read(std::optional<int> group) {
    refuse_rules_for_the_way(message_);
    if (!group) group = named_group();
    if (group) workspace_.choose_group(group);
    read_start(message_["start_state"]);
    read_goal(message_["goal_constraints"]);
    read_time_and_speed();
    if (!fixed_.empty())
      note("These joints are fixed in the model, and stay as it has them: {}.", join(fixed_));
    workspace_.log.reset();
    workspace_.move.waypoints.clear();
    workspace_.move.route = Route::joint;
    return std::move(notes_);
  }

 private:
  template <class... Args>
  void note(std::format_string<Args...> format, Args&&... args) {
    notes_.push_back(formatted(format, std::forward<Args>(args)...));
  }

  std::optional<int> named_group() const {
    const YamlValue name = message_["group_name"];
    if (!name.is_given()) return std::nullopt;
    try {
      return find_group(robot_, name.text());
    } catch (const Error& error) {
      name.refuse(formatted("{} Or choose another with --group", error.what()));
    }
  }

  int link_named(const YamlValue& name) const {
    if (const std::optional<int> link = tree_.find_link(name.text())) return *link;
    name.refuse(formatted("{} has no link '{:.80}'. Give 'link_name' as one of: {}", robot_.name,
                          name.text(), join(tree_.links, &Link::name)));
  }

  [[noreturn]] void refuse_joint(const YamlValue& name) const {
    name.refuse(formatted("{} has no hinge or slider '{:.80}'. Use: {}", robot_.name, name.text(),
                          join(joint_names(tree_, tree_.independent_joints()))));
  }

  /// By the link of the independent joint that each sets. A follower sets a leader that is not
  /// named.
  std::map<int, Setting> by_leader(const std::vector<Setting>& settings) {
    std::map<int, Setting> leaders;
    std::vector<std::pair<const Joint*, Setting>> followers;
    for (const Setting& setting : settings) {
      const std::optional<int> link = tree_.find_joint(setting.name.text());
      if (!link || tree_.links[*link].joint.position_count() > 1) refuse_joint(setting.name);
      const Joint& joint = tree_.links[*link].joint;
      if (joint.type == JointType::fixed) {
        fixed_.insert(joint.name);
      } else if (joint.mimic) {
        followers.emplace_back(&joint, setting);
      } else if (!leaders.emplace(*link, setting).second) {
        setting.name.refuse(formatted("joint '{}' is given twice. Keep one", joint.name));
      }
    }
    for (const auto& [joint, setting] : followers) {
      const auto& [leader, multiplier, offset] = *joint->mimic;
      if (multiplier != 0)
        leaders.emplace(leader, Setting{setting.name, (setting.position - offset) / multiplier});
      const double actual =
          offset + (multiplier == 0 ? 0 : multiplier * leaders.at(leader).position);
      if (std::abs(actual - setting.position) > agreement) {
        note("{} follows {}, so it is at {:g}, not at {:g}.", joint->name,
             tree_.links[leader].joint.name, actual, setting.position);
      }
    }
    return leaders;
  }

  void read_start(const YamlValue& state) {
    const StateMessage message(state);
    read_joint_state(message);
    for (size_t i = 0; i < message.transforms.size(); ++i)
      read_transform(message.multiple_names[i], message.transforms[i]);
    workspace_.scene =
        with_held_objects(std::move(workspace_.scene), path_, state, robot_, mounting_);
  }

  void read_joint_state(const StateMessage& message) {
    message.require_positions();
    const std::vector<YamlValue>&names = message.names, &positions = message.positions;
    std::vector<Setting> known;
    std::vector<YamlValue> strangers;
    for (size_t i = 0; i < names.size(); ++i) {
      if (tree_.find_joint(names[i].text())) {
        known.push_back({names[i], positions[i].number(-largest, largest)});
      } else {
        strangers.push_back(names[i]);
      }
    }
    const std::map<int, Setting> given = by_leader(known);
    for (const auto& [link, setting] : given)
      workspace_.move.start[tree_.links[link].joint.q_index] = setting.position;

    std::vector<int> missing = workspace_.moving_joints();
    std::erase_if(missing, [&](int link) {
      return given.contains(link) || tree_.links[link].joint.position_count() > 1;
    });
    // A state may have a gripper that the model lacks. But with a joint missing, it is a
    // misspelling.
    if (!strangers.empty() && !missing.empty()) refuse_joint(strangers[0]);
    if (!strangers.empty())
      note("{} lacks these joints of the start: {}.", robot_.name,
           join(strangers, &YamlValue::text));
    if (!missing.empty()) {
      note("The request gives no start for these, so they start as they were: {}.",
           join(joint_names(tree_, missing)));
    }
    const auto moves = [](const YamlValue& rate) { return std::abs(number_or_zero(rate)) > 0.01; };
    if (std::ranges::any_of(message.singles["velocity"].items(), moves))
      note("The request's start is in motion, but a plan starts at rest.");
  }

  /// A name that the model lacks is the SRDF's virtual joint.
  void read_transform(const YamlValue& name, const YamlValue& transform) {
    const int link = tree_.find_joint(name.text()).value_or(0);
    const Joint& joint = tree_.links[link].joint;
    Placement place = transform_of(transform);
    if (link == 0 && joint.type == JointType::fixed) {
      if (are_close(place, {}) || are_close(place, mounting_)) return;
      const glm::dvec3 &at = place.translation,
                       rpy = glm::eulerAngles(glm::quat_cast(place.rotation));
      transform.refuse(
          formatted("it moves a base that is fixed. Mount the robot there, with --base "
                    "{:.7g},{:.7g},{:.7g},{:.7g},{:.7g},{:.7g}",
                    at.x, at.y, at.z, rpy.x, rpy.y, rpy.z));
    }
    if (link == 0) place = inverse(mounting_) * place;
    double* q = workspace_.move.start.data() + joint.q_index;
    if (joint.type == JointType::fixed) {
      fixed_.insert(joint.name);
    } else if (joint.has_quaternion()) {
      if (joint.type == JointType::floating) q = std::copy_n(&place.translation.x, 3, q);
      const glm::dquat turn = glm::quat_cast(place.rotation);
      std::ranges::copy(std::array{turn.x, turn.y, turn.z, turn.w}, q);
    } else if (joint.type == JointType::planar && joint.axis == glm::dvec3(0, 0, 1)) {
      const double angle = std::atan2(place.rotation[0].y, place.rotation[0].x);
      std::ranges::copy(std::array{place.translation.x, place.translation.y, angle}, q);
    } else {
      name.refuse(formatted("a transform cannot place '{}'. Give it in 'joint_state'", joint.name));
    }
  }

  void read_goal(const YamlValue& list) {
    const std::vector<YamlValue> goals = list.items();
    if (goals.empty() || !constrains(goals[0]))
      list.refuse("it has no goal. Give 'goal_constraints' some joint or position constraints");
    if (goals.size() > 1) note("Of the request's {} goals, the first is taken.", goals.size());
    const YamlValue& goal = goals[0];
    if (!goal["visibility_constraints"].items().empty())
      goal["visibility_constraints"].refuse("a goal cannot be one of visibility. Remove these");
    const std::vector<YamlValue> joints = goal["joint_constraints"].items();
    const std::vector<YamlValue> positions = goal["position_constraints"].items();
    const std::vector<YamlValue> turns = goal["orientation_constraints"].items();
    if (!joints.empty() && !(positions.empty() && turns.empty()))
      goal.refuse("a goal has both joints and a pose. Keep one kind");
    if (joints.empty() && (positions.size() != 1 || turns.size() > 1))
      goal.refuse("a pose goal needs one position constraint, and at most one of orientation");

    workspace_.move.goal = workspace_.move.start;
    workspace_.planning.pose_goal.reset();
    if (joints.empty()) return read_pose_goal(positions[0], turns);
    read_joint_goal(joints);
  }

  void read_joint_goal(const std::vector<YamlValue>& constraints) {
    std::vector<Setting> settings;
    for (const YamlValue& entry : constraints) {
      entry.with_keys("joint_name position tolerance_above tolerance_below weight");
      settings.push_back({entry["joint_name"], entry["position"].number(-largest, largest),
                          number_or_zero(entry["tolerance_below"], 0),
                          number_or_zero(entry["tolerance_above"], 0)});
    }
    const std::vector<int> moving = workspace_.moving_joints();
    const std::vector<Limits> limits = workspace_.limits();
    for (const auto& [link, setting] : by_leader(settings)) {
      const Joint& joint = tree_.links[link].joint;
      const double start = workspace_.move.start[joint.q_index];
      // As in MoveIt, whole turns of a joint with no stops count for nothing.
      const double turns = joint.type == JointType::continuous
                               ? std::round((setting.position - start) / (2 * pi))
                               : 0;
      const double wanted = setting.position - 2 * pi * turns;
      const auto is_near = [&](double position, double slack) {
        return position >= wanted - setting.below - slack &&
               position <= wanted + setting.above + slack;
      };
      if (std::ranges::count(moving, link) > 0) {
        const Limits& own = limits[joint.v_index];
        const double legal = std::clamp(wanted, own.lower, own.upper);
        workspace_.move.goal[joint.q_index] = is_near(legal, position_tolerance) ? legal : wanted;
      } else if (!is_near(start, agreement)) {
        setting.name.refuse(
            formatted("the goal moves '{}', which group '{}' lacks. Name a group that has it",
                      joint.name, robot_.groups[*workspace_.move.group].name));
      }
    }
  }

  /// It aims at the middle of the region, which meets any tolerance.
  void read_pose_goal(const YamlValue& position, const std::vector<YamlValue>& turns) {
    const YamlValue state = message_["start_state"];
    MessageFrames frames(state, state["fixed_frame_transforms"], robot_, mounting_);
    for (const SceneObject& object : workspace_.scene.objects) {
      if (!object.holder) frames.add(object.name, object.placement);
    }
    position.with_keys("header link_name target_point_offset constraint_region weight");
    const YamlValue region = position["constraint_region"];
    const std::vector<YamlValue> poses =
        region.with_keys("primitives primitive_poses meshes mesh_poses")["primitive_poses"].items();
    if (poses.empty())
      region.refuse(
          "a position's 'constraint_region' needs a primitive, and its pose in 'primitive_poses'");
    PoseGoal goal{.link = link_named(position["link_name"]),
                  .offset = point_of(position["target_point_offset"]),
                  .position_only = true};
    goal.target.translation = frames.find(position["header"]) * pose_of(poses[0]).translation;

    for (const YamlValue& turn : turns) {
      turn.with_keys(
          "header orientation link_name absolute_x_axis_tolerance absolute_y_axis_tolerance "
          "absolute_z_axis_tolerance parameterization weight");
      if (link_named(turn["link_name"]) != goal.link)
        turn["link_name"].refuse("a goal's position and orientation are of two links. Use one");
      goal.target.rotation =
          frames.find(turn["header"]).rotation * rotation_of(turn["orientation"]);
      goal.position_only = std::ranges::all_of(std::string_view("xyz"), [&](char axis) {
        const std::string key = formatted("absolute_{}_axis_tolerance", axis);
        return number_or_zero(turn[key]) >= 3.14;
      });
    }
    workspace_.planning.pose_goal = goal;
  }

  /// Zero is the message's way to say nothing.
  void read_time_and_speed() {
    if (const double time = number_or_zero(message_["allowed_planning_time"], 0); time > 0)
      workspace_.planning.time_limit = std::min(time, longest_time_limit);
    const auto share_of = [&](const char* key) {
      const double share = message_[key].is_given() ? message_[key].number(0, 1) : 0;
      return share > 0 ? share : unlimited;
    };
    const double velocity = share_of("max_velocity_scaling_factor");
    const double acceleration = share_of("max_acceleration_scaling_factor");
    const double least = std::min(velocity, acceleration);
    if (least == unlimited) return;
    workspace_.move.speed = least;
    if (least < 1 && velocity != acceleration)
      note("The smaller scaling factor, {:g}, is used for both velocity and acceleration.", least);
  }

  const fs::path& path_;
  YamlValue message_;
  Workspace& workspace_;
  const Robot& robot_;
  const Tree& tree_;
  Placement mounting_;
  std::set<std::string> fixed_;
  std::vector<std::string> notes_;
};

}  // namespace

std::vector<std::string> apply_request(const fs::path& path, Workspace& workspace,
                                       std::optional<int> group) {
  const profiler::Range range(profiler::Domain::work, "read a request");
  const YamlTree tree(path, "request");
  try {
    // MoveIt's service and its action have the message under a key.
    YamlValue message = tree.root();
    for (const char* key : {"motion_plan_request", "request"}) {
      if (message[key].is_given()) message = message.with_keys(key)[key];
    }
    Workspace edited = workspace;
    std::vector<std::string> notes = Reader(path, message, edited).read(group);
    workspace = std::move(edited);
    return notes;
  } catch (const YamlFault& fault) {
    throw fault.in_file(path);
  }
}

bool is_request_file(const fs::path& path) {
  return is_yaml_with_any_key(path, formatted("{} motion_plan_request request", request_keys));
}

}  // namespace kinescope::planning
