#include "app/panels/gizmo.hpp"

#include <glm/gtc/constants.hpp>
#include <glm/gtc/quaternion.hpp>

#include <utility>

#include "app/view/palette.hpp"

namespace kinescope {
namespace {

constexpr int ring_pieces = 48;
constexpr double letter_along = 1.32;  ///< Just past its arrow.

}  // namespace

/// Their size on the screen is fixed.
struct Gizmo::Handles {
  Placement frame;
  const Projection& projection;
  double size;
  std::vector<Grip> all{{Kind::centre}};

  Handles(const Placement& of, const Target& target, const Projection& seen, const Camera& camera)
      : frame(of),
        projection(seen),
        size(glm::length(camera.shift_at(of.translation,
                                         {ui::em(4.4F) / (seen.view.high - seen.view.low).y, 0}))) {
    for (int axis = 0; axis < 3; ++axis) all.push_back({Kind::arrow, axis, 0.9});
    for (int axis = 0; target.stretch && axis < 3; ++axis) all.push_back({Kind::square, axis, 1});
    for (int axis = 0; target.can_turn && axis < 3; ++axis)
      all.push_back({Kind::ring, axis, 0.125});
  }

  glm::dvec3 place_of(const Grip& grip) const {
    const auto [kind, axis, along] = grip;
    if (kind == Kind::centre) return frame.translation;
    if (kind == Kind::arrow)
      return frame.translation + size * std::lerp(0.2, 1.0, along) * glm::dmat3(1)[axis];
    if (kind == Kind::square) {
      // On the side that has no arrow.
      const glm::dvec3& own = frame.rotation[axis];
      return frame.translation + (own.x + own.y + own.z > 0 ? -0.9 : 0.9) * size * along * own;
    }
    return frame.translation +
           0.62 * size *
               (frame.rotation[(axis + 1) % 3] * std::cos(glm::two_pi<double>() * along) +
                frame.rotation[(axis + 2) % 3] * std::sin(glm::two_pi<double>() * along));
  }

  glm::vec2 on_screen(const Grip& grip) const {
    return projection.on_screen(place_of(grip)).value_or(glm::vec2(-1e6F));
  }

  /// A box round all that is drawn of a handle.
  ui::Area area_of(Grip grip) const {
    constexpr int pieces = 16;
    const double end = grip.kind == Kind::arrow ? letter_along : 1;
    ui::Area area{glm::vec2(FLT_MAX), glm::vec2(-FLT_MAX)};
    for (int i = 0; i <= pieces; ++i) {
      grip.along = end * i / pieces;
      const glm::vec2 point = on_screen(grip);
      area = {glm::min(area.low, point), glm::max(area.high, point)};
    }
    const float margin = ui::em(grip.kind == Kind::ring ? 0.15F : 0.45F);
    return {area.low - margin, area.high + margin};
  }

  std::optional<Grip> under(glm::vec2 mouse) const {
    std::optional<Grip> nearest;
    float least = ui::em(0.5F);
    for (Grip grip : all) {
      for (int i = 0; i <= 2 * ring_pieces; ++i) {
        if (grip.kind != Kind::square) grip.along = 0.5 * i / ring_pieces;
        // Rings cross everything, so they give way.
        const float gap = glm::distance(on_screen(grip), mouse) -
                          ui::em(std::array{0.3F, 0.15F, 0.F, 0.3F}[static_cast<int>(grip.kind)]);
        if (gap < least) nearest = grip;
        least = std::min(gap, least);
      }
    }
    return nearest;
  }

  /// How far along its handle a grip must go to follow the mouse.
  double travel(Grip grip, glm::vec2 drag) const {
    constexpr float step = 0.01F;
    const glm::vec2 before = on_screen(grip);
    grip.along += step;
    const glm::vec2 way = (on_screen(grip) - before) / step;
    // A handle that points at the eye would otherwise fly off.
    const float shortest = ui::em(grip.kind == Kind::ring ? 8 : 1);
    return glm::dot(drag, way) / std::max(glm::dot(way, way), shortest * shortest);
  }
};

void Gizmo::handle_input(const Target& target, const Projection& projection, const Camera& camera) {
  const ImGuiIO& io = ImGui::GetIO();
  // A file that has just been read may have taken the object away.
  const bool is_lost = held_ && held_->kind == Kind::square && !target.stretch;
  if (!ImGui::IsMouseDown(ImGuiMouseButton_Left) || is_lost) held_.reset();
  const Handles handles(held_ ? dragged_ : target.frame, target, projection, camera);
  if (!held_) {
    const bool is_free = ImGui::IsItemHovered() && !io.KeyShift &&
                         (!ImGui::IsItemActive() || ImGui::IsItemActivated());
    hovered_ = is_free ? handles.under(vector_of(io.MousePos)) : std::nullopt;
    if (ImGui::IsMouseClicked(ImGuiMouseButton_Left)) held_ = hovered_;
    dragged_ = target.frame;
    return;
  }

  const glm::vec2 drag = vector_of(io.MouseDelta);
  if (drag == glm::vec2(0)) return;
  const double travel = handles.travel(*held_, drag);
  if (held_->kind == Kind::square) {
    const double before = std::exchange(held_->along, held_->along + travel);
    // In proportion to how far out it is, but never down to nothing.
    const auto scale = [](double along) { return along < 1 ? std::exp(along - 1) : along; };
    return target.stretch(held_->axis, scale(held_->along) / scale(before));
  }
  if (held_->kind == Kind::centre) {
    dragged_.translation += camera.shift_at(dragged_.translation,
                                            drag / (projection.view.high - projection.view.low).y);
  } else if (held_->kind == Kind::arrow) {
    dragged_.translation += handles.place_of({Kind::arrow, held_->axis, held_->along + travel}) -
                            handles.place_of(*held_);
  } else {
    dragged_.rotation *=
        glm::mat3_cast(glm::angleAxis(glm::two_pi<double>() * travel, glm::dmat3(1)[held_->axis]));
  }
  target.place(dragged_);
}

void Gizmo::draw(const Target& target, const Projection& projection, const Camera& camera) const {
  const Placement& frame = target.frame;
  const Handles handles(held_ ? dragged_ : frame, target, projection, camera);
  const Pen pen(projection);
  if (held_ && glm::distance(dragged_.translation, frame.translation) > 0.02 * handles.size) {
    pen.line(frame.translation, dragged_.translation, ui::colour(palette::alarm), 0.12F);
    pen.label(dragged_.translation, "Out of reach", ui::colour(palette::alarm));
  }
  const std::optional<Grip>& lit = held_ ? held_ : hovered_;
  for (auto grip = handles.all.rbegin(); grip != handles.all.rend(); ++grip) {
    const auto [kind, axis, along] = *grip;
    const bool is_lit = lit && lit->kind == kind && lit->axis == axis;
    const auto at = [&](double share) { return handles.place_of({grip->kind, grip->axis, share}); };
    const ImVec4 ink =
        ui::colour(is_lit || kind == Kind::centre ? glm::vec4(1) : palette::axis(axis),
                   is_lit               ? 1
                   : held_              ? 0.3F
                   : kind == Kind::ring ? 0.7F
                                        : 0.95F);
    if (kind == Kind::centre) pen.dot(at(0), is_lit ? 0.4F : 0.3F, ink);
    if (kind == Kind::arrow) {
      pen.curve(1, at, ink, 0.17F, true);
      pen.letter(at(letter_along), static_cast<char>('x' + axis),
                 ink);  // Not every eye tells red from green.
    }
    if (kind == Kind::ring) pen.curve(ring_pieces, at, ink, is_lit ? 0.17F : 0.11F);
    if (kind == Kind::square) {
      const glm::dvec3 end = at(is_lit ? lit->along : along);
      pen.line(at(0.2), end, {ink.x, ink.y, ink.z, 0.4F * ink.w}, 0.07F);
      pen.square(end, 0.27F, ink);
    }
    projection.labels->keep_clear(handles.area_of(*grip));
    const glm::vec2 place = handles.on_screen(*grip);
    const std::string name =
        std::array{"Gizmo", "Arrow ", "Ring ", "Square "}[static_cast<int>(kind)];
    ui::mark(kind == Kind::centre ? name : name + static_cast<char>('x' + axis), {place, place});
  }
}

}  // namespace kinescope
