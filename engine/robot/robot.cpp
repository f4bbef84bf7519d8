#include "engine/robot/robot.hpp"

#include <algorithm>

#include "engine/io/text.hpp"
#include "kernels/runtime/error.hpp"

namespace kinescope {

void Robot::require_joints() const {
  if (tree.velocity_count == 0)
    throw Error("{} has no joints that move. --floating frees its base.", name);
}

void Robot::require_masses(std::string_view for_what) const {
  if (!has_inertia)
    throw Error("{}: {} needs masses. Give its links <inertial> elements.", path.string(),
                for_what);
}

std::vector<std::string> Robot::warnings() const {
  std::map<std::string_view, std::vector<std::string>> unnamed_links;
  std::vector<const ModelProblem*> firsts;
  for (const ModelProblem& problem : problems) {
    const auto [entry, is_new] = unnamed_links.try_emplace(problem.text);
    if (is_new) firsts.push_back(&problem);
    if (problem.link < 0) continue;
    const Link& link = tree.links[problem.link];
    const auto names = [&](const char* kind, const std::string& own) {
      return problem.text.find(formatted("{} '{}'", kind, own)) != std::string::npos;
    };
    if (!names("link", link.name) && !names("joint", link.joint.name))
      entry->second.push_back(link.name);
  }

  std::vector<std::string> texts;
  for (const ModelProblem* problem : firsts) {
    std::string& text = texts.emplace_back(problem->text);
    if (const auto& links = unnamed_links[problem->text]; !links.empty())
      text += formatted(" {}: {}.", links.size() == 1 ? "Link" : "Links", join(links));
    // Most of a robot's meshes go missing together, from the same places.
    const auto has_same_places = [&](const ModelProblem* other) {
      return other->places_tried == problem->places_tried;
    };
    if (!problem->places_tried.empty() && *std::ranges::find_if(firsts, has_same_places) == problem)
      text += formatted(" Looked in: {}.", join(problem->places_tried,
                                                [](const auto& place) { return place.string(); }));
  }
  return texts;
}

}  // namespace kinescope
