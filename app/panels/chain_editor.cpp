#include "app/panels/sensors_panel.hpp"
#include "app/panels/units.hpp"
#include "app/ui/formats.hpp"
#include "app/ui/widgets.hpp"
#include "app/view/palette.hpp"

namespace kinescope {
namespace {

using sensor::Launch;
using sensor::Stage;

void select(Sensing& sensing, size_t stage) {
  sensing.stage = stage;
  sensing.pairing = Pairing::stage;
}

void draw_buttons(const SensorEditor& editor, Sensing& sensing) {
  std::vector<Stage>& chain = editor.selected()->chain;
  const size_t stage = sensing.focus().stage;
  const auto shift = [&](size_t to) {
    std::swap(chain[stage], chain[to]);
    sensing.stage = to;
  };
  ui::ButtonRow row(4);
  if (row.button("Add…##stage", chain.size() < sensor::most_stages,
                 "A stage, at the last place where it fits."))
    ImGui::OpenPopup("stages");
  if (row.button("Up", stage > 0, "Run the selected stage earlier.")) shift(stage - 1);
  if (row.button("Down", stage + 1 < chain.size(), "Run the selected stage later."))
    shift(stage + 1);
  if (row.button("Remove", !chain.empty(), "Take the selected stage out of the chain."))
    chain.erase(chain.begin() + stage);
  if (!ImGui::BeginPopup("stages")) return;
  for (const sensor::StageInfo& info : sensor::stage_infos()) {
    if (info.is_for_lidar() == editor.selected()->is_lidar() &&
        ui::menu_item(std::string(info.name).c_str(), std::string(info.summary).c_str()))
      select(sensing, editor.add_stage(info.kind));
  }
  ImGui::EndPopup();
}

/// A bar beside the rows of its stages, and its time. `corner` is the first row's top right.
void draw_launch(const Launch& launch, ImVec2 corner) {
  const float pitch = ImGui::GetFrameHeightWithSpacing();
  const float top = corner.y + launch.first * pitch;
  const float bottom = corner.y + launch.last * pitch + ImGui::GetFrameHeight();
  ImDrawList& list = *ImGui::GetWindowDrawList();
  const float left = corner.x - ui::em(4.4F);
  list.AddRectFilled({left, top}, {left + ui::em(0.2F), bottom},
                     ImGui::GetColorU32(ui::colour(palette::accent)), ui::em(0.1F));
  list.AddText({std::round(left + ui::em(0.6F)), std::round((top + bottom - ui::em(1)) / 2)},
               ImGui::GetColorU32(ImGuiCol_TextDisabled), ui::time_text(launch.seconds).c_str());
}

void draw_stages(std::vector<Stage>& chain, Sensing& sensing, std::span<const Launch> launches) {
  const ImVec2 corner(ImGui::GetCursorScreenPos().x + ImGui::GetContentRegionAvail().x,
                      ImGui::GetCursorScreenPos().y);
  const size_t selected = sensing.focus().stage;
  for (size_t i = 0; i < chain.size(); ++i) {
    ui::checkbox(formatted("##Stage {}", i + 1).c_str(), chain[i].is_on);
    ui::tooltip("Untick it to pass this stage by.");
    ImGui::SameLine();
    if (ui::selectable(formatted("{}. {}", i + 1, chain[i].info().name), i == selected))
      select(sensing, i);
    ui::tooltip(formatted("{}.", chain[i].info().summary));
  }
  for (const Launch& launch : launches) {
    if (launch.last < chain.size()) draw_launch(launch, corner);
  }
}

void draw_fusing(Sensor& sensor, const Capture* capture) {
  ui::checkbox("Fuse", sensor.is_fused);
  ui::tooltip(
      "Neighbouring stages that work pixel by pixel share one launch, which a blue bar marks. The "
      "result is the same.");
  if (capture == nullptr) return;
  const size_t count = capture->launches.size();
  const std::string launches = formatted("{} launch{}", count, count == 1 ? "" : "es");
  ImGui::SameLine(0, ui::em(1));
  ui::dim_text(formatted("{}: {}. Rays: {}", launches, ui::time_text(chain_seconds(*capture)),
                         ui::time_text(capture->seconds)));
  ui::mark(launches);
}

void draw_parameter(const Workbench& bench, const sensor::Parameter& parameter, double& value) {
  const std::string name(parameter.name);
  ui::label(name, ui::em(7.5F));
  if (!parameter.words.empty()) {
    const std::vector<std::string> words(parameter.words.begin(), parameter.words.end());
    if (int index = std::clamp(value, 0.0, parameter.most); ui::choice(name.c_str(), index, words))
      value = index;
  } else if (parameter.is_whole) {
    if (ui::slider(name, value, {parameter.least, parameter.most}, "%.0f"))
      value = std::clamp(std::round(value), parameter.least, parameter.most);
  } else {
    const auto [scale, unit] = parameter.unit == "rad"
                                   ? shown_unit(bench, Quantity::position, false)
                                   : Unit{1, std::string(parameter.unit)};
    // A drag changes it in proportion, as the usual values span many powers of ten.
    const double size = std::max(std::abs(value), parameter.usual != 0 ? parameter.usual / 2 : 0.2);
    const std::string format = "%.4g" + (unit.empty() || unit == "°" ? unit : " " + unit);
    if (double shown = scale * value;
        ui::number(name, shown, {-unlimited, unlimited}, 0.02 * scale * size, format.c_str()))
      value = std::clamp(shown / scale, parameter.least, parameter.most);
  }
  ui::tooltip(formatted("{}.", parameter.summary));
}

void draw_parameters(const Workbench& bench, Stage& stage) {
  const sensor::StageInfo& info = stage.info();
  ui::heading(std::string(info.name).c_str());
  for (size_t k = 0; k < info.parameters.size(); ++k)
    draw_parameter(bench, info.parameters[k], stage.values[k]);
  ui::note(formatted("{}.", info.summary));
}

}  // namespace

void draw_chain_editor(Workbench& bench, Sensing& sensing) {
  const SensorEditor editor(bench);
  Sensor& sensor = *editor.selected();
  draw_buttons(editor, sensing);
  if (sensor.chain.empty()) return ui::note("With no stages, its result is what it sees.");
  const Capture* capture = sensing.capture();
  draw_stages(sensor.chain, sensing,
              capture != nullptr ? std::span(capture->launches) : std::span<const Launch>());
  draw_fusing(sensor, capture);
  if (const Sighting* seen = sensing.sighting().get(); seen != nullptr && !seen->problem.empty()) {
    ui::problem(seen->problem);
  } else if (capture != nullptr && sensor.is_lidar() &&
             capture->result().raster.content != sensor::Content::cloud) {
    ui::note("With point-cloud, its returns show in the 3D view.");
  }
  // Text that is being typed must not pass to the next stage that is selected.
  const size_t stage = sensing.focus().stage;
  ImGui::PushID(editor.index() * sensor::most_stages + stage);
  draw_parameters(bench, sensor.chain[stage]);
  ImGui::PopID();
}

}  // namespace kinescope
