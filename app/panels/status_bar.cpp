
#include "app/panels/panels.hpp"
#include "app/ui/formats.hpp"
#include "app/ui/widgets.hpp"
#include "app/view/palette.hpp"

namespace kinescope {
namespace {

void draw_field(const char* name, std::string_view value, std::string_view help) {
  ImGui::BeginGroup();
  ui::dim_text(name);
  ImGui::SameLine();
  ui::text(value);
  ImGui::EndGroup();
  ui::tooltip(help);
  ImGui::SameLine(0, ui::em(1.5F));
}

}  // namespace

void draw_status_bar(const Workbench& bench, DrawPath path, double frame_seconds) {
  const Device device = bench.device();
  ui::swatch(ui::colour(device == Device::cuda ? palette::start : palette::goal));
  draw_field(device == Device::cuda ? "CUDA" : "CPU", describe(device), "Where kernels run.");
  draw_field("Drawn by", to_string(path), formatted("OpenGL runs on {}.", gl::renderer_name()));
  draw_field("Kernels", ui::time_text(bench.preview().kernel_seconds()),
             formatted("The torques of {} samples in f64, at the last edit.",
                       bench.preview().samples().count));
  draw_field("Frame", ui::time_text(frame_seconds),
             "To compute, draw and show a frame, on average.");
  if (const std::string label = bench.jobs.label(); !label.empty()) {
    ui::coloured_text(ui::colour(palette::accent), label + "…");
  } else {
    ui::coloured_text(ui::colour(palette::goal), bench.fallback_reason());
    ui::tooltip(bench.fallback_reason());
  }
}

}  // namespace kinescope
