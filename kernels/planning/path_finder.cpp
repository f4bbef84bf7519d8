#include "kernels/planning/path_finder.hpp"

#include "kernels/dynamics/model.hpp"
#include "kernels/planning/meet.hpp"
#include "kernels/runtime/cpu_workers.hpp"
#include "kernels/runtime/profiler.hpp"

namespace kinescope {
namespace {

using lanes::Meet;

/// Of a GPU's memory, for one meet's trees.
constexpr size_t most_bytes = size_t{1} << 29;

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
    meet.enter(quests, round, options.resolution);
    const double entered = profiler::now();
    const double end = entered + options.time_limit - entries[0].found->searching_seconds;
    const IsOver must_end = [&] { return is_over() || profiler::now() > end; };
    meet.search(*track, must_end);
    const double searched = profiler::now();
    meet.deliver(*track, options.shortens, must_end);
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

  /// Those whose trees fill up begin again with more room.
  void run_rounds(Meet& meet, std::vector<Entry> entries, const FinderOptions& options,
                  const IsOver& is_over) const {
    for (unsigned number = 0; !entries.empty(); ++number) {
      const Meet::Round round =
          Meet::round(number, stream.device(), entries[0].quest->start.size());
      const size_t room =
          std::max<size_t>(most_bytes / sizeof(float) / round.layout.size() / round.racers_each, 1);
      for (size_t first = 0; first < entries.size(); first += room) {
        run_round(meet, std::span(entries).subspan(first, std::min(room, entries.size() - first)),
                  round, options, is_over);
      }
      std::erase_if(entries, [&](const Entry& entry) {
        return entry.found->is_found || entry.found->searching_seconds >= options.time_limit ||
               is_over();
      });
    }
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
    if (state.stream.device() == Device::cuda || entries.size() == 1) {
      state.run_rounds(state.own_meet, entries, options, is_over);
      continue;
    }
    state.workers.split(entries.size(), 1, [&](size_t first, size_t end) {
      thread_local Meet meet{Stream(Device::cpu)};
      for (size_t i = first; i < end; ++i) state.run_rounds(meet, {entries[i]}, options, is_over);
    });
  }
  return all;
}

std::vector<std::vector<double>> PathFinder::shorten(const Quest& quest,
                                                     const std::vector<std::vector<double>>& points,
                                                     const IsOver& is_over) {
  if (points.size() < 3 || points.size() > lanes::most_points) return points;
  State& state = *state_;
  Meet& meet = state.own_meet;
  state.mount(quest.tree);
  Quest between = quest;
  between.start = points.front();
  between.goals = {points.back()};
  meet.enter(std::array<const Quest*, 1>{&between},
             Meet::round(0, state.stream.device(), quest.start.size()), {});
  meet.begin_from(points);
  meet.deliver(*state.track, true, is_over);
  return meet.path(0);
}

}  // namespace kinescope
