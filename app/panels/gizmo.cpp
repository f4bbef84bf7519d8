#include "app/panels/gizmo.hpp"

#include <glm/gtc/quaternion.hpp>

#include <numbers>

#include "app/view/palette.hpp"

namespace kinescope {
namespace {

constexpr double full_turn = 2 * std::numbers::pi;
constexpr int pieces = 48;

}  // namespace

/// Their size on the screen is fixed.
struct Gizmo::Handles {
  Placement frame;
  const Projection& projection;
  double size;
  std::vector<Grip> all{{Kind::centre}};

  Handles(const Placement& of, bool can_turn, const Projection& seen, const Camera& camera)
      : frame(of),
        projection(seen),
        size(glm::length(camera.shift_at(of.translation,
                                         {ui::em(4.4F) / (seen.view.high - seen.view.low).y, 0}))) {
    for (int axis = 0; axis < 3; ++axis) all.push_back({Kind::arrow, axis, 0.9});
    for (int axis = 0; can_turn && axis < 3; ++axis) all.push_back({Kind::ring, axis, 0.125});
  }

  glm::dvec3 place_of(const Grip& grip) const {
    const auto [kind, axis, along] = grip;
    if (kind == Kind::centre) return frame.translation;
    if (kind == Kind::arrow)
      return frame.translation + size * std::lerp(0.2, 1.0, along) * glm::dmat3(1)[axis];
    return frame.translation + 0.62 * size *
                                   (frame.rotation[(axis + 1) % 3] * std::cos(full_turn * along) +
                                    frame.rotation[(axis + 2) % 3] * std::sin(full_turn * along));
  }

  glm::vec2 on_screen(const Grip& grip) const {
    return projection.on_screen(place_of(grip)).value_or(glm::vec2(-1e6F));
  }

  std::optional<Grip> under(glm::vec2 mouse) const {
    std::optional<Grip> nearest;
    float least = ui::em(0.5F);
    for (Grip grip : all) {
      for (int i = 0; i <= 2 * pieces; ++i) {
        grip.along = 0.5 * i / pieces;
        // Rings cross everything, so they give way.
        const float gap = glm::distance(on_screen(grip), mouse) -
                          ui::em(std::array{0.3F, 0.15F, 0.F}[static_cast<int>(grip.kind)]);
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

std::optional<Placement> Gizmo::handle_input(const Placement& frame, bool can_turn,
                                             const Projection& projection, const Camera& camera) {
  const ImGuiIO& io = ImGui::GetIO();
  if (!ImGui::IsMouseDown(ImGuiMouseButton_Left)) held_.reset();
  const Handles handles(held_ ? target_ : frame, can_turn, projection, camera);
  if (!held_) {
    const bool is_free = ImGui::IsItemHovered() && !io.KeyShift &&
                         (!ImGui::IsItemActive() || ImGui::IsItemActivated());
    hovered_ = is_free ? handles.under(vector_of(io.MousePos)) : std::nullopt;
    if (ImGui::IsMouseClicked(ImGuiMouseButton_Left)) held_ = hovered_;
    target_ = frame;
    return std::nullopt;
  }

  const glm::vec2 drag = vector_of(io.MouseDelta);
  if (drag == glm::vec2(0)) return std::nullopt;
  const double travel = handles.travel(*held_, drag);
  if (held_->kind == Kind::centre) {
    target_.translation +=
        camera.shift_at(target_.translation, drag / (projection.view.high - projection.view.low).y);
  } else if (held_->kind == Kind::arrow) {
    target_.translation += handles.place_of({Kind::arrow, held_->axis, held_->along + travel}) -
                           handles.place_of(*held_);
  } else {
    target_.rotation *=
        glm::mat3_cast(glm::angleAxis(full_turn * travel, glm::dmat3(1)[held_->axis]));
  }
  return target_;
}

void Gizmo::draw(const Placement& frame, bool can_turn, const Projection& projection,
                 const Camera& camera) const {
  const Handles handles(held_ ? target_ : frame, can_turn, projection, camera);
  const Pen pen(projection);
  if (held_ && glm::distance(target_.translation, frame.translation) > 0.02 * handles.size) {
    pen.line(frame.translation, target_.translation, ui::colour(palette::alarm), 0.12F);
    pen.label(target_.translation, "Out of reach", ui::colour(palette::alarm));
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
    if (kind == Kind::arrow) pen.curve(1, at, ink, 0.17F, true);
    if (kind == Kind::ring) pen.curve(pieces, at, ink, is_lit ? 0.17F : 0.11F);
    const glm::vec2 place = handles.on_screen(*grip);
    ui::mark(kind == Kind::centre
                 ? "Gizmo"
                 : std::string(kind == Kind::arrow ? "Arrow " : "Ring ") + "xyz" [axis],
             { place, place });
  }
}

}  // namespace kinescope
