#include <random>

#include "engine/collision/checker.hpp"
#include "engine/motion/ground_rules.hpp"
#include "engine/motion/move_timer.hpp"
#include "engine/planning/optimiser_rounds.hpp"
#include "engine/planning/planner.hpp"
#include "kernels/optimiser/penalty.hpp"
#include "kernels/planning/path_finder.hpp"
#include "kernels/runtime/profiler.hpp"

namespace kinescope::planning {
namespace {

using optimiser::Guess;

/// What suits a device.
struct Sizes {
  size_t guesses;
  size_t at_once;
  int iterations_a_look;  ///< At the watch.
};

constexpr Sizes sizes_on(Device device) {
  return device == Device::cpu ? Sizes{4, 16, 1} : Sizes{64, 512, 10};
}

/// The CPU gets through fewer before CUDA has started.
constexpr size_t guesses_worth_a_gpu = 256;
constexpr size_t most_found_paths = 7;
/// In f32, whose rounding would then count.
constexpr double too_short_to_bend = 0.01;
/// In each round.
constexpr size_t most_screened = 16, most_judged = 3;
/// After these, a path that RRT-Connect found is better than none.
constexpr int rounds_before_settling = 7;

/// Adds its lifetime to a sum.
class Lap {
 public:
  Lap(const Watch& watch, double& sum) : watch_(watch), sum_(sum) { sum_ -= watch_.seconds(); }
  ~Lap() { sum_ += watch_.seconds(); }

 private:
  const Watch& watch_;
  double& sum_;
};

/// Rows of q, evenly along it.
std::vector<double> rows_along(const optimiser::Curve& curve, int count) {
  std::vector<double> q;
  for (int i = 0; i < count; ++i)
    std::ranges::copy(curve.at(i / (count - 1.0)), std::back_inserter(q));
  return q;
}

/// The torque limits, if gravity comes near one in any of some random poses. Otherwise none.
std::vector<double> efforts_to_mind(const Quest& quest, const std::vector<Limits>& limits,
                                    MotionKernels& kernels) {
  constexpr size_t poses = 256;
  std::minstd_rand random(limits.size());  // The same draws each time.
  std::vector<double> q(poses * quest.start.size());
  for (size_t i = 0; i < q.size(); ++i) {
    const size_t k = i % quest.start.size();
    q[i] = std::lerp(quest.lower[k], quest.upper[k], 1.0 * random() / std::minstd_rand::max());
  }
  const std::vector<double> rest(poses * limits.size());
  bool is_heavy = false;
  for (size_t i = 0; const double load : kernels.torques(q, rest, rest))
    is_heavy |= std::abs(load) > optimiser::easy_load * limits[i++ % limits.size()].effort;
  std::vector<double> efforts(is_heavy ? limits.size() : 0);
  for (size_t k = 0; k < efforts.size(); ++k) efforts[k] = limits[k].effort;
  return efforts;
}

/// One query's rounds.
class Search {
 public:
  struct Means {
    Toolkit toolkit;
    optimiser::Descent& descent;
    Checker& checker;
    const std::vector<Limits>& limits;
    Device device;
  };

  Search(const Means& means, const Query& query, const Watch& watch)
      : means_(means),
        query_(query),
        quest_(query.quest),
        watch_(watch),
        sizes_(sizes_on(means.device)),
        count_(std::max<size_t>(query.workspace.planning.guesses.value_or(sizes_.guesses), 1)),
        random_(quest_.seed),
        plan_{.path = {quest_.start}, .device = means.device} {}

  Plan run() {
    if (joint_distance(quest_.start, quest_.goals[0]) < too_short_to_bend &&
        judge({quest_.start, quest_.goals[0]}))
      return std::move(plan_);
    for (int index = 0; !watch_.is_over(); ++index) {
      if (index == rounds_before_settling && settle()) return std::move(plan_);
      const std::vector<Path::Points> paths = first_paths(index);
      if (watch_.is_over()) break;
      if (choose_among(improve(paths, index))) return std::move(plan_);
    }
    if (!watch_.is_cancelled() && settle()) return std::move(plan_);
    plan_.outcome = plan_.why.empty() ? Outcome::out_of_time : Outcome::breaks_limits;
    return std::move(plan_);
  }

 private:
  /// RRT-Connect's, the shortest first, and then straight lines.
  std::vector<Path::Points> first_paths(int round) {
    const Lap lap(watch_, plan_.seconds.searching);
    const size_t lines = round > 0 ? 0 : std::min(quest_.goals.size(), (count_ + 2) / 4);
    std::vector<Quest> quests(std::min(count_ - lines, most_found_paths), quest_);
    for (Quest& quest : quests) quest.seed = random_();
    std::vector<Path::Points> paths;
    for (FoundPath& found :
         means_.toolkit.finder.find(quests, {}, [&] { return watch_.is_over(); })) {
      if (found.is_found) {
        paths.push_back(std::move(found.points));
      } else if (plan_.steps == 0) {
        plan_.path = std::move(found.points);
      }
    }
    std::ranges::stable_sort(paths, {}, length_of);
    if (!paths.empty()) free_path_ = paths[0];
    for (size_t i = 0; i < (paths.empty() ? 1 : lines); ++i)
      paths.push_back({quest_.start, quest_.goals[i]});
    return paths;
  }

  static double length_of(const Path::Points& path) {
    double length = 0;
    for (size_t i = 1; i < path.size(); ++i) length += joint_distance(path[i - 1], path[i]);
    return length;
  }

  /// The best first.
  std::vector<Guess> improve(const std::vector<Path::Points>& paths, int index) {
    const Lap lap(watch_, plan_.seconds.improving);
    const profiler::Range range(profiler::Domain::work, "improve guesses");
    const Round round = round_at(index);
    const auto [world, margin, room] = cushioned(quest_, round);
    means_.descent.follow(quest_.tree, world, margin);
    const optimiser::Objective objective =
        objective_of(query_, means_.limits, paths[0], round, room);
    std::vector<Guess> guesses =
        guesses_from(paths, count_, objective, round.term_count, random_());

    const int stride = query_.is_recorded ? 1 : sizes_.iterations_a_look;
    for (size_t first = 0; first < count_; first += sizes_.at_once) {
      const auto some = std::span(guesses).subspan(first, std::min(sizes_.at_once, count_ - first));
      means_.descent.begin(objective, some);
      for (int done = 0; done < round.iterations; done += stride) {
        if (watch_.is_over()) return {};
        means_.descent.iterate(std::min(stride, round.iterations - done));
        if (query_.is_recorded && first == 0) record(done, round);
      }
      std::ranges::move(means_.descent.guesses(), some.begin());
    }
    plan_.steps += round.iterations;
    std::ranges::stable_sort(guesses, {}, &Guess::cost);
    return guesses;
  }

  /// A round takes no more than half of the strokes that are left.
  void record(int iteration, const Round& round) {
    if (iteration == 0) drawn_ = (most_strokes - plan_.strokes.size()) / 2 / round.iterations;
    const std::vector<Guess> guesses = means_.descent.guesses();
    for (size_t i = 0; i < std::min({guesses.size(), drawn_, sizes_on(Device::cuda).guesses});
         ++i) {
      if (!std::isfinite(guesses[i].cost)) continue;
      plan_.strokes.push_back({.q = rows_along(guesses[i].curve, 33),
                               .step = static_cast<int>(plan_.steps) + iteration,
                               .lasts = false,
                               .family = static_cast<int>(i),
                               .cost = guesses[i].cost});
    }
  }

  /// With the query's own numbers for the ends, which f32 has rounded.
  Path::Points waypoints_of(const optimiser::Curve& curve) const {
    Path::Points points = curve.waypoints(3 * curve.term_count / 2);
    for (std::vector<double>& q : points) {
      for (size_t k = 0; k < q.size(); ++k)
        q[k] = std::clamp(q[k], quest_.lower[k], quest_.upper[k]);
      q = posed(quest_.tree, std::move(q), {});
    }
    points.front() = quest_.start;
    points.back() = std::ranges::min(quest_.goals, {}, [&](const std::vector<double>& goal) {
      return joint_distance(points.back(), goal);
    });
    return points;
  }

  bool choose_among(const std::vector<Guess>& guesses) {
    const Lap lap(watch_, plan_.seconds.finishing);
    size_t judged = 0;
    for (size_t i = 0; i < std::min(guesses.size(), most_screened); ++i) {
      if (judged == most_judged || !std::isfinite(guesses[i].cost) || watch_.is_over()) break;
      Path::Points points = waypoints_of(guesses[i].curve);
      if (i == 0 && plan_.why.empty()) plan_.path = points;
      if (touches(guesses[i].curve)) continue;
      ++judged;
      if (judge(std::move(points))) return true;
    }
    return false;
  }

  /// A glance at the true shapes, which costs a small part of what the judge does.
  bool touches(const optimiser::Curve& curve) const {
    return std::ranges::any_of(means_.checker.verdicts(rows_along(curve, 128)),
                               &std::optional<PartPair>::has_value);
  }

  bool judge(Path::Points points) {
    Workspace workspace = query_.workspace;
    workspace.log.reset();
    std::vector<Waypoint> poses;
    for (const std::vector<double>& q : points) poses.push_back({q});
    set_poses(workspace.move, std::move(poses));
    const TimedMove timed = means_.toolkit.timer.time(workspace);
    if (timed.impact) return false;
    plan_.path = std::move(points);
    plan_.why = timed.violations.empty() ? ""
                                         : "Free curves were found, but none can be followed. " +
                                               timed.violations[0].text;
    if (!timed.violations.empty()) return false;
    plan_.outcome = Outcome::solved;
    plan_.move = std::move(workspace.move);
    return true;
  }

  /// Not if it is the limits that stand in the way, as they would of that path too.
  bool settle() {
    if (free_path_.empty() || !plan_.why.empty()) return false;
    plan_.outcome = Outcome::solved;
    plan_.path = free_path_;
    plan_.notes.emplace_back("No optimised curve was free, so this is RRT-Connect's path.");
    return true;
  }

  Means means_;
  const Query& query_;
  const Quest& quest_;
  const Watch& watch_;
  Sizes sizes_;
  size_t count_;
  size_t drawn_ = 0;  ///< Guesses that this round records.
  std::mt19937 random_;
  Path::Points free_path_;  ///< The shortest of the latest round that found any.
  Plan plan_;
};

class Optimiser final : public Planner {
 public:
  explicit Optimiser(const Toolkit& toolkit) : toolkit_(toolkit) {}

  void prepare(const Query& query) override {
    const Quest& quest = query.quest;
    const ComputeOptions& compute = toolkit_.compute;
    const bool is_large = query.workspace.planning.guesses.value_or(0) >= guesses_worth_a_gpu;
    device_ = compute.device || is_large ? choose_device(compute.device) : Device::cpu;
    optimiser::Descent& descent =
        descents_.try_emplace(device_, quest.tree, quest.world, compute.config(device_))
            .first->second;

    MotionKernels& kernels = toolkit_.timer.kernels();
    kernels.apply_setup(query.workspace);
    Workspace direct = query.workspace;
    set_poses(direct.move, {{quest.start}, {quest.goals[0]}});
    limits_ = GroundRules(direct, kernels).limits;
    descent.mind_loads(quest.tree, efforts_to_mind(quest, limits_, kernels));
    checker_.follow(quest.tree, quest.world);
    checker_.verdicts(quest.start);  // It compiles.
  }

  Plan search(const Query& query, const Watch& watch) override {
    return Search({toolkit_, descents_.at(device_), checker_, limits_, device_}, query, watch)
        .run();
  }

 private:
  Toolkit toolkit_;
  std::map<Device, optimiser::Descent> descents_;
  Checker checker_;
  Device device_ = Device::cpu;
  std::vector<Limits> limits_;
};

}  // namespace

std::unique_ptr<Planner> make_optimiser(const Toolkit& toolkit) {
  return std::make_unique<Optimiser>(toolkit);
}

}  // namespace kinescope::planning
