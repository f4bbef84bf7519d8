#include "app/panels/save_dialogs.hpp"

#include <chrono>
#include <ctime>

#include "app/ui/modal.hpp"
#include "app/ui/widgets.hpp"

namespace kinescope {
namespace {

std::string local_time(std::filesystem::file_time_type time) {
  using std::chrono::system_clock;
  const std::time_t seconds = system_clock::to_time_t(std::chrono::file_clock::to_sys(time));
  std::tm parts{};
  std::array<char, 32> text{};
  if (localtime_r(&seconds, &parts) != nullptr)
    std::strftime(text.data(), text.size(), "%F %R", &parts);
  return text.data();
}

void offer_recovery(Document& document) {
  ui::text("A window ended with unsaved work, which has been kept.");
  if (!ImGui::BeginTable("work", 3, ImGuiTableFlags_SizingFixedFit)) return;
  ImGui::TableSetupColumn("", ImGuiTableColumnFlags_WidthStretch);
  // From the oldest, so that discarding one leaves the rest in their places.
  for (size_t k = document.abandoned.size(); k-- > 0;) {
    ImGui::PushID(document.abandoned[k].file().c_str());
    ImGui::TableNextColumn();
    ImGui::AlignTextToFramePadding();
    ui::fitted_text(document.abandoned[k].name());
    ImGui::TableNextColumn();
    ui::dim_text(local_time(document.abandoned[k].written()));
    ImGui::TableNextColumn();
    if (ui::primary_button("Restore")) document.restore(k);
    ImGui::SameLine();
    if (ui::button("Discard")) document.discard(k);
    ImGui::PopID();
  }
  ImGui::EndTable();
  if (ui::dismiss_button("Later")) document.abandoned.clear();
  ui::tooltip("It stays under File > Recover unsaved work.");
}

}  // namespace

void SaveDialogs::save(Workbench& bench) {
  Document& document = bench.document;
  document.can_save_unasked() ? document.save_as(document.path()) : save_as(bench);
}

void SaveDialogs::save_as(const Workbench& bench) {
  const std::filesystem::path path = bench.document.path();
  dialog_.show(path.empty() ? bench.robot().path.stem().concat(workspace_extension) : path);
}

void SaveDialogs::ask_about_changes(Workbench& bench) {
  ImGui::PushTextWrapPos();
  ui::text(formatted("Save the changes to {}?", bench.document.name()));
  ImGui::PopTextWrapPos();
  ImGui::Spacing();
  if (ui::primary_button("Save", true, ui::em(6))) save(bench);
  ImGui::SameLine();
  if (ui::button("Don't save", true, ui::em(6))) bench.document.leave_unsaved();
  ImGui::SameLine();
  if (ui::dismiss_button("Cancel")) bench.document.stay();
}

void SaveDialogs::draw(Workbench& bench) {
  Document& document = bench.document;
  const bool was_shown = dialog_.is_shown();
  const auto explain = [&] {
    if (!document.path().empty() && !document.can_save_unasked()) {
      ui::dim_text(
          formatted("{}, its robot or its log was changed outside this window.", document.name()));
    }
    return true;
  };
  if (const auto path = dialog_.draw(explain)) document.save_as(*path);
  if (was_shown && !dialog_.is_shown()) document.stay();

  ui::modal("Unsaved changes", document.is_leaving() && !dialog_.is_shown(), 24,
            [&] { ask_about_changes(bench); });
  ui::modal("Recover unsaved work",
            !document.abandoned.empty() && !document.is_leaving() && !bench.is_opening(), 32,
            [&] { offer_recovery(document); });
}

}  // namespace kinescope
