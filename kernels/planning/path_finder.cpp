#include "kernels/planning/path_finder.hpp"

#include "kernels/dynamics/model.hpp"
#include "kernels/planning/limbs.hpp"
#include "kernels/planning/meet.hpp"
#include "kernels/runtime/cpu_workers.hpp"
#include "kernels/runtime/profiler.hpp"

namespace kinescope {
namespace {

using lanes::Meet, lanes::Stage;

/// Of a GPU's memory, for one meet's trees.
constexpr size_t most_bytes = size_t{1} << 30;

KernelConfig in_f32(KernelConfig config) {
  config.precision = Precision::f32;
  config.fast_math = false;
  return config;
}

}  // namespace

struct PathFinder::State {
  /// A quest, and where its result goes.
  struct Entry {
    const Quest* quest;
    FoundPath* found;

    double time_left() const {
      return quest->time_limit - found->searching_seconds - found->shortening_seconds;
    }
  };

  State(const Tree& tree, const KernelConfig& config)
      : stream(config.device, {.name = "planner"}),
        track(config.device == Device::cpu
                  ? make_cpu_track(lanes::placings_of(tree, config), config)
                  : make_gpu_track(lanes::placings_of(tree, config), config, stream)),
        workers(config.threads),
        own_meet(stream) {}

  void mount(const Tree& tree) {
    if (std::exchange(mounting, tree.links[0].origin) != tree.links[0].origin)
      track->set_parameters(dynamics::live_parameters(tree));
  }

  void run_round(Meet& meet, std::span<const Entry> entries, const Meet::Round& round,
                 const FinderOptions& options, const IsOver& is_over) const {
    std::vector<const Quest*> quests;
    for (const Entry& entry : entries) quests.push_back(entry.quest);
    const double begin = profiler::now();
    meet.enter(quests, round, options.resolution, workers);
    const double entered = profiler::now();
    const double end = entered + std::ranges::max(entries, {}, &Entry::time_left).time_left();
    const IsOver must_end = [&] { return is_over() || profiler::now() > end; };
    meet.search(*track, must_end);
    const double searched = profiler::now();
    meet.deliver(*track, options.shortens ? Stage::shorten : Stage::collect, must_end);
    const double delivered = profiler::now();

    for (size_t i = 0; i < entries.size(); ++i) {
      FoundPath& found = *entries[i].found;
      found.is_found = meet.has_path(i);
      found.points = found.is_found ? meet.path(i) : meet.best_attempt(i);
      if (options.keeps_trees) found.branches = meet.branches(i);
      found.checks += meet.checks(i);
      found.preparing_seconds += entered - begin;
      found.searching_seconds += searched - entered;
      found.shortening_seconds += delivered - searched;
    }
  }

  /// Those whose trees fill up begin again with more room, unless it is a trial.
  void run_rounds(Meet& meet, std::vector<Entry> entries, bool is_trial,
                  const FinderOptions& options, const IsOver& is_over) const {
    for (unsigned number = 0; !entries.empty(); ++number) {
      Meet::Round round = Meet::round(number, stream.device(), entries[0].quest->start.size());
      round.is_trial = is_trial;
      const size_t room =
          std::max<size_t>(most_bytes / sizeof(float) / round.layout.size() / round.racers_each, 1);
      for (size_t first = 0; first < entries.size(); first += room) {
        run_round(meet, std::span(entries).subspan(first, std::min(room, entries.size() - first)),
                  round, options, is_over);
      }
      std::erase_if(entries, [&](const Entry& entry) {
        return is_trial || options.gives_up || entry.found->is_found || entry.time_left() <= 0 ||
               is_over();
      });
    }
  }

  /// On the CPU each thread has a meet of its own.
  void for_each(size_t count, const std::function<void(Meet&, size_t)>& work) {
    const bool is_shared = stream.device() == Device::cpu && count > 1;
    workers.split(count, is_shared ? 1 : count, [&](size_t first, size_t end) {
      thread_local Meet meet{Stream(Device::cpu)};
      for (size_t i = first; i < end; ++i) work(is_shared ? meet : own_meet, i);
    });
  }

  void search(const std::vector<Entry>& entries, bool is_trial, const FinderOptions& options,
              const IsOver& is_over) {
    if (stream.device() == Device::cuda)
      return run_rounds(own_meet, entries, is_trial, options, is_over);
    for_each(entries.size(), [&](Meet& meet, size_t i) {
      run_rounds(meet, {entries[i]}, is_trial, options, is_over);
    });
  }

  /// A path that has been through a stage.
  JointPath rework(Meet& meet, const Quest& quest, const JointPath& path, Stage stage,
                   const IsOver& is_over) {
    if (path.size() > lanes::most_points) return stage == Stage::prove ? JointPath() : path;
    Quest between = quest;
    between.start = path.front();
    between.goals = {path.back()};
    meet.enter(std::array<const Quest*, 1>{&between},
               Meet::round(0, stream.device(), quest.start.size()), {}, workers);
    meet.begin_from(path);
    meet.deliver(*track, stage, is_over);
    return meet.path(0);
  }

  /// Adds its limbs' results to a quest's.
  void join(Meet& meet, const Entry& entry, std::span<FoundPath> parts, bool shortens,
            const IsOver& is_over) {
    FoundPath& whole = *entry.found;
    std::vector<JointPath> paths;
    for (FoundPath& part : parts) {
      if (part.is_found) paths.push_back(std::move(part.points));
      std::ranges::move(part.branches, std::back_inserter(whole.branches));
      whole.checks += part.checks;
      if (stream.device() == Device::cuda && &part != parts.data()) continue;
      whole.preparing_seconds += part.preparing_seconds;
      whole.searching_seconds += part.searching_seconds;
      whole.shortening_seconds += part.shortening_seconds;
    }
    if (paths.empty() || paths.size() < parts.size()) return;
    const double begin = profiler::now();
    const IsOver must_end = [&, end = begin + entry.time_left()] {
      return is_over() || profiler::now() > end;
    };
    whole.is_found = true;
    if (shortens && paths.size() > 1 && !must_end())
      whole.points = rework(meet, *entry.quest, at_once(paths), Stage::prove, is_over);
    if (whole.points.empty()) whole.points = in_turn(paths);
    if (shortens && paths.size() > 1)
      whole.points = rework(meet, *entry.quest, whole.points, Stage::shorten, must_end);
    whole.shortening_seconds += profiler::now() - begin;
  }

  void search_by_limb(const std::vector<Entry>& entries, bool is_reversed,
                      const FinderOptions& options, const IsOver& is_over) {
    std::vector<std::vector<Quest>> quests(entries.size());
    std::vector<std::vector<FoundPath>> found(entries.size());
    std::vector<Entry> parts;
    for (size_t i = 0; i < entries.size(); ++i) {
      quests[i] = quests_by_limb(*entries[i].quest, is_reversed);
      if (is_reversed && quests[i].size() == 1) continue;
      found[i].resize(quests[i].size());
      for (size_t k = 0; k < quests[i].size(); ++k) {
        quests[i][k].time_limit =
            entries[i].time_left() / (stream.device() == Device::cpu ? quests[i].size() : 1);
        parts.push_back({&quests[i][k], &found[i][k]});
      }
    }
    search(parts, true, options, is_over);
    if (parts.empty()) return;
    for_each(entries.size(), [&](Meet& meet, size_t i) {
      join(meet, entries[i], found[i], options.shortens, is_over);
    });
  }

  Stream stream;
  std::unique_ptr<lanes::Track> track;
  CpuWorkers workers;
  Meet own_meet;
  std::optional<Placement> mounting;
};

PathFinder::PathFinder(const Tree& tree, const KernelConfig& config)
    : state_(std::make_unique<State>(tree, in_f32(config))) {}

PathFinder::~PathFinder() = default;

std::vector<FoundPath> PathFinder::find(std::span<const Quest> quests, const FinderOptions& options,
                                        const IsOver& is_over) {
  State& state = *state_;
  std::vector<FoundPath> all(quests.size());
  for (size_t next = 0; next < quests.size();) {
    state.mount(quests[next].tree);
    std::vector<State::Entry> entries;
    for (; next < quests.size() && quests[next].tree.links[0].origin == state.mounting; ++next)
      entries.push_back({&quests[next], &all[next]});
    for (const bool is_reversed : {false, true}) {
      state.search_by_limb(entries, is_reversed, options, is_over);
      std::erase_if(entries, [](const State::Entry& entry) { return entry.found->is_found; });
    }
    state.search(entries, false, options, is_over);
  }
  return all;
}

JointPath PathFinder::shorten(const Quest& quest, const JointPath& points, const IsOver& is_over) {
  if (points.size() < 3) return points;
  state_->mount(quest.tree);
  return state_->rework(state_->own_meet, quest, points, Stage::shorten, is_over);
}

}  // namespace kinescope
