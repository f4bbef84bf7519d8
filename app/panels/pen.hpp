#pragma once

#include "app/panels/view_labels.hpp"

namespace kinescope {

/// How the 3D view shows the world.
struct Projection {
  glm::mat4 view_projection;
  ui::Area view;
  ViewLabels* labels;
  float robot_size = 1;  ///< In metres, for sizing marks.

  /// None for a point behind the eye.
  std::optional<glm::vec2> on_screen(const glm::dvec3& point) const;
  /// Whether a mark at that point is.
  bool is_under_mouse(const glm::dvec3& point) const;
};

/// Draws lines of the world, in front of everything. Widths and radii are in text heights.
class Pen {
 public:
  explicit Pen(const Projection& projection) : projection_(projection) {}

  /// `at` takes a share of the way along it.
  void curve(int pieces, const std::function<glm::dvec3(double)>& at, ImVec4 ink, float width,
             bool has_head = false) const;
  void line(const glm::dvec3& from, const glm::dvec3& to, ImVec4 ink, float width,
            bool has_head = false) const;
  void dot(const glm::dvec3& at, float radius, ImVec4 ink) const;
  void square(const glm::dvec3& at, float half_side, ImVec4 ink) const;
  /// As its three principal sections.
  void ellipsoid(const glm::dvec3& centre, const glm::dmat3& axes, ImVec4 ink) const;
  /// Beside the point, once the view flushes its labels.
  void label(const glm::dvec3& at, std::string_view words, ImVec4 ink) const;

  /// Centred on the point.
  void letter(const glm::dvec3& at, char letter, ImVec4 ink) const;
  /// Records it among the landmarks.
  void mark(std::string_view name, const glm::dvec3& at) const;

 private:
  const Projection& projection_;
  ImDrawList& list_ = *ImGui::GetWindowDrawList();
};

}  // namespace kinescope
