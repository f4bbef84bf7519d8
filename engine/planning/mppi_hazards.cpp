#include "engine/planning/mppi_hazards.hpp"

#include <utility>

namespace kinescope::planning {
namespace {

constexpr size_t most_walls = 16;

Part as_spheres(Part part) {
  part.solids.clear();
  for (const auto& [centre, radius] : part.balls)
    part.solids.push_back({.placement = {.translation = centre}, .radius = radius});
  part.excess = 0;
  return part;
}

/// The robot against itself, or else against the obstacles that `take` gives. Null if no pair is
/// checked.
std::shared_ptr<const World> part_of(
    const World& whole, const std::function<std::optional<Part>(const Part&)>& take = {}) {
  World world{.carried = whole.carried};
  std::vector<size_t> sources;
  for (size_t i = 0; i < (take ? whole.parts.size() : whole.carried); ++i) {
    std::optional<Part> part =
        i < whole.carried ? as_spheres(whole.parts[i]) : take(whole.parts[i]);
    if (!part) continue;
    world.parts.push_back(*std::move(part));
    sources.push_back(i);
  }
  for (size_t a = 0; a < world.carried; ++a) {
    for (size_t b = take ? world.carried : a + 1; b < sources.size(); ++b)
      world.set_checked(a, b, whole.checks(a, sources[b]));
  }
  if (std::ranges::count(world.checked, true) == 0) return nullptr;
  return std::make_shared<World>(std::move(world));
}

}  // namespace

void HazardWatch::track(const World& world, double seconds) {
  constexpr double smoothing_seconds = 0.15;  // A mouse moves by fits and starts.
  constexpr double memory_seconds = 0.6;
  for (auto& [name, mover] : movers_) {
    mover.velocity *= std::max(1 - seconds / smoothing_seconds, 0.0);
    mover.seconds_still += seconds;
  }
  std::erase_if(movers_,
                [&](const auto& one) { return one.second.seconds_still > memory_seconds; });
  if (!world_ || world_->parts.size() != world.parts.size()) return;
  for (size_t i = world.carried; i < world.parts.size(); ++i) {
    const Part& now = world.parts[i];
    const Part& before = world_->parts[i];
    if (now.name != before.name || now.solids[0] == before.solids[0]) continue;
    Mover& mover = movers_[now.name];
    mover.seconds_still = 0;
    mover.velocity +=
        (now.solids[0].placement.translation - before.solids[0].placement.translation) /
        std::max(seconds, smoothing_seconds);
  }
}

/// With copies along the way that it is going.
Part HazardWatch::swept(Part obstacle) const {
  constexpr double seconds_ahead = 1.2;
  constexpr double furthest = 0.5;
  constexpr double spacing = 0.1;
  const glm::dvec3 way = movers_.at(obstacle.name).velocity * seconds_ahead;
  const double length = std::min(glm::length(way), furthest);
  const int copies = std::ceil(length / spacing - 0.1);
  const std::vector<Solid> solids = obstacle.solids;
  for (int copy = 1; copy <= copies; ++copy) {
    for (Solid solid : solids) {
      solid.placement.translation += glm::normalize(way) * (length * copy / copies);
      obstacle.solids.push_back(std::move(solid));
    }
  }
  return obstacle;
}

bool HazardWatch::follow(const std::shared_ptr<const World>& world, double seconds) {
  for (double& left : wall_seconds_) left -= seconds;
  while (!walls_.empty() && (wall_seconds_.front() < 0 || walls_.size() > most_walls)) {
    walls_.erase(walls_.begin());
    wall_seconds_.erase(wall_seconds_.begin());
  }
  if (world == world_ && movers_.empty()) return false;
  track(*world, seconds);
  if (std::exchange(world_, world) != world) {
    const std::shared_ptr<const World> itself = part_of(*world);
    if (!itself || !itself_ || itself->parts != itself_->parts ||
        itself->checked != itself_->checked)
      hazards_.itself = itself_ = itself;
    hazards_.obstacles = part_of(*world, [](const Part& part) { return part; });
  }
  hazards_.threats = part_of(*world, [&](const Part& part) {
    return movers_.contains(part.name) ? std::optional(swept(part)) : std::nullopt;
  });
  return true;
}

bool HazardWatch::excuse_overlaps(const Tree& tree, std::span<const double> q) {
  if (!hazards_.itself) return false;
  if (spheres_.world() != hazards_.itself) spheres_.follow(tree, hazards_.itself);
  for (const PartPair& pair : spheres_.contacts(q)) {
    if (world_->parts[pair[0]].excess + world_->parts[pair[1]].excess > 0)
      spheres_.stop_checking(pair);
  }
  return std::exchange(hazards_.itself, spheres_.world()) != spheres_.world();
}

void HazardWatch::add_wall(Wall wall, double seconds) {
  walls_.push_back(std::move(wall));
  wall_seconds_.push_back(seconds);
}

void HazardWatch::forget() {
  world_ = itself_ = nullptr;
  movers_.clear();
  walls_.clear();
  wall_seconds_.clear();
}

}  // namespace kinescope::planning
