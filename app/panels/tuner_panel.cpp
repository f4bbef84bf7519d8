#include "app/panels/tuner_panel.hpp"

#include "app/panels/experiment_controls.hpp"
#include "app/panels/trial_charts.hpp"
#include "app/ui/formats.hpp"
#include "app/ui/widgets.hpp"
#include "app/view/palette.hpp"
#include "engine/io/text.hpp"
#include "engine/tuning/reasons.hpp"
#include "engine/tuning/record_file.hpp"

namespace kinescope {
namespace {

void draw_verdict(const Problem& problem, const TuneResult& result) {
  if (result.is_cancelled) return ui::note("Cancelled. Nothing was stored.");
  const Trial& winner = result.winner;
  const double usual = result.by_default.seconds;
  ui::note(
      winner.tuning == result.by_default.tuning
          ? formatted("The default wins, at {}: nothing beat it by {:.0f}%.",
                      ui::time_text(winner.seconds), 100 * result.margin)
          : formatted("The winner takes {}: {:.2f}× the speed of the default, at {}.",
                      ui::time_text(winner.seconds), usual / winner.seconds, ui::time_text(usual)),
      ui::colour(palette::start));
  ui::mark("Winner");
  draw_throttling(result.throttling);
  if (problem.timing.cold) ui::note("A cold cache's winner is not stored.");
}

std::string sizes_text(const TuningKey& key) {
  return formatted("{} to {}", ui::count_text(key.least_batch),
                   ui::count_text(4 * key.least_batch - 1));
}

/// The store is asked, as the winner may have been forgotten or replaced since.
void draw_storage(Lab& lab) {
  const TuningRecord found = record_of(*lab.tuned_problem(), lab.result()->winner, true);
  const auto stored = std::ranges::find(lab.winners(), found.key, &TuningRecord::key);
  if (stored == lab.winners().end() || stored->settings != found.settings) return;
  ui::note(formatted("It is stored. From now on, launches of {} items in {} use it.",
                     sizes_text(found.key), found.key.mode));
  ui::mark("Stored");
}

void draw_search(Lab& lab, const TuneProgress& progress) {
  ui::heading("Search");
  ui::pick(
      "Strategy", lab.search.strategy, std::array{Strategy::budgeted, Strategy::exhaustive},
      [](Strategy strategy) { return strategy == Strategy::budgeted ? "budgeted" : "exhaustive"; });
  ui::tooltip(
      "A budgeted search samples the settings, then improves on the best. An exhaustive one tries "
      "them all.");
  if (lab.search.strategy == Strategy::budgeted) {
    ui::label("Budget");
    ui::number("Budget", lab.search.budget_seconds, {1, 3600}, 0.2F, "%.0f s");
    ui::tooltip("About the longest that it may take, with compiling.");
  }
  if (lab.is_tuning()) {
    if (ui::button("Cancel", true, -FLT_MIN)) lab.cancel();
    ImGui::ProgressBar(progress.share, {-FLT_MIN, 0});
  } else {
    if (ui::primary_button("Tune", !lab.is_busy(), -FLT_MIN)) lab.start_tuning();
    ui::tooltip("Check and time launch settings, and store the fastest.");
  }
  if (!lab.tuned_problem()) return;

  std::string tally = formatted("{}: {} of {} tried", lab.tuned_problem()->entry->name,
                                progress.trials.size(), progress.space_size);
  for (const Verdict verdict : {Verdict::impossible, Verdict::wrong}) {
    if (const auto count = std::ranges::count(progress.trials, verdict, &Trial::verdict))
      tally += formatted(", {} {}", count, to_string(verdict));
  }
  ui::note(tally + '.');
  if (!lab.result()) return;
  draw_verdict(*lab.tuned_problem(), *lab.result());
  if (!lab.result()->is_cancelled) draw_storage(lab);
}

void draw_reason(const Reason& reason) {
  ImGui::TableNextColumn();
  ui::dim_text(knob_title(reason.knob));
  ui::mark("Reason " + reason.knob);
  ui::tooltip(knob_help(reason.knob));
  for (const std::string& value : {reason.value, reason.rival}) {
    ImGui::TableNextColumn();
    ui::text(value);
  }
  ImGui::TableNextColumn();
  reason.is_decisive ? ui::coloured_text(ui::colour(palette::goal), effect_text(reason))
                     : ui::dim_text(effect_text(reason));
  ImGui::TableNextColumn();
  ui::note(reason.cause,
           ImGui::GetStyleColorVec4(reason.is_decisive ? ImGuiCol_Text : ImGuiCol_TextDisabled));
}

}  // namespace

void TunerPanel::offer_export(const char* button, bool enabled,
                              const std::function<std::vector<TuningRecord>()>& records) {
  const bool is_pressed = ui::button(button, enabled);
  ui::tooltip("As CSV, or as JSON in Kernel Tuner's T4 format.");
  if (!is_pressed) return;
  exported_ = records();
  dialog_.show("tuning.csv");
}

void TunerPanel::draw_trials(Lab& lab, const TuneProgress& progress) {
  if (!lab.tuned_problem())
    return ui::note(
        "Choose a kernel and a size, and press Tune. Each launch configuration that is tried shows "
        "here.");
  const Problem& problem = *lab.tuned_problem();
  const std::vector<Knob> knobs = problem.knobs();
  std::vector<std::string> names;
  names.reserve(knobs.size());
  for (const Knob& knob : knobs) names.emplace_back(knob_title(knob.name));
  if (down_ < 0) {
    const auto values = [](const Knob& knob) { return knob.values.size(); };
    down_ = std::ranges::max_element(knobs.begin() + 1, knobs.end(), {}, values) - knobs.begin();
  }
  for (const auto& [name, index] : {std::pair{"Across", &across_}, {"Down", &down_}}) {
    *index %= std::ssize(knobs);
    ImGui::SetNextItemWidth(ui::em(7));
    ui::choice(name, *index, names);
    ui::tooltip("An axis of the heat map, whose cells are times over the best.");
    ImGui::SameLine();
  }
  offer_export("Export trials…", lab.result().has_value(),
               [&] { return lab.result()->records(problem); });
  ui::columns({{1.4F, [&] { draw_heat_map(progress.trials, knobs[across_], knobs[down_]); }},
               {1, [&] { draw_trial_scatter(progress.trials, knobs); }}});
}

void TunerPanel::draw_reasons(Lab& lab) {
  if (!lab.result() || lab.result()->is_cancelled)
    return ui::note("After a search, this shows what each of the winner's settings is worth.");
  if (ui::button("Compare with the default")) {
    lab.pin_default();
    wants_comparison = true;
  }
  ui::tooltip("Set the two side by side in the Kernels tab, and on the roofline.");
  ui::note("Each rival is the winner, with only that setting changed.");
  if (!ImGui::BeginTable(
          "reasons", 5,
          ImGuiTableFlags_ScrollY | ImGuiTableFlags_RowBg | ImGuiTableFlags_SizingFixedFit))
    return;
  for (const char* name : {"Setting", "Winner", "Rival", "Its time"}) ImGui::TableSetupColumn(name);
  ImGui::TableSetupColumn("What it changes", ImGuiTableColumnFlags_WidthStretch);
  ImGui::TableHeadersRow();
  for (const Reason& reason : lab.result()->reasons) draw_reason(reason);
  ImGui::EndTable();
}

void TunerPanel::draw_results(Lab& lab, const TuneProgress& progress) {
  const bool has_turned = std::exchange(was_tuning_, lab.is_tuning()) != lab.is_tuning();
  const bool has_winner = lab.result() && !lab.result()->is_cancelled;
  if (!ImGui::BeginTabBar("results")) return;
  const auto tab = [](const char* name, bool is_due, const char* help, auto draw) {
    const bool is_open = ui::begin_tab(name, is_due);
    ui::tooltip(help);
    if (!is_open) return;
    draw();
    ImGui::EndTabItem();
  };
  tab("Trials", has_turned && lab.is_tuning(), "Every configuration that was tried.",
      [&] { draw_trials(lab, progress); });
  tab("Why it wins", has_turned && has_winner, "What each of the winner's settings is worth.",
      [&] { draw_reasons(lab); });
  tab("Stored winners", false, "What commands and the window use in place of the defaults.",
      [&] { draw_winners(lab); });
  ImGui::EndTabBar();
}

void TunerPanel::draw_winners(Lab& lab) {
  const std::vector<TuningRecord>& winners = lab.winners();
  offer_export("Export winners…", !winners.empty(), [&] { return winners; });
  if (winners.empty()) return ui::note("None is stored, so every kernel runs with its defaults.");
  if (!ImGui::BeginTable("winners", 2, ImGuiTableFlags_ScrollY | ImGuiTableFlags_RowBg)) return;
  ImGui::TableSetupColumn("Winner", ImGuiTableColumnFlags_WidthStretch);
  ImGui::TableSetupColumn("Forget", ImGuiTableColumnFlags_WidthFixed);
  for (const TuningRecord& winner : winners) {
    const TuningKey& key = winner.key;
    ImGui::PushID(&winner);
    ImGui::TableNextColumn();
    ImGui::PushTextWrapPos();
    ui::text(formatted("{} {}: {}", key.kernel, winner.label,
                       join(winner.settings, [](const auto& setting) {
                         return formatted("{}={}", setting.first, setting.second);
                       })));
    ui::dim_text(formatted("{} items in {}, on {}", sizes_text(key), key.mode, key.device));
    ImGui::PopTextWrapPos();
    ImGui::TableNextColumn();
    if (ui::button("Forget")) lab.forget(key);
    ui::tooltip("Go back to the default for these launches.");
    ImGui::PopID();
  }
  ImGui::EndTable();
}

void TunerPanel::draw(Workbench& bench) {
  Lab& lab = bench.lab;
  const TuneProgress progress = lab.progress();
  const auto draw_problem = [&] {
    ui::heading("Problem");
    draw_problem_controls(bench);
  };
  ui::columns({{1.05F, draw_problem},
               {0.95F, [&] { draw_search(lab, progress); }},
               {2.6F, [&] { draw_results(lab, progress); }}});

  if (const auto path = dialog_.draw()) {
    bench.write(*path, [records = exported_](const auto& file) { export_records(file, records); });
  }
}

}  // namespace kinescope
