#include <imgui.h>
#include <imgui_stdlib.h>

#include "app/panels/experiment_controls.hpp"
#include "app/panels/header_dialog.hpp"
#include "app/panels/panels.hpp"
#include "app/panels/roofline.hpp"
#include "app/ui/formats.hpp"
#include "app/ui/modal.hpp"
#include "app/ui/widgets.hpp"
#include "app/view/palette.hpp"

namespace kinescope {
namespace {

struct Figure {
  const char* name;
  std::string value;
  const char* help;
};

std::vector<Figure> figures_of(const Reading& reading, const Ceilings& ceilings) {
  const Measurement& measured = *reading.measured;
  std::vector<Figure> figures{
      {"Time", ui::time_text(measured.time.median), "The median for one launch."},
      {"Noise", formatted("± {:.1f}%", 100 * measured.time.noise / measured.time.median),
       "The median's standard error."},
      {"Each item", ui::time_text(measured.time.median / measured.batch),
       "The time, over the size."},
      {"Traffic", formatted("{:.4g} GB/s", measured.bytes_a_second() / 1e9),
       "Inputs read and outputs written."},
      {"Ceiling", ceiling_text(reading, ceilings),
       "How near it comes to what the device's memory or arithmetic was seen to do."},
      {"Error", formatted("{:.1e}", measured.error), "Against f64 on the CPU."}};
  if (const auto& occupancy = measured.occupancy) {
    figures.insert(
        figures.end(),
        {{"Blocks", ui::count_text(occupancy->shape.blocks),
          "With fewer than there are multiprocessors, some of those stay idle."},
         {"Registers", std::to_string(occupancy->registers), "For each thread."},
         {"Spills", formatted("{} B", occupancy->spill_bytes),
          "A thread's local memory, for what does not fit in its registers."},
         {"Shared", formatted("{:.1f} KiB", occupancy->shared_bytes / 1024.0),
          "A block's shared memory."},
         {"Occupancy", formatted("{:.0f}%", 100 * occupancy->share),
          "Of the warps that a multiprocessor can hold. More of them hide more waiting."},
         {"Limited by", occupancy->limiter, "What keeps more blocks off a multiprocessor."}});
  }
  return figures;
}

std::string summary_of(const Reading& reading) {
  const Problem& problem = reading.problem;
  return formatted("{} of {} in {} on {}\n{}", problem.entry->name,
                   ui::count_text(problem.config.batch), to_string(problem.config.precision),
                   describe(problem.config.device),
                   tuning_text(*problem.config.tuning, problem.knobs()));
}

void draw_table(const Reading& reading, const std::optional<Reading>& pinned,
                const Ceilings& ceilings) {
  const std::vector<Figure> now = figures_of(reading, ceilings);
  const bool is_comparable =
      pinned && pinned->problem.config.device == reading.problem.config.device;
  const std::vector<Figure> before =
      pinned ? figures_of(*pinned, is_comparable ? ceilings : Ceilings{}) : std::vector<Figure>{};
  if (!ImGui::BeginTable("readings", pinned ? 3 : 2, ImGuiTableFlags_SizingStretchProp)) return;
  if (pinned) {
    ImGui::TableNextColumn();
    for (const auto& [name, ink, of] : {std::tuple{"Now", palette::accent, &reading},
                                        std::tuple{"Pinned", palette::goal, &*pinned}}) {
      ImGui::TableNextColumn();
      ui::coloured_text(ui::colour(ink), name);
      ui::tooltip(summary_of(*of));
    }
  }
  for (size_t i = 0; i < now.size(); ++i) {
    ImGui::TableNextColumn();
    ui::dim_text(now[i].name);
    ui::tooltip(now[i].help);
    ImGui::TableNextColumn();
    ui::text(now[i].value);
    ui::tooltip(now[i].help);
    if (!pinned) continue;
    ImGui::TableNextColumn();
    ui::text(i < before.size() ? before[i].value : "");
  }
  ImGui::EndTable();
}

void draw_source(const Reading& reading) {
  if (!ui::begin_modal("Generated CUDA source", 56)) return;
  std::string text = reading.source;
  ImGui::PushFont(ui::code_font(), 0);
  ImGui::InputTextMultiline("##source", &text, {-FLT_MIN, 0.72F * ImGui::GetIO().DisplaySize.y},
                            ImGuiInputTextFlags_ReadOnly);
  ImGui::PopFont();
  if (ui::button("Copy", true, ui::em(6))) ImGui::SetClipboardText(text.c_str());
  ImGui::SameLine();
  if (ui::dismiss_button("Close")) ImGui::CloseCurrentPopup();
  ImGui::EndPopup();
}

void draw_buttons(Lab& lab, const Reading& reading) {
  ui::ButtonRow row(3);
  if (row.button("Again", true, "Time it once more.")) lab.measure_again();
  if (row.button(lab.pinned ? "Unpin" : "Pin", lab.pinned || (reading.measured && lab.is_current()),
                 "A pinned measurement stays beside the later ones, to compare with.")) {
    lab.pinned = lab.pinned ? std::nullopt : std::optional(reading);
  }
  if (row.button("Source…", !reading.source.empty(), "The CUDA that is generated for it."))
    ImGui::OpenPopup("Generated CUDA source");
  draw_source(reading);
}

void draw_reading(Lab& lab, const Reading& reading, const Ceilings& ceilings) {
  draw_buttons(lab, reading);
  if (!reading.measured) return ui::problem(reading.refusal);
  ImGui::BeginDisabled(!lab.is_current());
  if (lab.pinned) {
    const auto pace = [](const Measurement& measured) {
      return measured.time.median / measured.batch;
    };
    ui::text(formatted("{:.2f}× the {} speed",
                       pace(*lab.pinned->measured) / pace(*reading.measured),
                       lab.pinned->is_default ? "pinned default's" : "pinned"));
    ui::mark("Speed-up");
  }
  draw_table(reading, lab.pinned, ceilings);
  draw_throttling(reading.measured->throttling);
  ImGui::EndDisabled();
}

}  // namespace

void draw_kernels_panel(Workbench& bench, HeaderDialog& header) {
  Lab& lab = bench.lab;
  const std::optional<Reading>& reading = lab.reading();
  const Ceilings ceilings = lab.ceilings().value_or(Ceilings{});
  const auto under = [](const char* heading, auto draw) {
    return [=] {
      ui::heading(heading);
      draw();
    };
  };
  const auto draw_launch = [&] {
    draw_launch_controls(bench, reading);
    if (ui::button("Generate header…", true, -FLT_MIN)) header.show(bench);
    ui::tooltip("Write kernels, as they are tuned, in one header for a program of your own.");
  };
  ui::columns({{1.1F, under("Problem", [&] { draw_problem_controls(bench); })},
               {0.95F, under("Launch", draw_launch)},
               {1.5F, under("Measured",
                            [&] {
                              reading ? draw_reading(lab, *reading, ceilings) : ui::note("Timing…");
                            })},
               {1.2F, under("Roofline", [&] {
                  if (reading) draw_roofline(*reading, lab.pinned, ceilings);
                })}});
  header.draw(bench);
}

}  // namespace kinescope
