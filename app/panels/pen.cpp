#include "app/panels/pen.hpp"

#include <numbers>

namespace kinescope {

std::optional<glm::vec2> Projection::on_screen(const glm::dvec3& point) const {
  const glm::vec4 clip = view_projection * glm::vec4(point, 1);
  if (!(clip.w > 1e-4F)) return std::nullopt;
  return glm::mix(view.low, view.high, glm::vec2(clip.x, -clip.y) / (2 * clip.w) + 0.5F);
}

bool Projection::is_under_mouse(const glm::dvec3& point) const {
  const glm::vec2 mouse(ImGui::GetMousePos().x, ImGui::GetMousePos().y);
  const std::optional<glm::vec2> mark = on_screen(point);
  return mark && glm::distance(*mark, mouse) < ui::em(0.6F);
}

void Pen::curve(int pieces, const std::function<glm::dvec3(double)>& at, ImVec4 ink, float width,
                bool has_head) const {
  std::vector<ImVec2> points;
  for (int i = 0; i <= pieces; ++i) {
    const std::optional<glm::vec2> point = projection_.on_screen(at(1.0 * i / pieces));
    if (!point) return;
    points.emplace_back(point->x, point->y);
  }
  list_.AddPolyline(points.data(), points.size(), ImGui::GetColorU32(ink), 0, ui::em(width));
  const glm::vec2 tip(points.back().x, points.back().y);
  const glm::vec2 last = tip - glm::vec2(points[pieces - 1].x, points[pieces - 1].y);
  if (!has_head || glm::length(last) < 1e-3F) return;
  const glm::vec2 along = glm::normalize(last) * ui::em(0.3F);
  const auto corner = [&](float ahead, float aside) {
    return ImVec2(tip.x + ahead * along.x - aside * along.y,
                  tip.y + ahead * along.y + aside * along.x);
  };
  list_.AddTriangleFilled(corner(1.2F, 0), corner(-0.6F, 0.9F), corner(-0.6F, -0.9F),
                          ImGui::GetColorU32(ink));
}

void Pen::line(const glm::dvec3& from, const glm::dvec3& to, ImVec4 ink, float width,
               bool has_head) const {
  curve(1, [&](double share) { return glm::mix(from, to, share); }, ink, width, has_head);
}

void Pen::dot(const glm::dvec3& at, float radius, ImVec4 ink) const {
  const std::optional<glm::vec2> point = projection_.on_screen(at);
  if (!point) return;
  list_.AddCircleFilled({point->x, point->y}, ui::em(radius + 0.08F), IM_COL32(0, 0, 0, 160));
  list_.AddCircleFilled({point->x, point->y}, ui::em(radius), ImGui::GetColorU32(ink));
}

void Pen::square(const glm::dvec3& at, float half_side, ImVec4 ink) const {
  const std::optional<glm::vec2> point = projection_.on_screen(at);
  if (!point) return;
  const auto fill = [&](float half, ImU32 colour) {
    list_.AddRectFilled({point->x - half, point->y - half}, {point->x + half, point->y + half},
                        colour);
  };
  fill(ui::em(half_side + 0.08F), IM_COL32(0, 0, 0, 160));
  fill(ui::em(half_side), ImGui::GetColorU32(ink));
}

void Pen::ellipsoid(const glm::dvec3& centre, const glm::dmat3& axes, ImVec4 ink) const {
  for (int k = 0; k < 3; ++k) {
    const auto at = [&](double share) {
      const double angle = 2 * std::numbers::pi * share;
      return centre + axes[k] * std::cos(angle) + axes[(k + 1) % 3] * std::sin(angle);
    };
    curve(32, at, ink, 0.09F);
  }
}

void Pen::label(const glm::dvec3& at, std::string_view words, ImVec4 ink) const {
  if (const auto point = projection_.on_screen(at)) projection_.labels->add(*point, words, ink);
}

void Pen::letter(const glm::dvec3& at, char letter, ImVec4 ink) const {
  const std::optional<glm::vec2> point = projection_.on_screen(at);
  if (!point) return;
  const glm::vec2 low = glm::round(*point - glm::vec2(ui::em(0.25F), ui::em(0.6F)));
  list_.AddText({low.x + 1, low.y + 1}, IM_COL32(0, 0, 0, 160), &letter, &letter + 1);
  list_.AddText({low.x, low.y}, ImGui::GetColorU32(ink), &letter, &letter + 1);
}

void Pen::mark(std::string_view name, const glm::dvec3& at) const {
  if (const auto point = projection_.on_screen(at)) ui::mark(name, {*point, *point});
}

}  // namespace kinescope
