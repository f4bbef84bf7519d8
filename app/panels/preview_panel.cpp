#include "app/panels/preview_panel.hpp"

#include "app/panels/design_overlays.hpp"
#include "app/panels/gizmo.hpp"
#include "app/panels/histogram_plot.hpp"
#include "app/ui/formats.hpp"
#include "app/workbench/sensor_editor.hpp"
#include "engine/io/text.hpp"

namespace kinescope {
namespace {

using sensor::Content;
using sensor::Raster;

constexpr std::array side_names{"Input", "Output"};

ImVec2 point_of(glm::vec2 place) { return {place.x, place.y}; }

void draw_bar(const Sensor& sensor, Sensing& sensing) {
  const Focus focus = sensing.focus();
  const auto offer = [&](const char* name, Pairing pairing, bool is_possible, const char* help) {
    if (ui::radio_button(name, focus.pairing == pairing, is_possible)) sensing.pairing = pairing;
    ui::tooltip(help);
    ImGui::SameLine(0, ui::em(0.7F));
  };
  offer("Whole chain", Pairing::chain, true,
        "What the sensor sees, beside what its chain makes of that.");
  offer("Selected stage", Pairing::stage, !sensor.chain.empty(),
        "The selected stage's input, beside its output.");
  offer(sensor.is_lidar() ? "Labels" : "Depth and labels", Pairing::geometry, !focus.photo,
        "How far each ray went, and which link or object it met.");

  const Sighting* seen = sensing.sighting().get();
  const bool has_cloud = seen != nullptr && !seen->clouds.empty();
  if (!sensor.is_lidar() && !has_cloud) return ImGui::NewLine();
  ImGui::SameLine(0, ui::em(1.4F));
  ui::dim_text("Lidars by");
  ImGui::SameLine();
  std::vector<std::string> names;
  names.reserve(lidar_amounts.size());
  for (const Amount amount : lidar_amounts) names.emplace_back(to_string(amount));
  ImGui::SetNextItemWidth(ui::em(6.2F));
  if (int index = static_cast<int>(sensing.colouring); ui::choice("Colouring", index, names))
    sensing.colouring = lidar_amounts[index];
  ui::tooltip("What colours a lidar's returns, here and in the 3D view.");
  if (!has_cloud) return;
  const Exhibit& cloud = seen->exhibits[seen->clouds.front()];
  ImGui::SameLine();
  draw_legend("", cloud.limits, unit_of(cloud.amount));
}

/// Where one of the pair goes.
struct Pane {
  ui::Area caption;
  ui::Area picture;
  ui::Area histogram;
};

/// A camera's pictures stand side by side. A lidar's are stretched, one above the other.
std::array<Pane, 2> lay_out(const ui::Area& room, const Capture& capture) {
  const float gap = std::round(ui::em(0.6F));
  const glm::vec2 line(0, std::round(ui::em(1.3F)));
  const int axis = capture.sensor.is_lidar() ? 1 : 0;
  glm::vec2 size = room.high - room.low;
  size[axis] = std::floor((size[axis] - gap) / 2);

  const glm::vec2 body = glm::max(size - line, 1.F);
  const glm::vec2 shape(capture.source.raster.width, capture.source.raster.height);
  const auto fitted = [&](glm::vec2 within) {
    return glm::max(glm::round(shape * std::min(within.x / shape.x, within.y / shape.y)), 1.F);
  };
  // The histogram goes wherever it leaves the picture larger.
  const glm::vec2 least_histogram(ui::em(axis == 1 ? 13 : 8), ui::em(4));
  glm::vec2 picture = glm::max(glm::round(body - glm::vec2(least_histogram.x + gap, 0)), 1.F);
  const glm::vec2 above = fitted(body - glm::vec2(0, least_histogram.y + gap));
  const bool is_above = axis == 0 && above.x > fitted(picture).x;
  if (axis == 0) picture = is_above ? above : fitted(picture);

  std::array<Pane, 2> panes;
  glm::vec2 low = room.low;
  for (Pane& pane : panes) {
    const glm::vec2 top = low + line;
    pane = {{low, top + glm::vec2(size.x, 0)},
            {top, top + picture},
            is_above
                ? ui::Area{top + glm::vec2(0, picture.y + gap), top + glm::vec2(picture.x, body.y)}
                : ui::Area{top + glm::vec2(picture.x + gap, 0),
                           top + glm::vec2(body.x - (1 - axis) * gap, picture.y)}};
    low[axis] += size[axis] + gap;
  }
  return panes;
}

std::string title_of(const Sighting& seen, size_t side) {
  const Sensor& sensor = seen.capture->sensor;
  const Focus& focus = seen.focus;
  if (focus.pairing == Pairing::geometry)
    return side == 1 ? "Labels" : sensor.is_lidar() ? "Returns" : "Depth";
  if (focus.pairing == Pairing::chain || !seen.problem.empty())
    return side == 1 ? "Result" : focus.photo ? focus.photo->name : sensor.name;
  const std::string_view stage = sensor.chain[focus.stage].info().name;
  if (side == 0) return formatted("Before {}", stage);
  return seen.stage_seconds
             ? formatted("After {}, in {}", stage, ui::time_text(*seen.stage_seconds))
             : formatted("{} is off", stage);
}

/// Among its pixels. A lidar's rows rise, and its columns go leftward.
glm::vec2 pixel_place(const Sighting& seen, size_t side, glm::vec2 place) {
  const Raster& raster = seen.exhibits[*seen.pair[side]].picture.raster;
  return (seen.capture->sensor.is_lidar() ? 1.F - place : place) *
         glm::vec2(raster.width, raster.height);
}

std::string value_text(const Sighting& seen, const Raster& raster, glm::vec4 value) {
  if (raster.content == Content::labels) return seen.name_of(std::lround(value.x));
  if (raster.content == Content::image || raster.content == Content::tensor) {
    return join(
        std::span(&value.x, raster.channels),
        [](float channel) { return formatted("{:.4g}", channel); }, "  ");
  }
  if (value == glm::vec4(0)) return "nothing";
  if (raster.content == Content::depth) return formatted("{:.4f} m", value.x);
  if (raster.content == Content::returns)
    return formatted("{:.4f} m, intensity {:.3f}", value.x, value.y);
  return formatted("x {:.3f}  y {:.3f}  z {:.3f} m, intensity {:.3f}", value.x, value.y, value.z,
                   value.w);
}

/// While the cursor is on a picture, it has the value there.
void draw_caption(const ExhibitBuffer& exhibits, size_t side, const ui::Area& area,
                  std::optional<glm::vec2> cursor) {
  const Sighting& seen = *exhibits.sighting();
  const Raster& raster = seen.exhibits[*seen.pair[side]].picture.raster;
  std::string title = title_of(seen, side);
  std::string detail = formatted("{}, {}×{}", raster.noun(), raster.width, raster.height);
  if (cursor) {
    const glm::ivec2 pixel = glm::clamp(glm::ivec2(pixel_place(seen, side, *cursor)), glm::ivec2(0),
                                        glm::ivec2(raster.width, raster.height) - 1);
    title = value_text(seen, raster, exhibits.read(*seen.pair[side], pixel));
    detail = formatted("at ({}, {}). The wheel zooms", pixel.x, pixel.y);
  }
  ImGui::SetCursorScreenPos(point_of(area.low));
  ImGui::PushClipRect(point_of(area.low), point_of(area.high), true);
  ui::text(title);
  ui::mark(formatted("{}: {}", side_names[side], title));
  ImGui::SameLine();
  ui::dim_text(detail);
  ImGui::PopClipRect();
}

}  // namespace

std::optional<glm::vec2> PreviewPanel::handle_mouse(const char* name, const ui::Area& area) {
  const ImGuiIO& io = ImGui::GetIO();
  const glm::vec2 size = area.high - area.low;
  ImGui::SetCursorScreenPos(point_of(area.low));
  ImGui::InvisibleButton(name, point_of(size));
  ui::mark(name);
  ImGui::SetItemKeyOwner(ImGuiKey_MouseWheelY);
  if (ImGui::IsItemActive()) corner_ -= span_ * vector_of(io.MouseDelta) / size;
  const glm::vec2 share = (vector_of(io.MousePos) - area.low) / size;
  const bool is_hovered = ImGui::IsItemHovered();
  if (is_hovered) {
    const float span = ImGui::IsMouseDoubleClicked(ImGuiMouseButton_Left)
                           ? 1
                           : std::clamp(span_ * std::pow(0.8F, io.MouseWheel), 1 / 256.F, 1.F);
    corner_ += (std::exchange(span_, span) - span) * share;
  }
  corner_ = glm::clamp(corner_, 0.F, 1 - span_);
  return is_hovered ? std::optional(corner_ + span_ * share) : std::nullopt;
}

void PreviewPanel::draw_picture(const ExhibitBuffer& exhibits, size_t side, const ui::Area& area) {
  const Sighting& seen = *exhibits.sighting();
  const glm::vec2 pixels =
      (area.high - area.low) * vector_of(ImGui::GetIO().DisplayFramebufferScale);
  const GLuint texture =
      (view_ ? *view_ : view_.emplace())
          .draw(exhibits, side,
                {pixel_place(seen, side, corner_), pixel_place(seen, side, corner_ + span_)},
                glm::max(pixels, 1.F));
  ImGui::GetWindowDrawList()->AddImage(ImTextureID{texture}, point_of(area.low),
                                       point_of(area.high));
}

void PreviewPanel::draw_cursor(const ui::Area& area, glm::vec2 place) const {
  ImDrawList& list = *ImGui::GetWindowDrawList();
  const ImVec2 at = point_of(glm::mix(area.low, area.high, (place - corner_) / span_));
  list.AddCircle(at, ui::em(0.3F), IM_COL32_BLACK, 0, ui::em(0.2F));
  list.AddCircle(at, ui::em(0.3F), IM_COL32_WHITE, 0, ui::em(0.08F));
}

void PreviewPanel::draw(Workbench& bench, Sensing& sensing, const ExhibitBuffer& exhibits) {
  sensing.is_previewed = true;
  const Sensor* sensor = SensorEditor(bench).selected();
  if (sensor == nullptr)
    return ui::note("What a sensor sees shows here. Add one in the Sensors tab.");
  draw_bar(*sensor, sensing);
  const Sighting* seen = exhibits.sighting();
  if (seen == nullptr)
    return ui::note(sensing.has_failed() ? "The sensors could not be prepared." : "Preparing…");
  if (!seen->capture) return ui::problem(seen->problem);
  if (std::exchange(zoomed_sensor_, seen->focus.sensor) != seen->focus.sensor) span_ = 1;

  const glm::vec2 corner = vector_of(ImGui::GetCursorScreenPos());
  const std::array<Pane, 2> panes =
      lay_out({corner, corner + vector_of(ImGui::GetContentRegionAvail())}, *seen->capture);
  const size_t count = seen->pair[1] ? 2 : 1;
  std::optional<glm::vec2> cursor;
  for (size_t side = 0; side < count; ++side) {
    if (const auto place = handle_mouse(side_names[side], panes[side].picture)) cursor = place;
  }
  for (size_t side = 0; side < count; ++side) {
    draw_picture(exhibits, side, panes[side].picture);
    draw_histogram(seen->exhibits[*seen->pair[side]], panes[side].histogram);
    draw_caption(exhibits, side, panes[side].caption, cursor);
    if (cursor) draw_cursor(panes[side].picture, *cursor);
  }
  if (count == 2) return;
  ImGui::SetCursorScreenPos(point_of(panes[1].picture.low));
  ui::problem(seen->problem);
}

}  // namespace kinescope
