#include <numbers>
#include <ranges>

#include "engine/planning/blocked_line.hpp"
#include "engine/planning/planner.hpp"
#include "engine/planning/roadmap_graph.hpp"
#include "kernels/runtime/error.hpp"

namespace kinescope::planning {
namespace {

using Points = Path::Points;

constexpr size_t most_milestones = 200'000;
/// An end may be linked to any of so many near milestones.
constexpr size_t link_choices = 16;
/// After so many routes that were not free, the roadmap is no help.
constexpr size_t most_routes = 64;

enum Family { roadmap_family, route_family };

Stroke stroke_through(const Points& points, int step, Family family) {
  Stroke stroke{.step = step, .family = family};
  for (const std::vector<double>& q : points) stroke.q.insert(stroke.q.end(), q.begin(), q.end());
  return stroke;
}

/// The quest, with a box that its ends seldom change. A joint that may swing past them gets its
/// whole range, or if that is well over a turn, the half turns on each side of zero that hold them.
Quest with_steady_box(const Query& query) {
  using std::numbers::pi;
  Quest quest = query.quest;
  const std::vector<Limits> limits = query.workspace.limits();
  for (const int link : query.workspace.moving_joints()) {
    const Joint& joint = quest.tree.links[link].joint;
    for (int k = 0; k < joint.velocity_count() && !joint.has_quaternion(); ++k) {
      const int i = joint.q_index + k;
      double least = quest.start[i], most = least;
      for (const std::vector<double>& goal : quest.goals)
        std::tie(least, most) = std::minmax({least, most, goal[i]});
      if (quest.lower[i] == least && quest.upper[i] == most) continue;
      const Limits& own = limits[joint.v_index + k];
      const double range = own.upper - own.lower;
      const bool is_whole = range < (joint.is_hinge() ? 2.5 * pi : unlimited);
      quest.lower[i] =
          std::max(own.lower, is_whole ? -unlimited : pi * std::min(std::floor(least / pi), -1.0));
      quest.upper[i] =
          std::min(own.upper, is_whole ? unlimited : pi * std::max(std::ceil(most / pi), 1.0));
    }
  }
  return quest;
}

/// One query. It leaves the roadmap as it was, so that no plan depends on an earlier one.
class Journey {
 public:
  Journey(const RoadmapGraph& graph, const Quest& quest, PathFinder& finder, Checker& checker,
          const Watch& watch)
      : graph_(graph), quest_(quest), finder_(finder), checker_(checker), watch_(watch) {}

  /// Whether it gets to a goal.
  bool travel() {
    // Each link may go to the other end instead, so that ends which are cut off together are
    // joined.
    const Link out = link(quest_.start, quest_.goals);
    path = out.found.points;
    if (!out.milestone) return out.found.is_found;

    // Of several goals, the nearest may be shut in, so they are all sought from the roadmap.
    if (quest_.goals.size() > 1) {
      cross(*out.milestone, graph_.nearest(quest_.goals[0], 1)[0]);
      return go_on_to_goals();
    }
    Link back = link(quest_.goals[0], {quest_.start});
    if (!back.found.is_found) return false;
    std::ranges::reverse(back.found.points);
    if (!back.milestone) {
      path = back.found.points;
      return true;
    }
    if (cross(*out.milestone, *back.milestone)) {
      append(back.found.points);
      return true;
    }
    is_off_road = true;
    path = {quest_.start};
    return go_on_to_goals();
  }

  Points path;
  std::vector<Points> routes;  ///< Those that were tried.
  bool is_off_road = false;

 private:
  struct Link {
    FoundPath found;
    std::optional<int> milestone;  ///< Unless it has reached the other end, or nothing.
  };

  FoundPath find(const std::vector<double>& from, Points targets) const {
    Quest part = quest_;
    part.start = from;
    part.goals = std::move(targets);
    return finder_.find({&part, 1}, {.shortens = false}, [&] { return watch_.is_over(); })[0];
  }

  /// The finder tries straight lines to its targets, in their order, before it grows trees.
  Link link(const std::vector<double>& end, Points targets) const {
    std::vector<int> near = graph_.nearest(end, link_choices);
    std::ranges::stable_sort(near, {}, [&](int milestone) {
      const std::vector<double> q = graph_.point(milestone);
      return joint_distance(end, q) + joint_distance(q, targets[0]);
    });
    for (const int milestone : near) targets.push_back(graph_.point(milestone));
    Link link{find(end, targets), {}};
    for (const int milestone : near) {
      if (link.found.is_found && link.found.points.back() == graph_.point(milestone))
        link.milestone = milestone;
    }
    return link;
  }

  /// Probes may have missed something thin, so a route is proved, and an edge that fails is struck.
  bool cross(int from, int to) {
    std::set<RoadmapGraph::Edge> struck;
    while (routes.size() < most_routes && !watch_.is_over()) {
      const std::vector<int> route = graph_.route(from, to, struck);
      if (route.empty()) return false;
      Points& points = routes.emplace_back();
      for (const int milestone : route) points.push_back(graph_.point(milestone));
      const std::optional<size_t> blocked = blocked_line(checker_, points, watch_);
      if (!blocked) {
        append(points);
        return true;
      }
      const auto [earlier, later] = std::minmax(route[*blocked], route[*blocked + 1]);
      struck.insert({later, earlier});
    }
    return false;
  }

  bool go_on_to_goals() {
    const FoundPath found = find(path.back(), quest_.goals);
    append(found.points);
    return found.is_found;
  }

  void append(const Points& points) { path.insert(path.end(), points.begin() + 1, points.end()); }

  const RoadmapGraph& graph_;
  const Quest& quest_;
  PathFinder& finder_;
  Checker& checker_;
  const Watch& watch_;
};

class Roadmap final : public Planner {
 public:
  explicit Roadmap(const Toolkit& toolkit)
      : toolkit_(toolkit), device_(choose_device(toolkit.compute.device)) {}

  void prepare(const Query& query) override {
    if (const size_t count = milestones_for(query); count < 1 || count > most_milestones)
      throw Error("A roadmap has from 1 to {} milestones, not {}.", most_milestones, count);
    if (builder_) return;
    builder_.emplace(query.quest, toolkit_.compute.config(device_));
    // The checker compiles each kernel when it is first asked.
    checker_.follow(query.quest.tree, query.quest.world);
    checker_.verdicts(query.quest.start);
    checker_.first_obstruction(query.quest.start);
  }

  Plan search(const Query& query, const Watch& watch) override {
    const double begin = watch.seconds();
    Plan plan{.path = {query.quest.start}, .device = device_};
    Quest quest = with_steady_box(query);
    if (!keep_or_build(quest, milestones_for(query), watch)) {
      plan.why =
          "The roadmap was not built within the time limit. Allow longer, or ask for fewer "
          "milestones.";
      plan.seconds.searching = watch.seconds() - begin;
      return plan;
    }
    // Links may go anywhere in either box.
    for (size_t k = 0; k < quest.start.size(); ++k) {
      quest.lower[k] = std::min(quest.lower[k], query.quest.lower[k]);
      quest.upper[k] = std::max(quest.upper[k], query.quest.upper[k]);
    }
    Journey journey(*graph_, quest, toolkit_.finder, checker_, watch);
    if (journey.travel()) plan.outcome = Outcome::solved;
    plan.path = std::move(journey.path);
    plan.steps = journey.routes.size();
    plan.seconds.searching = watch.seconds() - begin;
    if (query.is_recorded) plan.strokes = strokes_of(journey.routes, plan.path);
    if (!plan.is_solved()) return plan;

    if (journey.is_off_road)
      plan.notes.emplace_back(
          "The roadmap has no way between these poses, so RRT-Connect found this one.");
    const double searched = watch.seconds();
    if (query.workspace.planning.shortens)
      plan.path = toolkit_.finder.shorten(quest, plan.path, [&] { return watch.is_over(); });
    plan.seconds.improving = watch.seconds() - searched;
    return plan;
  }

 private:
  size_t milestones_for(const Query& query) const {
    return query.workspace.planning.milestones.value_or(device_ == Device::cuda ? 2048 : 512);
  }

  bool keep_or_build(const Quest& quest, size_t wanted, const Watch& watch) {
    const auto setting_of = [](const Quest& one) {
      return std::tie(one.lower, one.upper, one.tree.links[0].origin, one.world->parts,
                      one.world->checked);
    };
    if (graph_ && wanted == wanted_ && setting_of(quest) == setting_of(built_for_)) return true;
    std::optional<Milestones> milestones =
        builder_->build(quest, wanted, [&] { return watch.is_over(); });
    if (!milestones) return false;
    graph_.emplace(std::move(*milestones), quest);
    checker_.follow(quest.tree, quest.world);
    built_for_ = quest;
    wanted_ = wanted;
    return true;
  }

  /// The earliest milestones are a roadmap in themselves, and more would hide the robot.
  Strokes strokes_of(const std::vector<Points>& routes, const Points& path) const {
    constexpr size_t most_edges = 800;
    constexpr int edges_a_step = 5, steps_a_route = 10;
    Strokes strokes;
    for (const auto [later, earlier] : graph_->edges() | std::views::take(most_edges)) {
      strokes.push_back(stroke_through({graph_->point(earlier), graph_->point(later)},
                                       static_cast<int>(strokes.size()) / edges_a_step,
                                       roadmap_family));
    }
    int step = strokes.empty() ? 0 : strokes.back().step;
    for (const Points& route : routes) {
      for (int shown = 0; shown < steps_a_route && route.size() > 1; ++shown)
        strokes.emplace_back(stroke_through(route, ++step, route_family)).lasts = false;
    }
    if (path.size() > 1) strokes.push_back(stroke_through(path, step + 1, route_family));
    return strokes;
  }

  Toolkit toolkit_;
  Device device_;
  std::optional<RoadmapBuilder> builder_;
  std::optional<RoadmapGraph> graph_;
  Checker checker_;
  Quest built_for_;
  size_t wanted_ = 0;
};

}  // namespace

std::unique_ptr<Planner> make_roadmap(const Toolkit& toolkit) {
  return std::make_unique<Roadmap>(toolkit);
}

}  // namespace kinescope::planning
