#include "app/workbench/inspector.hpp"

#include "engine/collision/world_of.hpp"

namespace kinescope {

void Inspector::follow_robot() {
  if (std::exchange(robot_, bench_.workspace.robot) == bench_.workspace.robot) return;
  situation_.reset();
  curve_ = {};
  curve_checker_ = std::make_shared<Checker>();
  const std::vector<Dial> dials = slice_dials();
  const auto is_base = [&](const Dial& dial) {
    return robot_->tree.links[dial.link].joint.type == JointType::floating;
  };
  const int first = std::min<int>(std::ranges::count_if(dials, is_base), std::ssize(dials) - 2);
  slice_axes = {std::max(first, 0), std::max(first, 0) + 1};
}

void Inspector::follow_situation() {
  const Workspace& workspace = bench_.workspace;
  const Scene& scene = bench_.shown_scene();
  const std::pair now(bench_.preview().revision(), &scene);
  if (std::exchange(followed_, now) == now && situation_) return;
  // An edit of the move alone leaves it, and with it all that the studies have done.
  const bool is_same_world =
      situation_ && world_made_for_ == std::tie(scene, workspace.sphere_count);
  if (is_same_world && setup_ == workspace.setup && situation_->field == workspace.field) return;
  situation_ =
      situation_of(workspace, is_same_world ? situation_->world
                                            : world_of(*robot_, scene, workspace.sphere_count));
  world_made_for_ = {scene, workspace.sphere_count};
  setup_ = workspace.setup;
}

void Inspector::follow() {
  bench_.refresh();
  follow_robot();
  proximity_ =
      proximity_study_.follow(bench_, can_move() && !bench_.simulator.is_shown, Device::cpu);
  if (proximity_) {
    follow_situation();
    proximity_->follow(situation_, bench_.shown_configuration());
  } else {
    situation_.reset();
  }

  const int dials = slice_dials().size();
  if (std::max(slice_axes[0], slice_axes[1]) >= dials) slice_axes = {0, 1};
  slice_ = slice_study_.follow(bench_, situation_ && bench_.topic == Topic::collision && dials > 1);
}

std::string_view Inspector::problem() const {
  if (!can_move()) return "There are no joints that move.";
  return proximity_study_.has_failed() ? "The robot's shapes could not be prepared." : "";
}

const std::optional<ClearanceCurve>& Inspector::clearance_curve() {
  curve_.ask(bench_.jobs, "Measuring clearance", bench_.preview().revision(), [&] {
    return [of = bench_.preview().workspace(), timed = bench_.timed(), checker = curve_checker_] {
      return clearance_along(of, timed, *checker);
    };
  });
  return curve_.answer();
}

void Inspector::fit_spheres(std::optional<int> count) {
  bench_.jobs.start("Fitting spheres",
                    [&bench = bench_, count, robot = robot_, fits = fits_, request = ++*fits_] {
                      robot->shapes->parts(*robot, count);
                      return [&bench, count, robot, fits, request] {
                        if (request == *fits && robot == bench.workspace.robot)
                          bench.workspace.sphere_count = count;
                      };
                    });
}

void Inspector::toggle_pair(size_t a, size_t b) {
  const World& world = *situation_->world;
  const NamePair pair = name_pair(world.parts[a].name, world.parts[b].name);
  Scene unedited = bench_.shown_scene();
  unedited.allowed[pair] = false;
  if (const std::string reason = why_allowed(*robot_, unedited, world.parts[a], world.parts[b]);
      !reason.empty()) {
    return bench_.messages.tell(
        formatted("{} and {} cannot be checked, as {}.", pair.first, pair.second, reason));
  }
  unedited.allowed.erase(pair);
  const bool is_usually_allowed =
      !why_allowed(*robot_, unedited, world.parts[a], world.parts[b]).empty();
  std::map<NamePair, bool>& allowed = bench_.workspace.scene.allowed;
  allowed.erase(pair);
  if (world.checks(a, b) != is_usually_allowed) allowed[pair] = world.checks(a, b);
}

std::vector<Dial> Inspector::slice_dials() const {
  std::vector<Dial> dials = bench_.dials();
  std::erase_if(dials, [&](const Dial& dial) {
    return !ConfigurationSlice::can_span(bench_.robot().tree, dial);
  });
  return dials;
}

}  // namespace kinescope
