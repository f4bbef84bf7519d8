#pragma once

#include <array>

#include "engine/studies/descent.hpp"
#include "engine/studies/lattice.hpp"

namespace kinescope {

/// What is shown of a field.
struct FieldLook {
  bool has_heat_map = true;
  bool has_arrows = true;
  bool has_particles = true;
  int axis = 2;                    ///< The slice's normal.
  std::optional<double> offset{};  ///< Along it. With none, the slice passes through the goal.

  bool operator==(const FieldLook&) const = default;
};

/// A field's potentials and gradients on a slice, and particles that flow down it, as one array of
/// floats that kernels write for the view.
class FieldPicture {
 public:
  static constexpr size_t arrows_side = 24;

  /// Where each part begins. The particles, of a position and a potential each, begin at 0.
  struct Places {
    size_t potentials;
    size_t arrow_positions;
    size_t arrow_gradients;
    size_t end;
  };

  /// Compiles, which is work for a worker.
  FieldPicture(const Workspace& workspace, const KernelConfig& config);

  /// The particles flow for that long.
  void follow(const SharedSituation& situation, const FieldLook& look, const Bounds& region,
              double seconds);
  /// How many of the first floats are out of date.
  size_t stale_floats() const;
  /// Into the device's memory, which must still hold the rest.
  void queue(float* floats);
  /// Differs after every change.
  std::uint64_t revision() const { return revision_; }

  const FieldLook& look() const { return look_; }
  const Lattice::Sheet& sheet() const { return sheet_; }
  size_t heat_side() const { return heat_side_; }
  size_t particle_count() const { return particles_.count(); }
  Places places() const;
  /// The potential that gets the last colour.
  double highest() const;
  const Stream& stream() const { return field_.stream(); }

 private:
  SituatedKernel field_;
  Lattice lattice_;
  Descent particles_;
  size_t heat_side_;
  TypedBuffer<float> positions_;
  TypedBuffer<float> unused_;

  FieldLook look_;
  Bounds region_;
  Lattice::Sheet sheet_;
  bool is_slice_stale_ = true;
  bool are_born_ = false;
  double seconds_owed_ = 0;
  std::uint64_t revision_ = 0;
};

}  // namespace kinescope
