#include "app/panels/sensor_overlays.hpp"

#include "app/view/palette.hpp"
#include "app/workbench/sensor_editor.hpp"

namespace kinescope {
namespace {

/// Draws in a sensor's frame, in units of its outline's length.
struct Outliner {
  const Pen& pen;
  Placement frame;
  double length;
  ImVec4 ink;
  float width;

  glm::dvec3 in_world(const glm::dvec3& point) const { return frame * (length * point); }
  void line(const glm::dvec3& from, const glm::dvec3& to) const {
    pen.line(in_world(from), in_world(to), ink, width);
  }

  void operator()(const rays::Camera& camera) const {
    const double half_width = std::tan(camera.field_of_view / 2);
    const glm::dvec3 corner =
        glm::normalize(glm::dvec3(1, half_width, half_width * camera.height / camera.width));
    const auto at = [&](double left, double up) { return corner * glm::dvec3(1, left, up); };
    for (const double side : {-1, 1}) {
      for (const double up : {-1, 1}) line({}, at(side, up));
      line(at(side, -1), at(side, 1));
      line(at(-1, side), at(1, side));
      // A roof marks the picture's top.
      line(at(0.3 * side, 1), at(0, 1.35));
    }
  }

  void operator()(const rays::Lidar& lidar) const {
    constexpr int ribs = 4;
    const rays::Fan& fan = lidar.fan;
    const auto beam = [&](double across, double up) {
      const double azimuth = fan.across * (across - 0.5);
      const double elevation = std::lerp(fan.lowest, fan.highest, up);
      return 0.6 *
             glm::dvec3(std::cos(elevation) * glm::dvec2(std::cos(azimuth), std::sin(azimuth)),
                        std::sin(elevation));
    };
    for (const double up : {0, 1})
      pen.curve(48, [&](double across) { return in_world(beam(across, up)); }, ink, width);
    for (int rib = 0; rib <= ribs; ++rib) {
      const double across = 1.0 * rib / ribs;
      pen.curve(8, [&](double up) { return in_world(beam(across, up)); }, ink, width);
      for (const double up : {0, 1}) line({}, beam(across, up));
    }
  }
};

}  // namespace

std::optional<size_t> sensor_under_mouse(Workbench& bench, const Projection& projection) {
  const std::vector<Placement> frames = SensorEditor(bench).placements();
  for (size_t i = 0; i < frames.size(); ++i) {
    if (projection.is_under_mouse(frames[i].translation)) return i;
  }
  return std::nullopt;
}

void draw_sensor_marks(Workbench& bench, const Projection& projection) {
  const Pen pen(projection);
  const SensorEditor editor(bench);
  for (size_t i = 0; const Placement& frame : editor.placements()) {
    const Sensor& sensor = bench.workspace.sensors[i++];
    const bool is_selected = &sensor == editor.selected();
    const glm::vec4 colour = palette::of_sensor(sensor.is_lidar());
    std::visit(Outliner{pen, frame, (sensor.link ? 0.4 : 1.2) * projection.robot_size,
                        ui::colour(colour, is_selected ? 0.9F : 0.45F), is_selected ? 0.1F : 0.07F},
               sensor.optics);
    pen.dot(frame.translation, 0.26F, ui::colour(colour));
    pen.label(frame.translation, sensor.name, ui::colour(colour));
    pen.mark("Mark " + sensor.name, frame.translation);
  }
}

}  // namespace kinescope
