#include "engine/collision/robot_shapes.hpp"

#include "engine/collision/cached_fit.hpp"
#include "engine/collision/usual_pairs.hpp"
#include "kernels/runtime/formatted.hpp"

namespace kinescope {

const std::vector<LinkSolids>& RobotShapes::solids(const Robot& robot) {
  std::call_once(reading_, [&] {
    solids_ = read_link_solids(robot);
    for (size_t link = 0; link < solids_.size(); ++link) {
      const std::string& name = robot.tree.links[link].name;
      const LinkSolids& own = solids_[link];
      if (!own.problem.empty()) {
        problems_.push_back(formatted("Link '{}' lacks a shape: {}", name, own.problem));
      } else if (!own.passed_over.empty()) {
        substitutions_.push_back(
            formatted("Link '{}' is checked by its visuals: {}", name, own.passed_over));
      }
    }
  });
  return solids_;
}

const std::vector<Part>& RobotShapes::parts(const Robot& robot, std::optional<int> sphere_count) {
  if (has_parts(sphere_count)) {
    const std::scoped_lock turn(fits_turn_);
    return fits_.at(sphere_count);
  }
  std::vector<Part> parts;
  for (int link = 0; const LinkSolids& own : solids(robot)) {
    if (!own.solids.empty()) parts.push_back({robot.tree.links[link].name, link, own.solids});
    ++link;
  }
  fit_or_recall_spheres(parts, sphere_count.value_or(std::clamp<int>(8 * parts.size(), 16, 320)));
  const std::scoped_lock turn(fits_turn_);
  return fits_.try_emplace(sphere_count, std::move(parts)).first->second;
}

bool RobotShapes::has_parts(std::optional<int> sphere_count) {
  const std::scoped_lock turn(fits_turn_);
  return fits_.contains(sphere_count);
}

const UsualPairs& RobotShapes::usual_pairs(const Robot& robot) {
  std::call_once(choosing_,
                 [&] { usual_pairs_ = find_usual_pairs(robot, solids(robot), parts(robot)); });
  return usual_pairs_;
}

const std::vector<std::string>& RobotShapes::problems(const Robot& robot) {
  solids(robot);
  return problems_;
}

const std::vector<std::string>& RobotShapes::substitutions(const Robot& robot) {
  solids(robot);
  return substitutions_;
}

}  // namespace kinescope
