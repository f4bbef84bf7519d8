#include "engine/scene/message_frames.hpp"

#include "engine/robot/summary.hpp"
#include "engine/scene/message_shapes.hpp"

namespace kinescope {
namespace {

/// ROS 1 may put a slash in front.
std::string_view name_of(const YamlValue& frame) {
  return frame.text().substr(frame.text().starts_with('/') ? 1 : 0);
}

YamlValue frame_of(const YamlValue& header) {
  return header.with_keys("frame_id stamp seq")["frame_id"];
}

}  // namespace

MessageFrames::MessageFrames(const YamlValue& robot_state, const YamlValue& fixed_transforms,
                             const Robot& robot, const Placement& mounting)
    : tree_(robot.tree), home_poses_(link_poses_at(tree_, robot.home)) {
  const StateMessage state(robot_state);
  const Placement world = read_state(state, robot, mounting);
  add("", world);
  // MoveIt labels its states with the planning frame.
  for (const YamlValue& part : {state.singles, state.multiples})
    add(std::string(name_of(frame_of(part["header"]))), world);
  read_fixed(fixed_transforms, world);
}

/// Returns where the planning frame is.
Placement MessageFrames::read_state(const StateMessage& state, const Robot& robot,
                                    const Placement& mounting) {
  // A joint of several coordinates stays neutral, and its transform goes into its origin.
  Tree posed = tree_;
  std::vector<double> q = tree_.neutral_configuration();
  const auto& [singles, multiples, names, positions, joints, transforms] = state;
  if (!positions.empty()) state.require_positions();
  for (const int link : tree_.independent_joints()) {
    const Joint& joint = tree_.links[link].joint;
    if (joint.position_count() == 1) q[joint.q_index] = robot.home[joint.q_index];
  }
  for (size_t i = 0; i < positions.size(); ++i) {
    const std::optional<int> link = tree_.find_joint(names[i].text());
    const Joint joint = link ? tree_.links[*link].joint : Joint{};
    if (!joint.independent() || joint.position_count() != 1) continue;
    q[joint.q_index] = positions[i].number(-1e6, 1e6);
    given_joints_.insert(*link);
  }

  std::optional<Placement> base;
  for (size_t i = 0; i < joints.size(); ++i) {
    const int link = tree_.find_joint(joints[i].text()).value_or(0);
    given_joints_.insert(link);
    if (link > 0) {
      posed.links[link].origin = posed.links[link].origin * transform_of(transforms[i]);
    } else if (std::exchange(base, transform_of(transforms[i]))) {
      joints[i].refuse(formatted("{} has no joint '{:.40}', and only one can place its base",
                                 robot.name, joints[i].text()));
    }
  }
  const bool floats = tree_.links[0].joint.type == JointType::floating;
  posed.links[0].origin = floats ? base.value_or(Placement{}) : mounting;
  link_poses_ = link_poses_at(posed, q);
  // A fixed base is where the workspace has it, so a scene that has it elsewhere moves instead.
  return floats || !base || *base == Placement{} ? Placement{} : mounting * inverse(*base);
}

void MessageFrames::read_fixed(const YamlValue& transforms, const Placement& world) {
  const auto ends_of = [](const YamlValue& entry) {
    entry.with_keys("header child_frame_id transform");
    return std::pair(std::string(name_of(frame_of(entry["header"]))),
                     std::string(name_of(entry["child_frame_id"])));
  };
  // MoveIt lists the planning frame as a transform to itself.
  for (const YamlValue& entry : transforms.items()) {
    const auto [frame, child] = ends_of(entry);
    if (frame == child || frame.empty()) add(child, world * transform_of(entry["transform"]));
  }
  add("world", world);
  // MoveIt has the planning frame as the child, and tf as the header's. Both give the other's pose.
  for (const YamlValue& entry : transforms.items()) {
    const auto [frame, child] = ends_of(entry);
    const auto is_known = [&](const std::string& name) {
      return tree_.find_link(name) || others_.contains(name);
    };
    if (is_known(frame) && is_known(child)) continue;
    if (const auto parent = look_up(is_known(child) ? child : frame, entry))
      add(is_known(child) ? frame : child, *parent * transform_of(entry["transform"]));
  }
}

void MessageFrames::add(const std::string& name, const Placement& placement) {
  others_.emplace(name, placement);
}

std::optional<Placement> MessageFrames::look_up(std::string_view name,
                                                const YamlValue& place) const {
  if (const std::optional<int> link = tree_.find_link(name)) return of_link(*link, place);
  const auto found = others_.find(name);
  return found != others_.end() ? std::optional(found->second) : std::nullopt;
}

Placement MessageFrames::of_link(int link, const YamlValue& place) const {
  for (int above = link; above >= 0; above = tree_.links[above].parent) {
    const Joint& joint = tree_.links[above].joint;
    const int leader = joint.mimic ? joint.mimic->leader : above;
    if (joint.type == JointType::fixed || given_joints_.contains(leader)) continue;
    place.refuse(formatted("where '{}' is depends on joint '{}'. Give that in 'joint_state'",
                           tree_.links[link].name, tree_.links[leader].joint.name));
  }
  return placement_in(link_poses_, link);
}

Placement MessageFrames::find(const YamlValue& header, std::optional<int> link) const {
  const YamlValue frame = frame_of(header);
  const std::optional<int> named = tree_.find_link(name_of(frame));
  if (link && (name_of(frame).empty() || named == link)) return {};
  if (link && named && mover_of(tree_, *link) == mover_of(tree_, *named))
    return inverse(placement_in(link_poses_, *link)) * placement_in(link_poses_, *named);
  const std::optional<Placement> found = look_up(name_of(frame), frame);
  if (!found) {
    frame.refuse(formatted(
        "its frame '{:.80}' is not the world, a link or an earlier object. Use '{}', or tie it to "
        "that in 'fixed_frame_transforms'",
        frame.text(), tree_.links[0].name));
  }
  return link ? inverse(of_link(*link, frame)) * *found : *found;
}

bool MessageFrames::is_robot_behind(const Placement& plane) const {
  double sum = 0;
  double highest = -unlimited;
  for (int link = 0; link < std::ssize(tree_.links); ++link) {
    const auto height_in = [&](const std::vector<double>& poses) {
      return (inverse(plane) * placement_in(poses, link).translation).z;
    };
    sum += height_in(link_poses_);
    highest = std::max({highest, height_in(link_poses_), height_in(home_poses_)});
  }
  return (tree_.floats() ? highest : sum) < 0;
}

}  // namespace kinescope
