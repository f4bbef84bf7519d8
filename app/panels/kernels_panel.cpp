#include <imgui.h>
#include <imgui_stdlib.h>

#include "app/panels/experiment_controls.hpp"
#include "app/panels/header_dialog.hpp"
#include "app/panels/panels.hpp"
#include "app/panels/roofline.hpp"
#include "app/ui/formats.hpp"
#include "app/ui/widgets.hpp"
#include "app/view/palette.hpp"
#include "engine/compute/device_facts.hpp"

namespace kinescope {
namespace {

std::vector<Fact> facts_of(const Reading& reading, const Ceilings& ceilings) {
  const Measurement& measured = *reading.measured;
  std::vector<Fact> facts{
      {"Time", ui::time_text(measured.time.median)},
      {"Spread", formatted("± {:.1f}%", 100 * measured.time.deviation / measured.time.median)},
      {"Each item", ui::time_text(measured.time.median / measured.batch)},
      {"Traffic", formatted("{:.4g} GB/s", measured.bytes_a_second() / 1e9)},
      {"Ceiling", ceiling_text(reading, ceilings)},
      {"Error", formatted("{:.1e}", measured.error)}};
  if (const auto& occupancy = measured.occupancy) {
    facts.insert(facts.end(), {{"Registers", std::to_string(occupancy->registers)},
                               {"Spills", formatted("{} B", occupancy->spill_bytes)},
                               {"Shared", formatted("{} B", occupancy->shared_bytes)},
                               {"Occupancy", formatted("{:.0f}%", 100 * occupancy->share)},
                               {"Limited by", occupancy->limiter}});
  }
  return facts;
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
  const std::vector<Fact> now = facts_of(reading, ceilings);
  const bool is_comparable =
      pinned && pinned->problem.config.device == reading.problem.config.device;
  const std::vector<Fact> before =
      pinned ? facts_of(*pinned, is_comparable ? ceilings : Ceilings{}) : std::vector<Fact>{};
  if (!ImGui::BeginTable("readings", pinned ? 3 : 2, ImGuiTableFlags_SizingStretchProp)) return;
  for (size_t i = 0; i < now.size(); ++i) {
    ImGui::TableNextColumn();
    ui::dim_text(now[i].name);
    ImGui::TableNextColumn();
    ui::text(now[i].value);
    if (!pinned) continue;
    ImGui::TableNextColumn();
    ui::coloured_text(ui::colour(palette::goal), i < before.size() ? before[i].value : "");
    ui::tooltip(summary_of(*pinned));
  }
  ImGui::EndTable();
}

void draw_source(const Reading& reading) {
  const ImVec2 screen = ImGui::GetIO().DisplaySize;
  ImGui::SetNextWindowPos(ImGui::GetMainViewport()->GetCenter(), ImGuiCond_Always, {0.5F, 0.5F});
  ImGui::SetNextWindowSize({std::min(ui::em(56), screen.x), 0.85F * screen.y});
  if (!ImGui::BeginPopupModal("Generated CUDA source", nullptr, ImGuiWindowFlags_NoResize)) return;
  std::string text = reading.source;
  ImGui::PushFont(ui::code_font(), 0);
  ImGui::InputTextMultiline("##source", &text, {-FLT_MIN, -ImGui::GetFrameHeightWithSpacing()},
                            ImGuiInputTextFlags_ReadOnly);
  ImGui::PopFont();
  if (ui::button("Copy", true, ui::em(6))) ImGui::SetClipboardText(text.c_str());
  ImGui::SameLine();
  if (ui::button("Close", true, ui::em(6)) || ImGui::IsKeyPressed(ImGuiKey_Escape))
    ImGui::CloseCurrentPopup();
  ImGui::EndPopup();
}

void draw_reading(Lab& lab, const Reading& reading, const Ceilings& ceilings) {
  if (ui::button("Again")) lab.measure_again();
  ImGui::SameLine();
  if (ui::button(lab.pinned ? "Unpin" : "Pin",
                 lab.pinned || (reading.measured && lab.is_current()))) {
    lab.pinned = lab.pinned ? std::nullopt : std::optional(reading);
  }
  ImGui::SameLine();
  if (ui::button("Source…", !reading.source.empty())) ImGui::OpenPopup("Generated CUDA source");
  draw_source(reading);

  ImGui::BeginDisabled(!lab.is_current());
  if (reading.measured) draw_table(reading, lab.pinned, ceilings);
  ImGui::PushTextWrapPos();
  if (!reading.measured) {
    ui::coloured_text(ui::colour(palette::alarm), reading.refusal);
  } else if (!reading.measured->throttling.empty()) {
    ui::coloured_text(ui::colour(palette::alarm),
                      "The GPU was throttled by " + reading.measured->throttling + '.');
  } else if (lab.pinned) {
    const auto pace = [](const Measurement& measured) {
      return measured.time.median / measured.batch;
    };
    ui::text(formatted("{:.2f}× the pinned speed",
                       pace(*lab.pinned->measured) / pace(*reading.measured)));
  }
  ImGui::PopTextWrapPos();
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
    if (ui::button("Generate header…", true, -FLT_MIN)) header.show(bench);
    ui::tooltip("Write kernels, as they are tuned, in one header for a program of your own.");
    draw_launch_controls(bench, reading);
  };
  ui::columns({{1.1F, under("Problem", [&] { draw_problem_controls(bench); })},
               {0.85F, under("Launch", draw_launch)},
               {1.2F, under("Measured",
                            [&] {
                              if (reading) draw_reading(lab, *reading, ceilings);
                            })},
               {1.3F, under("Roofline", [&] {
                  if (reading) draw_roofline(*reading, lab.pinned, ceilings);
                })}});
  header.draw(bench);
}

}  // namespace kinescope
