#pragma once

#include <deque>

#include "kernels/lanes/table_store.hpp"
#include "kernels/planning/path_finder.hpp"
#include "kernels/planning/track.hpp"
#include "kernels/runtime/cpu_workers.hpp"
#include "kernels/runtime/typed_buffer.hpp"

namespace kinescope::lanes {

/// The racers for some quests, in a device's memory, and the heats that take them to their paths.
/// It keeps that memory for the next quests.
class Meet {
 public:
  /// Each round has more room than the last, and other random numbers.
  struct Round {
    unsigned number;
    int racers_each;
    RacerLayout layout;
    bool is_trial = false;
  };
  static Round round(unsigned number, Device device, int width);

  explicit Meet(const Stream& stream);

  void enter(std::span<const Quest* const> quests, const Round& round,
             std::optional<double> resolution, const CpuWorkers& workers);
  /// For a single quest, in place of a search.
  void begin_from(const JointPath& path);

  /// Until each quest has a path, or no room for its trees.
  void search(Track& track, const PathFinder::IsOver& is_over);
  /// Once it is over, paths are left as they were found.
  void deliver(Track& track, Stage stage, const PathFinder::IsOver& is_over);

  bool has_path(size_t quest) const { return finishes_seen_[quest] != no_finish; }
  size_t checks(size_t quest) const { return leader(quest).checks; }
  /// Once it is delivered. Its ends are exactly the quest's. It is empty if it was not proved.
  JointPath path(size_t quest) const;
  /// The winner's trees, or else the first racer's.
  std::vector<FoundPath::Branch> branches(size_t quest) const;
  /// The start's tree, as near to a goal as it comes.
  JointPath best_attempt(size_t quest) const;

 private:
  struct Node {
    std::vector<double> q;
    int parent;
    bool is_cut_off;
  };

  size_t leader_index(size_t quest) const;
  const Racer& leader(size_t quest) const { return racers_seen_[leader_index(quest)]; }
  std::vector<Node> nodes(size_t quest, int tree) const;
  /// Runs heats of a few milliseconds each.
  void run_until(Track& track, const PathFinder::IsOver& is_over,
                 const std::function<bool(size_t quest)>& is_settled);

  Stream stream_;
  std::deque<TableStore> stores_;  ///< One for each run of quests, which a thread records.
  std::vector<const Quest*> quests_;
  bool is_quick_ = true;
  Heat heat_{};
  TypedBuffer<QuestRecord> records_;
  TypedBuffer<Racer> racers_;
  TypedBuffer<float> memory_, paths_;
  TypedBuffer<unsigned> finishes_;
  std::vector<Racer> racers_seen_;
  std::vector<unsigned> finishes_seen_;
};

}  // namespace kinescope::lanes
