#include "app/panels/tuner_panel.hpp"

#include "app/panels/experiment_controls.hpp"
#include "app/panels/trial_charts.hpp"
#include "app/ui/formats.hpp"
#include "app/ui/widgets.hpp"
#include "app/view/palette.hpp"
#include "engine/tuning/record_file.hpp"

namespace kinescope {
namespace {

void draw_verdict(const Problem& problem, const TuneResult& result) {
  if (result.is_cancelled) return ui::dim_text("Cancelled. Nothing was stored.");
  const Trial& winner = result.winner;
  if (winner.tuning == result.by_default.tuning) {
    ui::text(formatted("The default stays, at {}: nothing beat it by {:.0f}%.",
                       ui::time_text(winner.seconds), 100 * result.margin));
  } else {
    ui::text(formatted("{}, against the default's {}.", ui::time_text(winner.seconds),
                       ui::time_text(result.by_default.seconds)));
  }
  for (const Knob& knob : problem.knobs())
    ui::fact(knob.name, knob.text_of(winner.tuning.*knob.member));

  if (problem.timing.cold) ui::dim_text("A cold cache's winner is not stored.");
  if (!result.throttling.empty()) {
    ui::coloured_text(ui::colour(palette::alarm),
                      "The GPU was throttled by " + result.throttling + '.');
  }
}

void draw_search(Lab& lab, const TuneProgress& progress) {
  ui::heading("Search");
  ui::pick(
      "Strategy", lab.search.strategy, std::array{Strategy::budgeted, Strategy::exhaustive},
      [](Strategy strategy) { return strategy == Strategy::budgeted ? "budgeted" : "exhaustive"; });
  if (lab.search.strategy == Strategy::budgeted) {
    ui::label("Budget", ui::em(5.8F));
    ui::number("Budget", lab.search.budget_seconds, {1, 3600}, 0.2F, "%.0f s");
  }
  if (lab.is_tuning()) {
    if (ui::button("Cancel", true, -FLT_MIN)) lab.cancel();
    ImGui::ProgressBar(progress.share, {-FLT_MIN, 0});
  } else if (ui::primary_button("Tune", !lab.is_busy(), -FLT_MIN)) {
    lab.start_tuning();
  }
  if (!lab.tuned_problem()) return;

  const auto count = [&](Verdict verdict) {
    return std::ranges::count(progress.trials, verdict, &Trial::verdict);
  };
  ImGui::PushTextWrapPos();
  ui::dim_text(formatted("{}: {} of {} tried, {} impossible, {} wrong.",
                         lab.tuned_problem()->entry->name, progress.trials.size(),
                         progress.space_size, count(Verdict::impossible), count(Verdict::wrong)));
  if (lab.result()) draw_verdict(*lab.tuned_problem(), *lab.result());
  ImGui::PopTextWrapPos();
}

}  // namespace

void TunerPanel::offer_export(const char* button, bool enabled,
                              const std::function<std::vector<TuningRecord>()>& records) {
  if (!ui::button(button, enabled)) return;
  exported_ = records();
  dialog_.show("tuning.csv");
}

void TunerPanel::draw_trials(Lab& lab, const TuneProgress& progress) {
  if (!lab.tuned_problem())
    return ui::dim_text("Press Tune to search this kernel's launch settings.");
  const Problem& problem = *lab.tuned_problem();
  const std::vector<Knob> knobs = problem.knobs();
  std::vector<std::string> names;
  names.reserve(knobs.size());
  for (const Knob& knob : knobs) names.push_back(knob.name);
  if (down_ < 0) down_ = knobs.size() > 2 ? 2 : 1;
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

void TunerPanel::draw_winners(Lab& lab) {
  const std::vector<TuningRecord>& winners = lab.winners();
  offer_export("Export winners…", !winners.empty(), [&] { return winners; });
  if (!ImGui::BeginTable("winners", 6,
                         ImGuiTableFlags_ScrollX | ImGuiTableFlags_ScrollY | ImGuiTableFlags_RowBg))
    return;
  for (const char* name : {"", "Kernel", "Sizes", "Tuning", "Mode", "Device"})
    ImGui::TableSetupColumn(name);
  ImGui::TableHeadersRow();
  for (const TuningRecord& winner : winners) {
    const TuningKey& key = winner.key;
    ImGui::PushID(&winner);
    ImGui::TableNextColumn();
    if (ui::button("Forget")) lab.forget(key);
    for (const std::string& cell : {key.kernel + ' ' + winner.label, key.batches_text(),
                                    winner.settings_text(), key.mode, key.device}) {
      ImGui::TableNextColumn();
      ui::text(cell);
    }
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
  const auto draw_results = [&] {
    if (!ImGui::BeginTabBar("results")) return;
    if (ui::begin_tab("Trials", false)) {
      draw_trials(lab, progress);
      ImGui::EndTabItem();
    }
    if (ui::begin_tab("Stored winners", false)) {
      draw_winners(lab);
      ImGui::EndTabItem();
    }
    ImGui::EndTabBar();
  };
  ui::columns(
      {{1.1F, draw_problem}, {0.95F, [&] { draw_search(lab, progress); }}, {2.45F, draw_results}});

  if (const auto path = dialog_.draw()) {
    bench.write(*path, [records = exported_](const auto& file) { export_records(file, records); });
  }
}

}  // namespace kinescope
