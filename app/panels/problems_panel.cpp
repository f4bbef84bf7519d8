#include "app/panels/problems_panel.hpp"

#include <imgui_stdlib.h>

#include "app/panels/units.hpp"
#include "app/ui/modal.hpp"
#include "app/ui/widgets.hpp"
#include "app/view/palette.hpp"
#include "engine/collision/robot_problems.hpp"
#include "engine/io/text.hpp"

namespace kinescope {
namespace {

void draw_row(Workbench& bench, const ModelProblem& problem) {
  ImGui::TableNextRow();
  ImGui::TableSetColumnIndex(2);
  const float top = ImGui::GetCursorPosY();
  ui::note(problem.text, ImGui::GetStyleColorVec4(ImGuiCol_Text));
  const float height = ImGui::GetCursorPosY() - top - ImGui::GetStyle().ItemSpacing.y;
  ImGui::TableSetColumnIndex(1);
  ui::coloured_text(ui::colour(palette::goal), capitalised(std::string(to_string(problem.kind))));
  if (problem.link < 0) return;

  ImGui::TableSetColumnIndex(0);
  const std::string& name = bench.robot().tree.links[problem.link].name;
  const ImVec2 corner = ImGui::GetCursorScreenPos();
  if (ImGui::Selectable("##row", bench.selected == problem.link,
                        ImGuiSelectableFlags_SpanAllColumns | ImGuiSelectableFlags_AllowDoubleClick,
                        {0, height})) {
    bench.selected = problem.link;
    bench.selected_object.reset();
    bench.wants_framing |= ImGui::IsMouseDoubleClicked(ImGuiMouseButton_Left);
  }
  ui::mark("Problem of " + name);
  ui::tooltip("Click to select the link, or double-click to frame it.");
  ImGui::SetCursorScreenPos(corner);
  ui::fitted_text(name);
}

void draw_table(Workbench& bench, const std::vector<ModelProblem>& problems) {
  if (!ImGui::BeginTable("problems", 3, ImGuiTableFlags_RowBg | ImGuiTableFlags_PadOuterX)) return;
  ImGui::TableSetupColumn("Link", ImGuiTableColumnFlags_WidthFixed, ui::em(10));
  ImGui::TableSetupColumn("Kind", ImGuiTableColumnFlags_WidthFixed, ui::em(8));
  ImGui::TableSetupColumn("Text", ImGuiTableColumnFlags_WidthStretch);
  for (const ModelProblem& problem : problems) {
    ImGui::PushID(&problem);
    draw_row(bench, problem);
    ImGui::PopID();
  }
  ImGui::EndTable();
}

}  // namespace

void ProblemsPanel::draw_missing_files(const Workbench& bench,
                                       const std::vector<ModelProblem>& problems) {
  std::vector<std::string_view> places;
  for (const ModelProblem& problem : problems) {
    for (const std::filesystem::path& place : problem.places_tried) {
      if (std::ranges::count(places, place.native()) == 0) places.emplace_back(place.native());
    }
  }
  if (places.empty()) return;
  if (ui::primary_button("Find the missing files…"))
    folder_dialog_.show(bench.robot().path.parent_path() / "");
  ui::tooltip("Choose their package's folder, or one that holds them. The workspace keeps it.");
  ImGui::SameLine();
  ui::note("Looked in " + join(places) + ".");
  ui::mark("Places tried");
}

void ProblemsPanel::draw(Workbench& bench, const Reloader& reloader) {
  const std::shared_ptr<const Robot>& robot = bench.workspace.robot;
  if (!reloader.failure().empty()) ui::problem(reloader.failure());
  problems_.ask(bench.jobs, "Finding problems", robot,
                [&] { return [robot] { return problems_of(*robot); }; });
  if (!problems_.answers(robot)) return;
  const std::vector<ModelProblem>& problems = *problems_.answer();
  if (problems.empty() && reloader.failure().empty())
    return ui::note(formatted("Nothing is wrong with the files of {}.", robot->name));
  draw_missing_files(bench, problems);
  ImGui::BeginChild("list");
  draw_table(bench, problems);
  ImGui::EndChild();
}

void ProblemsPanel::ask_for_argument(Workbench& bench) {
  const ArgumentRequest request = *bench.argument_request;
  ui::note(formatted("{} needs a value for '{}'.", request.file.filename().string(), request.name),
           ImGui::GetStyleColorVec4(ImGuiCol_Text));
  if (!ImGui::IsAnyItemActive() && !ImGui::IsMouseDown(ImGuiMouseButton_Left))
    ImGui::SetKeyboardFocusHere();
  ImGui::SetNextItemWidth(-FLT_MIN);
  bool is_given = ImGui::InputText("##value", &argument_, ImGuiInputTextFlags_EnterReturnsTrue);
  ui::mark("Value of " + request.name);
  is_given |= ui::primary_button("Open", true, ui::em(6));
  ImGui::SameLine();
  if (!ui::dismiss_button("Cancel") && !is_given) return;
  bench.argument_request.reset();
  const std::string value(trim(std::exchange(argument_, {})));
  if (is_given) request.answer(value);
}

void ProblemsPanel::draw_dialogs(Workbench& bench, Reloader& reloader) {
  if (const auto folder = folder_dialog_.draw()) reloader.look_in(*folder);
  // One popup would close another.
  constexpr const char* title = "A xacro argument";
  const bool has_turn =
      ImGui::IsPopupOpen(title) || !ImGui::IsPopupOpen("", ImGuiPopupFlags_AnyPopup);
  ui::modal(title, bench.argument_request && has_turn, 24, [&] { ask_for_argument(bench); });
}

}  // namespace kinescope
