#include "app/panels/header_dialog.hpp"

#include "app/ui/widgets.hpp"
#include "app/workbench/workbench.hpp"
#include "engine/generate/header.hpp"
#include "engine/generate/literals.hpp"
#include "kernels/runtime/size_class.hpp"

namespace kinescope {
namespace {

/// Launch settings that the user has made by hand count as a stored winner.
HeaderOptions options_of(const Problem& problem, const std::set<std::string>& chosen) {
  HeaderOptions options{.config = problem.config, .seed = problem.reaching.seed};
  for (const KernelEntry& entry : registry()) {
    if (chosen.contains(entry.name)) options.operations.push_back(entry.name);
  }
  options.config.stored_tuning = [own = problem.entry, set = problem.config](
                                     const KernelEntry& entry, const Subject& subject,
                                     const KernelConfig& config) {
    const bool is_own = &entry == own && size_class_of(config.batch) == size_class_of(set.batch);
    return is_own && set.tuning ? set.tuning : set.stored_tuning(entry, subject, config);
  };
  return options;
}

}  // namespace

void HeaderDialog::show(const Workbench& bench) {
  if (chosen_.empty()) {
    for (const std::string& name : usual_operations()) {
      if (bench.robot().has_inertia || !find_kernel(name).needs_inertia) chosen_.insert(name);
    }
  }
  const KernelEntry& shown = *bench.lab.experiment.entry;
  if (why_not_portable(shown).empty() && (bench.robot().has_inertia || !shown.needs_inertia))
    chosen_.insert(shown.name);
  dialog_.show(generate::namespace_for(bench.robot().name) + ".cuh");
}

void HeaderDialog::draw(Workbench& bench) {
  const auto path = dialog_.draw([&] { return draw_operations(bench); });
  if (!path) return;
  HeaderOptions options = options_of(bench.lab.problem(), chosen_);
  options.numbers["dt"] = time_step_;
  bench.write_with_notes(*path, [workspace = bench.workspace, options](const auto& to) {
    return write_header(to, workspace, options).notes;
  });
}

bool HeaderDialog::draw_operations(const Workbench& bench) {
  const Experiment& experiment = bench.lab.experiment;
  ui::note(formatted("{} operations in {}{}, {}, as the tab has it.", chosen_.size(),
                     to_string(experiment.precision),
                     experiment.fast_math ? " with fast maths" : "", to_string(experiment.layout)));
  const ImVec2 size{0, 6.5F * ImGui::GetFrameHeightWithSpacing()};
  if (ImGui::BeginTable("operations", 2, ImGuiTableFlags_ScrollY | ImGuiTableFlags_BordersOuter,
                        size)) {
    for (const KernelEntry& entry : registry()) {
      if (!why_not_portable(entry).empty()) continue;
      ImGui::TableNextColumn();
      bool is_chosen = chosen_.contains(entry.name);
      if (ui::checkbox(entry.name.c_str(), is_chosen) && chosen_.erase(entry.name) == 0)
        chosen_.insert(entry.name);
      ui::tooltip(entry.summary);
    }
    ImGui::EndTable();
  }
  const auto steps = [](const std::string& name) { return find_kernel(name).number_name == "dt"; };
  if (std::ranges::any_of(chosen_, steps)) {
    ui::label("Time step");
    ui::number("Time step", time_step_, {1e-6, 1}, 1e-4F, "%g s");
    ui::tooltip("It is compiled into the steps, their derivatives and the rollouts.");
  }
  return !chosen_.empty();
}

}  // namespace kinescope
