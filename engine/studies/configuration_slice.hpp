#pragma once

#include <glm/vec2.hpp>

#include "engine/robot/dial.hpp"
#include "engine/studies/lattice.hpp"
#include "engine/studies/situation.hpp"
#include "kernels/runtime/timer.hpp"

namespace kinescope {

/// Collision verdicts over the ranges of two joints. After a change it checks the finest grid that
/// a frame has time for, and then finer ones, a band of rows in each frame.
class ConfigurationSlice {
 public:
  /// The pair of parts that touch, or -1.
  using Cell = glm::vec2;
  /// Each size of grid has its own place among the cells.
  struct Grid {
    size_t side = 0;
    size_t rows = 0;  ///< Those that are done.

    size_t first_cell() const { return side * side / 3 / 256 * 256; }
  };

  /// Compiles, which is work for a worker.
  ConfigurationSlice(const Workspace& workspace, const KernelConfig& config);

  /// Plans the next band. The other joints stay as `q` has them.
  void follow(const SharedSituation& situation, std::span<const double> q, const Dial& across,
              const Dial& up);
  bool is_finished() const { return coarse_.side == finest_; }
  /// How many cells there are, up to the end of the planned band.
  size_t cells_touched() const;
  /// Into the device's memory, which must still hold the earlier bands.
  void queue_band(Cell* cells);

  /// The finest that is whole, and the one that is under way.
  const Grid& coarse() const { return coarse_; }
  const Grid& fine() const { return fine_; }
  size_t most_cells() const { return Grid{finest_}.first_cell() + finest_ * finest_; }
  const Stream& stream() const { return verdict_.stream(); }
  const World& world() const { return *verdict_.situation().world; }
  /// In the first frame after the last change.
  size_t checks_a_frame() const { return first_side_ * first_side_; }
  /// Of the device's time, since that change.
  double checks_a_second() const { return checks_a_second_; }

  /// Whether it is one number of q, as a joint's roll, pitch and yaw are not.
  static bool can_span(const Tree& tree, const Dial& dial);

 private:
  void read_timer();

  SituatedKernel verdict_;
  Lattice lattice_;
  TypedBuffer<float> q_;
  TypedBuffer<float> collides_;
  Timer timer_;
  size_t coarsest_;
  size_t finest_;

  Lattice::Sheet sheet_;
  Grid coarse_;
  Grid fine_;
  size_t first_side_ = 0;
  size_t planned_rows_ = 0;
  size_t checks_being_timed_ = 0;
  size_t checks_ = 0;
  double seconds_ = 0;
  double checks_a_second_ = 0;
};

}  // namespace kinescope
