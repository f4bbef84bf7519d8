#include <random>

#include "engine/collision/checker.hpp"
#include "engine/motion/move_timer.hpp"
#include "engine/planning/blocked_line.hpp"
#include "engine/planning/finishing.hpp"
#include "engine/planning/optimiser_rounds.hpp"
#include "engine/planning/planner.hpp"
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
constexpr size_t most_guesses = 100'000;
constexpr size_t most_found_paths = 7;
/// One such search a round is enough.
constexpr size_t checks_of_a_hard_search = 20'000;
/// In f32, whose rounding would then count.
constexpr double too_short_to_bend = 0.01;
/// In each round.
constexpr size_t most_screened = 16, most_judged = 3, most_drawn = 64;
/// In these, RRT-Connect searches among spheres.
constexpr int rough_rounds = 2;
/// After these, a path that RRT-Connect found is better than none.
constexpr int rounds_before_settling = 7;
/// While curves are too slow for the duration that is asked, a round must gain this share.
constexpr double least_gain = 0.01;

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

double length_of(const Path::Points& path) {
  double length = 0;
  for (size_t i = 1; i < path.size(); ++i) length += joint_distance(path[i - 1], path[i]);
  return length;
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
        count_(query.workspace.planning.guesses.value_or(sizes_.guesses)),
        random_(quest_.seed),
        plan_{.path = {quest_.start}, .device = means.device} {}

  Plan run() {
    if (joint_distance(quest_.start, quest_.goals[0]) < too_short_to_bend)
      judge({quest_.start, quest_.goals[0]});
    for (int index = 0; !plan_.is_solved() && !watch_.is_over(); ++index) {
      const std::vector<Path::Points> paths = first_paths(index);
      const double before = too_slow_;
      if (!watch_.is_over()) choose_among(improve(paths, index));
      if (too_slow_ < unlimited && too_slow_ > (1 - least_gain) * before) break;
      if (index + 1 == rounds_before_settling) settle();
    }
    if (!watch_.is_cancelled()) settle();
    if (!plan_.why.empty()) plan_.outcome = Outcome::breaks_limits;
    return std::move(plan_);
  }

 private:
  /// RRT-Connect's, the shortest first, and then straight lines.
  std::vector<Path::Points> first_paths(int round) {
    const Lap lap(watch_, plan_.seconds.searching);
    const size_t lines = round > 0 ? 0 : std::min(quest_.goals.size(), (count_ + 2) / 4);
    Quest quest = quest_;
    if (round < rough_rounds) {
      if (auto rough = roughened(quest_, means_.checker)) quest.world = std::move(rough);
    }
    std::vector<Path::Points> paths;
    if (find_paths(quest, 1, paths) < checks_of_a_hard_search)
      find_paths(quest, std::min(count_ - lines, most_found_paths) - 1, paths);
    std::ranges::stable_sort(paths, {}, length_of);
    if (quest.world != quest_.world) {
      rough_paths_.insert(rough_paths_.end(), paths.begin(), paths.end());
    } else if (!paths.empty()) {
      free_path_ = paths[0];
    }
    for (size_t i = 0; i < (paths.empty() ? 1 : lines); ++i)
      paths.push_back({quest_.start, quest_.goals[i]});
    return paths;
  }

  /// Gives the checks that it took. A rough world may have no way through where the true one has.
  size_t find_paths(const Quest& quest, size_t count, std::vector<Path::Points>& paths) {
    if (count == 0 || watch_.is_over()) return 0;
    std::vector<Quest> quests(count, quest);
    for (Quest& one : quests) one.seed = random_();
    const FinderOptions options{.gives_up = quest.world != quest_.world};
    size_t checks = 0;
    for (FoundPath& found :
         means_.toolkit.finder.find(quests, options, [&] { return watch_.is_over(); })) {
      checks += found.checks;
      if (found.is_found) {
        paths.push_back(std::move(found.points));
      } else if (!options.gives_up && plan_.why.empty()) {
        plan_.path = std::move(found.points);
      }
    }
    return checks;
  }

  /// Gives the best few, in order.
  std::vector<Guess> improve(const std::vector<Path::Points>& paths, int index) {
    const Lap lap(watch_, plan_.seconds.improving);
    const profiler::Range range(profiler::Domain::work, "improve guesses");
    const Round round = round_at(index);
    const auto [world, margin, room] = cushioned(quest_, round);
    means_.descent.follow(quest_.tree, world, margin);
    const optimiser::Objective objective =
        objective_of(query_, means_.limits, paths[0], round, room);

    std::vector<Guess> best;
    for (size_t first = 0; first < count_; first += sizes_.at_once) {
      std::vector<Guess> guesses(std::min(sizes_.at_once, count_ - first));
      for (size_t i = first; Guess& guess : guesses) {
        guess.curve = optimiser::Curve::near(paths[i % paths.size()], round.term_count);
        if (i++ >= paths.size()) bend(guess.curve, objective, random_);
      }
      means_.descent.begin(objective, guesses);
      if (!descend(round, query_.is_recorded && first == 0)) return {};
      std::ranges::move(means_.descent.guesses(), std::back_inserter(best));
      std::ranges::stable_sort(best, {}, &Guess::cost);
      best.resize(std::min(best.size(), most_screened));
    }
    plan_.steps += round.iterations;
    return best;
  }

  /// Whether it got to the end.
  bool descend(const Round& round, bool is_recorded) {
    const int stride = is_recorded ? 1 : sizes_.iterations_a_look;
    // A round takes no more than half of the strokes that are left.
    const size_t drawn =
        std::min(most_drawn, (most_strokes - plan_.strokes.size()) / 2 / round.iterations);
    for (int done = 0; done < round.iterations; done += stride) {
      if (watch_.is_over()) return false;
      means_.descent.iterate(std::min(stride, round.iterations - done));
      if (is_recorded) record(static_cast<int>(plan_.steps) + done, drawn);
    }
    return true;
  }

  void record(int step, size_t drawn) {
    const std::vector<Guess> guesses = means_.descent.guesses();
    for (size_t i = 0; i < std::min(guesses.size(), drawn); ++i) {
      if (!std::isfinite(guesses[i].cost)) continue;
      plan_.strokes.push_back({.q = rows_along(guesses[i].curve, 33),
                               .step = step,
                               .lasts = false,
                               .family = static_cast<int>(i),
                               .cost = guesses[i].cost});
    }
  }

  Path::Points waypoints_of(const optimiser::Curve& curve) const {
    Path::Points points = without_rounding(quest_, curve.waypoints(3 * curve.term_count / 2));
    for (size_t i = 1; i + 1 < points.size(); ++i)
      points[i] = posed(quest_.tree, std::move(points[i]), {});
    return points;
  }

  /// A cost knows nothing of inertia. So if torque sets the best guess's duration, the next ones
  /// and the plain line may be quicker.
  void choose_among(const std::vector<Guess>& guesses) {
    const Lap lap(watch_, plan_.seconds.finishing);
    size_t judged = 0;
    for (size_t i = 0; i < guesses.size(); ++i) {
      if (judged == most_judged || !std::isfinite(guesses[i].cost) || watch_.is_over()) break;
      Path::Points points = waypoints_of(guesses[i].curve);
      if (i == 0 && plan_.why.empty()) plan_.path = points;
      if (i > 0 && touches(guesses[i].curve)) continue;
      ++judged;
      judge(std::move(points));
      if (plan_.is_solved() && !is_strained_) return;
    }
    if (plan_.is_solved()) judge({quest_.start, plan_.path.back()});
  }

  /// A glance at the true shapes, which costs a small part of what the judge does.
  bool touches(const optimiser::Curve& curve) const {
    return std::ranges::any_of(means_.checker.verdicts(rows_along(curve, 128)),
                               &std::optional<PartPair>::has_value);
  }

  /// Makes it the plan, if it is the best so far.
  void judge(Path::Points points) {
    Workspace workspace = query_.workspace;

    workspace.move = move_through(query_, points, {});
    const TimedMove timed = means_.toolkit.timer.time(workspace);
    const bool is_valid = query_.ignores_limits || timed.violations.empty();
    if (timed.impact || (plan_.is_solved() && !(is_valid && timed.shortest_duration < duration_)))
      return;
    plan_.path = std::move(points);
    if (!is_valid) {
      if (timed.duration() < timed.shortest_duration)
        too_slow_ = std::min(too_slow_, timed.shortest_duration);
      plan_.why =
          "Free curves were found, but none can be followed. " +
          (too_slow_ < unlimited ? formatted("The quickest takes {:.3f} s, so allow that or more.",
                                             std::ceil(too_slow_ * 1e3) / 1e3)
                                 : timed.violations[0].text);
      return;
    }
    plan_.why.clear();
    plan_.outcome = Outcome::solved;
    plan_.move = std::move(workspace.move);
    duration_ = timed.shortest_duration;
    is_strained_ = std::ranges::any_of(
        timed.legs, [](const TimedLeg& one) { return one.leg->is_set_by_torque; });
  }

  /// Not if it is the limits that stand in the way, as they would of that path too.
  void settle() {
    if (plan_.is_solved() || !plan_.why.empty()) return;
    for (const Path::Points& path : rough_paths_) {
      if (free_path_.empty() && !blocked_line(means_.checker, path, watch_)) free_path_ = path;
    }
    if (free_path_.empty()) return;
    plan_.outcome = Outcome::solved;
    plan_.path = free_path_;
    plan_.notes.emplace_back("No optimised curve was found, so this is RRT-Connect's path.");
  }

  Means means_;
  const Query& query_;
  const Quest& quest_;
  const Watch& watch_;
  Sizes sizes_;
  size_t count_;
  std::mt19937 random_;
  Path::Points free_path_;                 ///< The shortest of the latest round that found any.
  std::vector<Path::Points> rough_paths_;  ///< Free for the spheres, and not yet checked further.
  double too_slow_ = unlimited;  ///< The quickest free curve's duration, if less is asked for.
  Plan plan_;
  double duration_ = 0;       ///< Of that, once it is solved.
  bool is_strained_ = false;  ///< Whether a torque sets it.
};

class Optimiser final : public Planner {
 public:
  explicit Optimiser(const Toolkit& toolkit) : toolkit_(toolkit) {}

  void prepare(const Query& query) override {
    const size_t guesses = query.workspace.planning.guesses.value_or(1);
    if (guesses < 1 || guesses > most_guesses)
      throw Error("The optimiser takes from 1 to {} guesses, not {}.", most_guesses, guesses);
    const Quest& quest = query.quest;
    const ComputeOptions& compute = toolkit_.compute;
    device_ = compute.device || guesses >= guesses_worth_a_gpu ? choose_device(compute.device)
                                                               : Device::cpu;
    optimiser::Descent& descent =
        descents_.try_emplace(device_, quest.tree, quest.world, compute.config(device_))
            .first->second;
    burden_ = burden_of(query, toolkit_.timer.kernels());
    descent.mind_loads(quest.tree, burden_.efforts);
    checker_.follow(quest.tree, quest.world);
    if (std::exchange(is_checker_compiled_, true)) return;
    checker_.verdicts(quest.start);
    checker_.nearest(quest.start);
  }

  Plan search(const Query& query, const Watch& watch) override {
    if (burden_.goals.empty()) {
      return {.outcome = Outcome::breaks_limits,
              .why = "The goal cannot be held. " + burden_.overload,
              .path = {query.quest.goals[0]},
              .device = device_};
    }
    Query bearable = query;
    bearable.quest.goals = burden_.goals;
    return Search({toolkit_, descents_.at(device_), checker_, burden_.limits, device_}, bearable,
                  watch)
        .run();
  }

 private:
  Toolkit toolkit_;
  std::map<Device, optimiser::Descent> descents_;
  Checker checker_;
  bool is_checker_compiled_ = false;
  Device device_ = Device::cpu;
  Burden burden_;
};

}  // namespace

std::unique_ptr<Planner> make_optimiser(const Toolkit& toolkit) {
  return std::make_unique<Optimiser>(toolkit);
}

}  // namespace kinescope::planning
