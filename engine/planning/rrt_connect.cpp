#include "engine/planning/rrt_connect.hpp"

#include "kernels/collision/extent.hpp"

namespace kinescope::planning {
namespace {

/// A warp is slower than a core on meshes, through which each of its threads takes its own way.
bool is_plain(const Query& query) {
  return std::ranges::all_of(query.quest.world->parts, [](const Part& part) {
    return part.link < 0
               ? std::ranges::none_of(
                     part.solids, [](const Solid& solid) { return solid.mesh != nullptr; })
               : is_made_of_spheres(part.solids);
  });
}

Strokes strokes_of(std::vector<FoundPath::Branch> branches) {
  Strokes strokes;
  for (auto& [from, to, tree] :
       std::span(branches).first(std::min(branches.size(), most_strokes))) {
    from.insert(from.end(), to.begin(), to.end());
    strokes.push_back(
        {.q = std::move(from), .step = static_cast<int>(strokes.size()), .family = tree});
  }
  return strokes;
}

}  // namespace

void RrtConnect::prepare(std::span<const Query> queries) {
  constexpr double operations_each = 4e6;
  const double share = 1.0 * queries.size() / toolkit_.compute.config(Device::cpu).most_threads();
  device_ = toolkit_.compute.device_for_one_job(
      std::ranges::all_of(queries, is_plain) ? operations_each * share : 0);
  if (device_ == Device::cuda && !gpu_finder_)
    gpu_finder_.emplace(queries[0].quest.tree, toolkit_.compute.config(device_));
}

std::vector<Plan> RrtConnect::search_all(std::span<const Query> queries, const Watch& watch) {
  std::vector<Quest> quests;
  for (const Query& query : queries) quests.push_back(query.quest);
  const PlanningSetup& setup = queries[0].workspace.planning;
  const FinderOptions options{setup.shortens, setup.resolution, queries[0].is_recorded};
  PathFinder& finder = device_ == Device::cuda ? *gpu_finder_ : toolkit_.finder;
  std::vector<Plan> plans;
  for (FoundPath& found : finder.find(quests, options, [&] { return watch.is_over(); })) {
    plans.push_back(
        {.outcome = found.is_found ? Outcome::solved : Outcome::out_of_time,
         .path = std::move(found.points),
         .device = device_,
         .seconds = {found.preparing_seconds, found.searching_seconds, found.shortening_seconds},
         .steps = found.checks,
         .strokes = strokes_of(std::move(found.branches))});
  }
  return plans;
}

std::unique_ptr<Planner> make_rrt_connect(const Toolkit& toolkit) {
  return std::make_unique<RrtConnect>(toolkit);
}

}  // namespace kinescope::planning
