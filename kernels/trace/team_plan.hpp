#pragma once

#include "kernels/trace/program.hpp"

namespace kinescope::trace {

/// How a block of threads shares the work of a few items. It goes through stages, with a barrier
/// after each: loading, then work for one thread an item and a spread by turns, then storing.
/// Numbers pass between stages in an item's cells, which are in shared memory.
class TeamPlan {
 public:
  /// One number for each lane, on its way to an output.
  struct Store {
    int output;
    std::vector<int> places;  ///< In an item's row, for each lane, or -1.
    bool has_twin = false;    ///< Whether another has the other half of each lane's aligned pair.
  };

  /// What a spread's lanes each give, and where it goes.
  struct Handover {
    int value;
    std::vector<int> yielded;  ///< The node that stands for it in each lane, or -1.
    std::optional<Store> store{};
  };

  struct Stage {
    int lanes = 1;
    std::vector<int> nodes{};  ///< Its operations, and constants that must be put in cells.
    std::vector<Handover> handovers{};
  };

  /// Results that no lane stores itself, so that they go from cells to an output.
  struct Flush {
    Store store;
    std::vector<int> nodes;
  };

  /// A number that waits longer than this many operations does so in a cell, not a register.
  static constexpr int memory_span = 256;

  /// The most numbers of an item that are worth gathering in cells, to be written in order.
  static constexpr size_t most_gathered = 3072;

  /// Unless `lanes_store`, every result goes through cells.
  TeamPlan(const Program& program, bool lanes_store);

  /// Between loading and storing.
  const std::vector<Stage>& stages() const { return stages_; }
  const std::vector<Flush>& flushes() const { return flushes_; }
  /// Whether lanes write to the outputs themselves, in small pieces.
  bool scatters() const;
  /// -1 if it has none.
  int cell_of(int node) const { return node < 0 ? -1 : cells_[node]; }
  int stage_of(int node) const { return stage_of_[node]; }
  /// Whether an operation came that long before its stage's operation number `turn`.
  bool is_far(int node, int turn) const { return turn - turns_[node] > memory_span; }
  /// Cells from one item to the next.
  int pitch() const { return pitch_; }
  /// Whether every lane's value is a constant, so that it needs a table and no cells.
  bool is_constant(const Spreads::Term& term) const;

 private:
  /// For each node, the outputs that it goes to and its places there.
  using Places = std::vector<std::vector<std::pair<int, int>>>;

  void assign_stages();
  Places find_places() const;
  void find_stores(Stage& stage, Places& places);
  void find_flushes(const Places& places);
  void find_lives();
  void assign_cells();
  void use(int node, int stage);

  const Program& program_;
  const std::vector<Node>& nodes_;
  std::vector<Stage> stages_;
  std::vector<Flush> flushes_;
  std::vector<int> stage_of_;
  std::vector<int> turns_;
  std::vector<int> last_use_;
  std::vector<int> last_turn_;      ///< In its own stage.
  std::vector<int> wanting_cells_;  ///< In the order of their first use.
  std::vector<int> cells_;
  int pitch_ = 0;
};

}  // namespace kinescope::trace
