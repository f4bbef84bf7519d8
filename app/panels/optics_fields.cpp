#include <numbers>

#include "app/panels/sensors_panel.hpp"
#include "app/panels/units.hpp"
#include "app/ui/widgets.hpp"

namespace kinescope {
namespace {

constexpr double pi = std::numbers::pi;

/// Starts a row of one field, or of two.
void row(const char* name, bool has_two = false) {
  ui::label(name, ui::em(7));
  if (has_two)
    ImGui::SetNextItemWidth(
        (ImGui::GetContentRegionAvail().x - ImGui::GetStyle().ItemInnerSpacing.x) / 2);
}

void second_field() {
  ImGui::SameLine(0, ImGui::GetStyle().ItemInnerSpacing.x);
  ImGui::SetNextItemWidth(-FLT_MIN);
}

void draw_count(const char* name, int& count, float step, const char* format) {
  if (double value = count; ui::number(name, value, {1, 1e9}, step, format))
    count = std::lround(value);
}

/// `range` and `step` are in radians.
void draw_angle(const Workbench& bench, const char* name, double& angle, ui::Range range,
                float step = 0.005F) {
  const double scale = shown_unit(bench, Quantity::position, false).scale;
  if (double shown = scale * angle; ui::number(name, shown, {scale * range.low, scale * range.high},
                                               scale * step, bench.degrees ? "%.4g°" : "%.4g rad"))
    angle = shown / scale;
}

void draw_reach(const char* name, double& near, double& far) {
  row(name, true);
  ui::number("Near", near, {0, 1e9}, 0.002F, "from %.4g m");
  ui::tooltip("The least distance that it measures.");
  second_field();
  ui::number("Far", far, {0, 1e9}, 0.01 * far, "to %.4g m");
  ui::tooltip("The greatest distance that it measures.");
}

void draw_fields(const Workbench& bench, rays::Camera& camera) {
  row("Pixels", true);
  draw_count("Width", camera.width, 2, "%.0f wide");
  second_field();
  draw_count("Height", camera.height, 2, "%.0f high");
  row("Field of view");
  draw_angle(bench, "Field of view", camera.field_of_view, {0, pi});
  ui::tooltip("Across its width.");
  row("Supersampling");
  draw_count("Supersampling", camera.supersampling, 0.03F, "%.0f");
  ui::tooltip("Colour samples along each side of a pixel.");
  draw_reach("Depth", camera.near, camera.far);
}

void draw_fields(const Workbench& bench, rays::Lidar& lidar) {
  row("Beams", true);
  draw_count("Channels", lidar.channels, 0.3F, "%.0f channels");
  ui::tooltip("Beams from the lowest elevation to the highest.");
  second_field();
  draw_count("Columns", lidar.columns, 4, "%.0f columns");
  ui::tooltip("Beams across the field of view.");
  row("Field of view");
  draw_angle(bench, "Field of view", lidar.fan.across, {0, 2 * pi});
  ui::tooltip("From right to left.");
  row("Elevations", true);
  draw_angle(bench, "Lowest", lidar.fan.lowest, {-pi / 2, lidar.fan.highest});
  ui::tooltip("Of the lowest channel, above the sensor's horizon.");
  second_field();
  draw_angle(bench, "Highest", lidar.fan.highest, {lidar.fan.lowest, pi / 2});
  ui::tooltip("Of the highest channel, above the sensor's horizon.");
  row("Divergence");
  draw_angle(bench, "Divergence", lidar.divergence, {0, pi}, 1e-4F);
  ui::tooltip("A beam's full angle, which its samples spread over.");
  row("Beam radius");
  const std::string format = formatted("%.0f, for {0}×{0} samples", lidar.beam_side());
  draw_count("Beam radius", lidar.beam_radius, 0.03F, format.c_str());
  ui::tooltip("beam-mean or beam-strongest makes one return of them.");
  draw_reach("Range", lidar.near, lidar.far);
}

}  // namespace

void draw_optics_fields(const Workbench& bench, Sensor& sensor) {
  std::visit([&](auto& optics) { draw_fields(bench, optics); }, sensor.optics);
  row("Rate");
  ui::number("Sensor rate", sensor.rate, {0, 1e9}, 0.2F, "%.4g Hz");
  ui::tooltip("Of its frames in an exported MCAP. The window captures as fast as it can.");
  row("Seed");
  if (double seed = sensor.seed;
      ui::number("Seed", seed, {0, std::numeric_limits<unsigned>::max()}, 0.1F, "%.0f"))
    sensor.seed = std::llround(seed);
  ui::tooltip("Of its stages' noise.");
}

}  // namespace kinescope
