#include "engine/studies/field_picture.hpp"

#include <glm/geometric.hpp>

namespace kinescope {
namespace {

Lattice::Sheet sheet_of(const Bounds& region, int axis, double offset) {
  Lattice::Sheet sheet{{region.low.x, region.low.y, region.low.z}, {0, 0, 0}, {0, 0, 0}};
  const glm::dvec3 size = region.high - region.low;
  sheet.corner[axis] = offset;
  sheet.across[(axis + 1) % 3] = size[(axis + 1) % 3];
  sheet.up[(axis + 2) % 3] = size[(axis + 2) % 3];
  return sheet;
}

}  // namespace

FieldPicture::FieldPicture(const Workspace& workspace, const KernelConfig& config)
    : field_("potential-field", workspace, drawing_config(config)),
      lattice_(3, drawing_config(config), stream()),
      particles_(config.device == Device::cuda ? 100'000 : 8000, drawing_config(config), stream()),
      heat_side_(config.device == Device::cuda ? 512 : 128),
      positions_(own_memory(config.device), stream()),
      unused_(own_memory(config.device), stream()) {
  positions_.resize(3 * heat_side_ * heat_side_);
  unused_.resize(positions_.size());
}

FieldPicture::Places FieldPicture::places() const {
  constexpr size_t arrow_floats = 3 * arrows_side * arrows_side;
  const size_t potentials = 4 * particle_count();
  const size_t arrows = potentials + heat_side_ * heat_side_;
  return {potentials, arrows, arrows + arrow_floats, arrows + 2 * arrow_floats};
}

double FieldPicture::highest() const {
  const Field& field = field_.situation().field;
  const double far = 0.6 * glm::distance(region_.low, region_.high);
  const double steep = 4 / std::max(field.influence, 1e-6);  // At a fifth of the influence.
  return std::max({field.attraction * far * far / 2, field.repulsion * steep * steep / 2, 1e-12});
}

void FieldPicture::follow(const SharedSituation& situation, const FieldLook& look,
                          const Bounds& region, double seconds) {
  const Lattice::Sheet sheet =
      sheet_of(region, look.axis, look.offset.value_or(situation->field.goal[look.axis]));
  const bool is_edited = field_.follow(situation) || look != look_ || sheet != sheet_;
  is_slice_stale_ = is_slice_stale_ || is_edited;
  look_ = look;
  region_ = region;
  sheet_ = sheet;
  // After a slow frame, a long stride could pass through a wall.
  seconds_owed_ = look.has_particles ? std::min(seconds, 0.04) : 0;
  if (is_edited || seconds_owed_ > 0) ++revision_;
}

size_t FieldPicture::stale_floats() const {
  return is_slice_stale_ ? places().end : seconds_owed_ > 0 ? places().potentials : 0;
}

void FieldPicture::queue(float* floats) {
  auto* points = reinterpret_cast<glm::vec4*>(floats);
  const double speed = glm::distance(region_.low, region_.high) / 7;
  if (!std::exchange(are_born_, true)) particles_.queue_step(field_, region_, 0, 1, points);
  const double seconds = std::exchange(seconds_owed_, 0);
  if (look_.has_particles) particles_.queue_step(field_, region_, speed * seconds, seconds, points);
  if (!std::exchange(is_slice_stale_, false)) return;

  const Places at = places();
  if (look_.has_heat_map) {
    lattice_.queue(sheet_, heat_side_, 0, heat_side_, positions_.data());
    field_.queue(positions_.data(), {floats + at.potentials, unused_.data()},
                 heat_side_ * heat_side_);
  }
  lattice_.queue(sheet_, arrows_side, 0, arrows_side, floats + at.arrow_positions);
  field_.queue(floats + at.arrow_positions, {unused_.data(), floats + at.arrow_gradients},
               arrows_side * arrows_side);
}

}  // namespace kinescope
