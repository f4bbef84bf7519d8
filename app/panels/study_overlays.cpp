#include "app/panels/study_overlays.hpp"

#include "app/ui/formats.hpp"
#include "app/view/palette.hpp"

namespace kinescope {

void draw_nearest_points(const Inspector& inspector, const Projection& projection) {
  if (inspector.proximity() == nullptr) return;
  const auto& [clearance, parts, points, gradient] = inspector.proximity()->nearest();
  if (!parts) return;
  const Pen pen(projection);
  const ImVec4 ink = ui::colour(clearance > 0 ? palette::ramp.back() : palette::alarm);
  pen.line(points[0], points[1], ink, 0.14F);
  for (const glm::dvec3& point : points) pen.dot(point, 0.18F, ink);
  const glm::dvec3 middle = (points[0] + points[1]) / 2.0;
  pen.label(middle, ui::millimetres_text(clearance), ink);
  pen.mark("Nearest points", middle);
}

void draw_field_marks(const Workbench& bench, const FieldExplorer& field,
                      const Projection& projection) {
  constexpr size_t most_labels = 3;
  const Pen pen(projection);
  if (const auto& points = bench.workspace.field.points) {
    constexpr size_t most_points = 1000;
    for (size_t i = 0; i < points->size(); i += 1 + (points->size() - 1) / most_points)
      pen.square((*points)[i], 0.08F, ui::colour(palette::meets_obstacle));
  }
  const glm::dvec3& goal = bench.workspace.field.goal;
  pen.dot(goal, 0.45F, ui::colour(palette::goal));
  pen.label(goal, "Goal", ui::colour(palette::goal));
  if (!field.minima()) return;
  for (size_t count = 0; const glm::dvec3& minimum : *field.minima()) {
    pen.square(minimum, 0.3F, ui::colour(palette::alarm));
    if (++count <= most_labels) pen.label(minimum, "Local minimum", {1, 1, 1, 1});
    pen.mark(formatted("Minimum {}", count), minimum);
  }
}

}  // namespace kinescope
