#include "kernels/planning/meet.hpp"

#include <cstring>
#include <ranges>

#include "kernels/collision/world_record.hpp"
#include "kernels/runtime/profiler.hpp"

namespace kinescope::lanes {
namespace {

/// A racer's checks must fit in a finish.
constexpr unsigned most_checks = no_finish / most_racers / 2;

std::vector<float> corners_of(const Quest& quest) {
  std::vector<float> rows;
  const auto add = [&](const std::vector<double>& q) {
    rows.insert(rows.end(), q.begin(), q.end());
  };
  add(quest.lower);
  add(quest.upper);
  add(quest.start);
  std::ranges::for_each(quest.goals, add);
  return rows;
}

QuestRecord record_of(const Quest& quest, TableStore& store) {
  QuestRecord record{.corners = store.copy_of(corners_of(quest)),
                     .goal_count = static_cast<int>(quest.goals.size()),
                     .seed = quest.seed,
                     .domain = static_cast<float>(0.3 * joint_distance(quest.lower, quest.upper))};
  std::memcpy(&record.world, world_record({quest.tree}, *quest.world, Precision::f32, store).data(),
              sizeof record.world);
  record.is_plain = record.world.is_exact != 0 && record.world.has_meshes == 0;
  return record;
}

}  // namespace

Meet::Round Meet::round(unsigned number, Device device, int width) {
  if (device == Device::cpu) return {number, 1, {width, 4096 << std::min(number, 5U)}};
  const int growth = std::min(number, 2U);
  return {number,
          std::array{16, 64, most_racers}[growth],
          {width, std::array{512, 4096, 16384}[growth]}};
}

Meet::Meet(const Stream& stream)
    : stream_(stream),
      records_(own_memory(stream.device()), stream),
      racers_(own_memory(stream.device()), stream),
      memory_(own_memory(stream.device()), stream),
      paths_(stream.device() == Device::cpu ? Memory::pageable : Memory::pinned, stream),
      finishes_(own_memory(stream.device()), stream) {}

void Meet::enter(std::span<const Quest* const> quests, const Round& round,
                 std::optional<double> resolution, const CpuWorkers& workers) {
  constexpr size_t run = 32;
  quests_.assign(quests.begin(), quests.end());
  std::vector<QuestRecord> records(quests.size());
  const size_t runs = (quests.size() + run - 1) / run;
  while (stores_.size() < runs) stores_.emplace_back(stream_.device());
  workers.split(runs, 1, [&](size_t first, size_t end) {
    for (size_t i = first * run; i < std::min(end * run, quests.size()); ++i)
      records[i] = record_of(*quests[i], stores_[i / run]);
  });
  for (size_t i = 0; i < runs; ++i) stores_[i].drop_earlier();
  is_quick_ = std::ranges::all_of(records, &QuestRecord::is_plain);
  records_.queue_copy_from(records);
  racers_seen_.assign(quests.size() * round.racers_each, {});
  finishes_seen_.assign(quests.size(), no_finish);
  racers_.queue_copy_from(racers_seen_);
  finishes_.queue_copy_from(finishes_seen_);
  memory_.resize(racers_.size() * round.layout.size());
  paths_.resize(quests.size() * most_points * round.layout.width);
  heat_ = {.quests = records_.data(),
           .racers = racers_.data(),
           .memory = memory_.data(),
           .finishes = finishes_.data(),
           .paths = paths_.data(),
           .quest_count = static_cast<int>(quests.size()),
           .racers_each = round.racers_each,
           .layout = round.layout,
           .is_trial = round.is_trial,
           .round = round.number,
           .resolution = static_cast<float>(resolution.value_or(0))};
  stream_.synchronize();
}

void Meet::begin_from(const JointPath& path) {
  std::vector<float> rows;
  for (const std::vector<double>& q : path) rows.insert(rows.end(), q.begin(), q.end());
  stream_.copy(memory_.data() + heat_.layout.path(0), rows.data(), rows.size() * sizeof(float));
  racers_seen_[0].point_count = racers_seen_[0].first_count = path.size();
  finishes_seen_[0] = 0;
  racers_.queue_copy_from(racers_seen_);
  finishes_.queue_copy_from(finishes_seen_);
}

void Meet::run_until(Track& track, const PathFinder::IsOver& is_over,
                     const std::function<bool(size_t)>& is_settled) {
  // A check of true shapes takes up to a thousand times as long as one of spheres.
  unsigned slice = is_quick_ ? 512 : 8;
  heat_.horizon = 0;
  for (size_t settled = 0; settled < quests_.size() && !is_over();) {
    const double begin = profiler::now();
    heat_.horizon = heat_.stage == Stage::search ? heat_.horizon + slice : slice;
    track.run(heat_, is_over);
    racers_.queue_copy_to(racers_seen_);
    finishes_.copy_to(finishes_seen_);
    while (settled < quests_.size() && is_settled(settled)) ++settled;
    slice = profiler::now() - begin < 0.004 ? std::min(2 * slice, 1U << 16) : (slice + 1) / 2;
  }
}

void Meet::search(Track& track, const PathFinder::IsOver& is_over) {
  heat_.stage = Stage::search;
  run_until(track, is_over, [&](size_t quest) {
    const auto racers =
        std::span(racers_seen_).subspan(quest * heat_.racers_each, heat_.racers_each);
    return has_path(quest) || heat_.horizon > most_checks ||
           std::ranges::all_of(racers, &Racer::is_done);
  });
}

void Meet::deliver(Track& track, Stage stage, const PathFinder::IsOver& is_over) {
  const auto is_delivered = [&](size_t quest) {
    return !has_path(quest) || leader(quest).is_delivered != 0;
  };
  heat_.stage = stage;
  run_until(track, is_over, is_delivered);
  if (std::ranges::all_of(std::views::iota(0U, quests_.size()), is_delivered)) return;
  if (stage != Stage::prove) heat_.stage = Stage::collect;
  run_until(track, [] { return false; }, is_delivered);
}

size_t Meet::leader_index(size_t quest) const {
  return quest * heat_.racers_each + (has_path(quest) ? finishes_seen_[quest] % most_racers : 0);
}

JointPath Meet::path(size_t quest) const {
  const size_t width = heat_.layout.width;
  JointPath points;
  for (int i = 0; i < leader(quest).point_count; ++i) {
    const float* row = paths_.data() + (quest * most_points + i) * width;
    points.emplace_back(row, row + width);
  }
  return without_rounding(*quests_[quest], std::move(points));
}

std::vector<Meet::Node> Meet::nodes(size_t quest, int tree) const {
  const RacerLayout& layout = heat_.layout;
  const int count = leader(quest).node_counts[tree];
  std::vector<float> rows(layout.in_tree((count + block_nodes - 1) / block_nodes * block_nodes, 0));
  stream_.copy(rows.data(),
               memory_.data() + leader_index(quest) * layout.size() + layout.tree(tree),
               rows.size() * sizeof(float));
  stream_.synchronize();
  std::vector<Node> all(count);
  for (int i = 0; i < count; ++i) {
    const auto at = [&](int row) { return rows[layout.in_tree(i, row)]; };
    for (int k = 0; k < layout.width; ++k) all[i].q.push_back(at(k));
    all[i].parent = static_cast<int>(at(layout.width + parent_row));
    all[i].is_cut_off = at(layout.width + domain_row) < 0;
  }
  return all;
}

std::vector<FoundPath::Branch> Meet::branches(size_t quest) const {
  // It is always the smaller tree that grows.
  const std::array trees{nodes(quest, 0), nodes(quest, 1)};
  std::vector<FoundPath::Branch> all;
  for (int i = 0; i < std::max(std::ssize(trees[0]), std::ssize(trees[1])); ++i) {
    for (const int tree : {1, 0}) {
      if (i >= std::ssize(trees[tree])) continue;
      const auto& [q, parent, is_cut_off] = trees[tree][i];
      if (parent != i && !is_cut_off) all.push_back({trees[tree][parent].q, q, tree});
    }
  }
  const auto [from, to] = leader(quest).bridge;
  if (has_path(quest)) all.push_back({trees[0][from].q, trees[1][to].q, 0});
  return all;
}

JointPath Meet::best_attempt(size_t quest) const {
  const Quest& own = *quests_[quest];
  const std::vector<Node> tree = nodes(quest, 0);
  const auto nearest = std::ranges::min_element(tree, {}, [&](const Node& node) {
    return node.is_cut_off ? HUGE_VAL : joint_distance(node.q, nearest_goal(own, node.q));
  });
  JointPath points;
  for (int node = nearest - tree.begin(); node != 0; node = tree[node].parent)
    points.push_back(tree[node].q);
  points.push_back(own.start);
  std::ranges::reverse(points);
  return points;
}

}  // namespace kinescope::lanes
