#include "app/workbench/designer.hpp"

#include "engine/motion/gripper.hpp"
#include "engine/motion/pick_and_place.hpp"
#include "engine/scene/editing.hpp"
#include "kernels/runtime/error.hpp"

namespace kinescope {

bool Designer::is_active() const {
  return !bench_.simulator.is_shown && !bench_.workspace.log && !bench_.dials().empty() &&
         (bench_.topic == Topic::move || bench_.topic == Topic::collision ||
          bench_.topic == Topic::control || bench_.topic == Topic::smoothing);
}

size_t Designer::selected() const {
  const size_t pose = std::min(selected_.value_or(goal()), goal());
  return bench_.topic == Topic::planning && pose > 0 ? goal() : pose;  // A plan has only its ends.
}

std::vector<double>& Designer::configuration(size_t pose) const {
  Move& move = bench_.workspace.move;
  return pose == 0 ? move.start : pose == goal() ? move.goal : move.waypoints[pose - 1].q;
}

void Designer::select(size_t pose) {
  selected_ = pose == goal() ? std::nullopt : std::optional(pose);
  bench_.selected_object.reset();
  bench_.playback.seek(bench_.playback.progress());
  show(pose);
}

void Designer::show(size_t pose) {
  bench_.refresh();
  if (bench_.playback.playing()) return;
  const TimedMove& timed = bench_.timed();
  const bool is_on_the_way = pose < std::min(goal(), timed.arrivals.size());
  bench_.playback.seek(is_on_the_way ? timed.arrivals[pose] / timed.duration() : 1);
}

void Designer::add() {
  const size_t pose = selected();
  std::vector<Waypoint> poses = poses_of(bench_.workspace.move);
  poses.emplace(poses.begin() + pose + 1, poses[pose].q);
  set_poses(bench_.workspace.move, std::move(poses));
  select(pose + 1);
}

void Designer::add_gripper_move() {
  select(kinescope::add_gripper_move(bench_.workspace, selected()));
}

struct Designer::Order {
  using Finder = std::function<std::vector<Waypoint>(const Workspace&, size_t pose)>;

  Workspace workspace;
  size_t pose = 0;
  std::vector<Waypoint> found{};

  static std::shared_ptr<Order> give(Workbench& bench, size_t pose, const char* label,
                                     Finder find) {
    auto order = std::make_shared<Order>(bench.workspace, pose);
    bench.jobs.start(label, [order, find = std::move(find)] {
      return [order, found = find(order->workspace, order->pose)] { order->found = found; };
    });
    return order;
  }
};

void Designer::pick(const std::string& object) {
  order_ = Order::give(
      bench_, selected(), "Finding a grasp",
      [=](const Workspace& of, size_t pose) { return poses_to_pick(of, pose, object); });
}

void Designer::place(const std::optional<std::string>& support) {
  order_ = Order::give(
      bench_, selected(), "Finding a place",
      [=](const Workspace& of, size_t pose) { return poses_to_place(of, pose, support); });
}

void Designer::take_poses() {
  if (order_.use_count() != 1) return;
  const std::shared_ptr<Order> order = std::exchange(order_, nullptr);
  if (order->found.empty()) return;  // Its job has said why.
  if (order->workspace != bench_.workspace)
    return bench_.messages.tell("No poses were added, as there was an edit meanwhile.");
  try {
    select(insert_poses(bench_.workspace, order->pose, order->found));
  } catch (const Error& error) {
    bench_.messages.report(error.what());
  }
}

void Designer::remove() {
  const size_t pose = selected();
  std::vector<Waypoint> poses = poses_of(bench_.workspace.move);
  poses.erase(poses.begin() + pose);
  set_poses(bench_.workspace.move, std::move(poses));
  select(std::min(pose, goal()));
}

void Designer::shift(int way) {
  const size_t pose = selected();
  std::vector<Waypoint> poses = poses_of(bench_.workspace.move);
  // The ends have no room for a route and a pause, so next to them those stay where they are.
  const bool is_by_an_end = std::min(pose, pose + way) == 0 || std::max(pose, pose + way) == goal();
  is_by_an_end ? std::swap(poses[pose].q, poses[pose + way].q)
               : std::swap(poses[pose], poses[pose + way]);
  set_poses(bench_.workspace.move, std::move(poses));
  select(pose + way);
}

bool Designer::reach_for(const Placement& target, Posture posture) {
  bench_.refresh();
  Reach& reach = bench_.preview().timer().reach(bench_.workspace);
  std::vector<double>& q = configuration(selected());
  Reach::Solution found = reach.follow(target, q);
  if (!found.is_reached && posture == Posture::free) {
    if (Reach::Solution other = reach.solve(target, q); other.is_reached) found = std::move(other);
  }
  q = std::move(found.q);
  select(selected());
  return found.is_reached;
}

std::vector<Handover> Designer::possible_handovers() const {
  const Workspace& workspace = bench_.workspace;
  std::vector<Handover> possible;
  for (const SceneObject& object : workspace.scene.objects) {
    if (has_plane(object)) continue;
    std::optional<int> holder = object.holder;
    for (const Waypoint& earlier : std::span(workspace.move.waypoints).first(selected() - 1)) {
      if (earlier.handover && earlier.handover->object == object.name)
        holder = earlier.handover->holder;
    }
    possible.push_back({object.name, holder ? std::nullopt : std::optional(workspace.setup.tool)});
  }
  return possible;
}

const std::vector<Placement>& Designer::tool_poses() {
  bench_.refresh();
  const Preview& preview = bench_.preview();
  // While the preview holds a plan, its revision does not follow the workspace's move.
  const std::uint64_t revision = bench_.topic == Topic::planning ? 0 : preview.revision();
  if (std::exchange(tool_poses_revision_, revision) == revision && revision != 0)
    return tool_poses_;
  tool_poses_.clear();
  for (const Waypoint& pose : poses_of(bench_.workspace.move)) {
    tool_poses_.push_back(
        placement_in(link_poses_at(preview.kernels().tree(), pose.q), bench_.workspace.setup.tool));
  }
  return tool_poses_;
}

int Designer::tool_freedoms() const {
  const auto& links = bench_.robot().tree.links;
  int freedoms = 0;
  for (int link = bench_.workspace.setup.tool; link >= 0; link = links[link].parent) {
    if (links[link].joint.type == JointType::floating) continue;
    freedoms += std::ranges::count(bench_.dials(), link, &Dial::link);
  }
  return freedoms;
}

template <class Kind>
std::shared_ptr<Kind> Designer::follow(Study<Kind>& study, bool& is_wanted) {
  if (study.has_failed()) is_wanted = false;
  std::shared_ptr<Kind> ready = study.follow(bench_, is_wanted && is_active());
  if (ready) ready->follow(bench_.preview());
  return ready;
}

void Designer::follow() {
  take_poses();
  bench_.refresh();
  if (std::exchange(robot_, &bench_.robot()) != &bench_.robot()) selected_.reset();
  fan_ = follow(fan_study_, wants_fan);
  cloud_ = follow(cloud_study_, wants_cloud);
}

}  // namespace kinescope
