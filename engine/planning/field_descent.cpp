#include <utility>

#include "engine/planning/blocked_line.hpp"
#include "engine/planning/planner.hpp"
#include "engine/planning/thinning.hpp"
#include "engine/robot/summary.hpp"
#include "kernels/planning/path_finder.hpp"

namespace kinescope::planning {
namespace {

using Vector = std::vector<double>;
using Points = Path::Points;

constexpr double longest_step = 0.1;
/// Lengths that each step tries at once, each a part of the one before.
constexpr size_t step_lengths = 8;
constexpr double step_ratio = 0.4;
/// Nearer the goal than this the push fades, so that the goal is the lowest point however close to
/// an obstacle it is (Ge and Cui, 2000).
constexpr double fading_distance = 1;
// The field does not keep the robot from itself, so springs do.
constexpr double self_margin = 0.02, self_stiffness = 1000;
/// A descent that has not gone this far in so many steps has come to rest.
constexpr double least_progress = 0.01;
constexpr size_t stalled_steps = 40;
/// How far the path's lines may stray from the descent's steps.
constexpr double trail_thinning = 0.06;

double dot(const Vector& a, const Vector& b) {
  return std::inner_product(a.begin(), a.end(), b.begin(), 0.0);
}

struct Spot {
  Vector q;
  double potential = 0;
  Vector gradient{};  ///< With no part that leads out of the box.
};

/// The potential over joint space.
class Landscape {
 public:
  void follow(const Query& query) {
    quest_ = &query.quest;
    Field field = query.workspace.field;
    attraction_ = std::exchange(field.attraction, 0);
    const World& world = *quest_->world;
    auto robot = std::make_shared<World>(
        World{{world.parts.begin(), world.parts.begin() + world.carried}, world.carried});
    for (size_t a = 0; a < world.carried; ++a) {
      for (size_t b = a; b < world.carried; ++b) robot->set_checked(a, b, world.checks(a, b));
    }
    follow(pushes_[0], "joint-field",
           {.tree = quest_->tree, .world = quest_->world, .field = field});
    follow(pushes_[1], "collision-cost",
           {.tree = quest_->tree, .number = self_margin, .world = robot});
  }

  void measure(std::span<Spot> spots) const {
    const size_t freedoms = quest_->tree.velocity_count;
    Vector rows, costs(spots.size()), slopes(spots.size() * freedoms);
    for (Spot& spot : spots) {
      rows.insert(rows.end(), spot.q.begin(), spot.q.end());
      spot.potential = 0;
      spot.gradient.assign(spot.q.size(), 0);
    }
    for (const auto& [kernel, weight] : pushes_) {
      kernel->run({std::array<const void*, 1>{rows.data()},
                   std::array<void*, 2>{costs.data(), slopes.data()}, spots.size()});
      for (size_t i = 0; i < spots.size(); ++i) {
        spots[i].potential += weight * costs[i];
        for (const Link& link : quest_->tree.links) {
          if (link.joint.independent() && link.joint.velocity_count() == 1)
            spots[i].gradient[link.joint.q_index] +=
                weight * slopes[i * freedoms + link.joint.v_index];
        }
      }
    }
    for (Spot& spot : spots) add_goal(spot);
  }

 private:
  struct Push {
    std::unique_ptr<Kernel> kernel;
    double weight;
  };

  static void follow(Push& push, const char* name, const Subject& subject) {
    if (push.kernel) return push.kernel->follow(subject);
    push.kernel = find_kernel(name).prepare(subject, {.threads = 1});
  }

  /// To a spot that has the push alone.
  void add_goal(Spot& spot) const {
    const Vector& goal = quest_->goals[0];
    const double square = std::pow(joint_distance(spot.q, goal), 2);
    const double whole = square + fading_distance * fading_distance;
    const double fade = square / whole;
    const double pull = attraction_ + 2 * spot.potential * (1 - fade) / whole;
    spot.potential = attraction_ * square / 2 + fade * spot.potential;
    for (size_t k = 0; k < goal.size(); ++k) {
      const double slope = pull * (spot.q[k] - goal[k]) + fade * spot.gradient[k];
      const bool leads_out =
          slope > 0 ? spot.q[k] <= quest_->lower[k] : spot.q[k] >= quest_->upper[k];
      spot.gradient[k] = leads_out ? 0 : slope;
    }
  }

  const Quest* quest_ = nullptr;
  double attraction_ = 0;
  std::array<Push, 2> pushes_{{{nullptr, 1}, {nullptr, self_stiffness}}};
};

/// Polak and Ribière's, which follows a narrow valley where the steepest way would zigzag.
Vector conjugate(Vector way, const Spot& earlier, const Spot& now) {
  const double kept = (dot(now.gradient, now.gradient) - dot(now.gradient, earlier.gradient)) /
                      dot(earlier.gradient, earlier.gradient);
  for (size_t k = 0; k < way.size(); ++k)
    way[k] = std::clamp(kept, 0.0, 1.0) * way[k] - now.gradient[k];
  return way;
}

class FieldDescent final : public Planner {
 public:
  explicit FieldDescent(const Toolkit& toolkit) : finder_(toolkit.finder) {}

  void prepare(const Query& query) override {
    landscape_.follow(query);
    checker_.follow(query.quest.tree, query.quest.world);
  }

  Plan search(const Query& query, const Watch& watch) override {
    const Quest& quest = query.quest;
    const double begin = watch.seconds();
    Plan plan;
    Points trail{quest.start};
    if (descend(query, watch, trail, plan.strokes)) {
      // Fitted spheres may overlap what the true shapes clear, so the last of the way is straight.
      if (is_free(trail.back(), quest.goals[0], watch)) {
        trail.push_back(quest.goals[0]);
        plan.outcome = Outcome::solved;
      } else {
        plan.outcome = Outcome::local_minimum;
        plan.why = describe_minimum(query, trail.back());
      }
    }
    plan.steps = trail.size() - 1;
    plan.seconds.searching = watch.seconds() - begin;
    plan.path = thinned(trail, trail_thinning, checker_, watch);
    if (plan.is_solved() && query.workspace.planning.shortens)
      plan.path = finder_.shorten(quest, plan.path, [&] { return watch.is_over(); });
    plan.seconds.improving = watch.seconds() - begin - plan.seconds.searching;
    return plan;
  }

 private:
  bool is_free(const Vector& from, const Vector& to, const Watch& watch) {
    return !blocked_line(checker_, {from, to}, watch);
  }

  /// The lowest spot along that way that is lower than `here`, and can be reached.
  std::optional<Spot> step(const Quest& quest, const Spot& here, const Vector& way,
                           const Watch& watch) {
    const double norm = std::sqrt(dot(way, way));
    if (!(norm > 0)) return std::nullopt;
    std::vector<Spot> spots(step_lengths, {here.q});
    for (double length = longest_step; Spot& spot : spots) {
      for (size_t k = 0; k < way.size(); ++k)
        spot.q[k] = std::clamp(spot.q[k] + length / norm * way[k], quest.lower[k], quest.upper[k]);
      length *= step_ratio;
    }
    landscape_.measure(spots);
    std::erase_if(spots, [&](const Spot& spot) { return !(spot.potential < here.potential); });
    std::ranges::sort(spots, {}, &Spot::potential);
    const auto found = std::ranges::find_if(
        spots, [&](const Spot& spot) { return is_free(here.q, spot.q, watch); });
    return found != spots.end() ? std::optional(std::move(*found)) : std::nullopt;
  }

  /// Whether it comes to rest, at the goal or short of it.
  bool descend(const Query& query, const Watch& watch, Points& trail, Strokes& strokes) {
    const Quest& quest = query.quest;
    Spot here{quest.start};
    landscape_.measure({&here, 1});
    Vector way(here.q.size());
    for (Spot earlier = here; joint_distance(here.q, quest.goals[0]) > least_progress;) {
      if (watch.is_over()) return false;
      way = conjugate(way, earlier, here);
      std::optional<Spot> next = step(quest, here, way, watch);
      if (!next) {
        std::ranges::transform(here.gradient, way.begin(), std::negate());
        next = step(quest, here, way, watch);
      }
      if (!next) break;
      if (query.is_recorded && strokes.size() < most_strokes) {
        Stroke& stroke = strokes.emplace_back(
            Stroke{.q = here.q, .step = static_cast<int>(strokes.size()), .cost = next->potential});
        stroke.q.insert(stroke.q.end(), next->q.begin(), next->q.end());
      }
      earlier = std::exchange(here, std::move(*next));
      trail.push_back(here.q);
      if (trail.size() > stalled_steps &&
          joint_distance(here.q, trail[trail.size() - 1 - stalled_steps]) < least_progress)
        break;
    }
    return true;
  }

  /// What it rests against is what it would meet first on its way to the goal.
  std::string describe_minimum(const Query& query, const Vector& q) {
    const Quest& quest = query.quest;
    const int tool = query.workspace.setup.tool;
    const glm::dvec3 place = placement_in(link_poses_at(quest.tree, q), tool).translation;
    Vector line = q;
    line.insert(line.end(), quest.goals[0].begin(), quest.goals[0].end());
    if (const auto obstruction = checker_.first_obstruction(line);
        obstruction && obstruction->parts)
      checker_.check_only(*obstruction->parts);
    const Nearest nearest = checker_.nearest(q)[0];
    checker_.follow(quest.world);
    const auto name = [&](int side) { return quest.world->parts[(*nearest.parts)[side]].name; };
    return formatted(
        "The field has a local minimum {:.2f} rad from the goal, with {} at {:.2f}, {:.2f}, "
        "{:.2f}{}. Try another planner.",
        joint_distance(q, quest.goals[0]), quest.tree.links[tool].name, place.x, place.y, place.z,
        nearest.parts ? formatted(": {} is in the way of {}, {:.0f} mm off", name(1), name(0),
                                  1000 * nearest.clearance)
                      : "");
  }

  PathFinder& finder_;
  Landscape landscape_;
  Checker checker_;
};

}  // namespace

std::unique_ptr<Planner> make_field_descent(const Toolkit& toolkit) {
  return std::make_unique<FieldDescent>(toolkit);
}

}  // namespace kinescope::planning
