#include "app/panels/sensors_panel.hpp"

#include <numbers>

#include "app/panels/placing_fields.hpp"
#include "app/ui/formats.hpp"
#include "app/ui/tab_row.hpp"
#include "app/ui/widgets.hpp"
#include "app/view/camera.hpp"
#include "app/view/palette.hpp"
#include "engine/sensing/mounting.hpp"
#include "kernels/runtime/error.hpp"

namespace kinescope {
namespace {

constexpr std::array editor_pages{"Mounting and optics", "Chain"};

std::string size_text(const Optics& optics) {
  if (const auto* camera = std::get_if<rays::Camera>(&optics))
    return formatted("{}×{}", camera->width, camera->height);
  const auto& lidar = std::get<rays::Lidar>(optics);
  return formatted("{}×{}", lidar.columns, lidar.channels);
}

void draw_adders(const SensorEditor& editor) {
  ui::ButtonRow row(2);
  for (const Sensor& preset : sensor_presets()) {
    const std::string name = formatted("{}##preset", preset.name);
    if (row.button(name.c_str(), true, size_text(preset.optics) + ", with a view of the robot."))
      editor.add(preset);
  }
  if (row.button("Camera on the tool", true, "Beside the gripper, looking the way that it points."))
    editor.add_on_tool();
}

void draw_buttons(const Workbench& bench, const SensorEditor& editor) {
  ui::ButtonRow row(3);
  if (row.button("Add…##sensor", true, "A camera or a lidar, from a preset."))
    ImGui::OpenPopup("presets");
  if (row.button("Duplicate", true, "Copy the selected sensor, with its chain."))
    editor.duplicate();
  if (row.button("Delete", true, "Delete the selected sensor (Delete).") ||
      (!bench.selected_object && ui::key_pressed(ImGuiKey_Delete)))
    editor.remove();
  ImGui::SetNextWindowSize({ui::em(20), 0});
  if (!ImGui::BeginPopup("presets")) return;
  const size_t before = bench.workspace.sensors.size();
  draw_adders(editor);
  if (bench.workspace.sensors.size() != before) ImGui::CloseCurrentPopup();
  ImGui::EndPopup();
}

void draw_list(const Workbench& bench, const SensorEditor& editor) {
  const std::vector<Sensor>& sensors = bench.workspace.sensors;
  // It leaves room for the selected sensor's settings.
  ui::list("sensors", sensors.size(), editor.index(), 21, [&](int i) {
    const Sensor& sensor = sensors[i];
    ui::swatch(ui::colour(palette::of_sensor(sensor.is_lidar())));
    if (ui::selectable(sensor.name, &sensor == editor.selected())) editor.select(i);
    ImGui::SameLine();
    ui::dim_text(size_text(sensor.optics) +
                 (sensor.link ? ", on " + bench.robot().tree.links[*sensor.link].name : ""));
  });
}

std::string pace_text(const Sensing& sensing) {
  if (!sensing.sighting()) return sensing.has_failed() ? "None" : "Preparing…";
  const std::string each = ui::time_text(sensing.sighting()->seconds) + " each";
  if (const std::optional<double> rate = sensing.captures_a_second())
    return formatted("{:.{}f} a second, {}", *rate, *rate < 10 ? 1 : 0, each);
  return sensing.is_delayed() ? "Working on the next…" : each;
}

void draw_pace(const Sensing& sensing) {
  ImGui::BeginGroup();
  ui::fact("Captures", pace_text(sensing), ui::em(5));
  ImGui::EndGroup();
  ui::mark("Captures");
  if (!sensing.sighting()) return;
  ui::tooltip(formatted(
      "The device's time for {} rays and their chains: the selected sensor's, and every lidar's. "
      "Play, to see how many new captures reach the screen a second.",
      ui::count_text(sensing.sighting()->rays)));
}

Placement placement_of_eye(const Camera& view) {
  return {rotation_from_rpy({0, view.elevation, view.azimuth + std::numbers::pi}), view.eye()};
}

void draw_mounting(Workbench& bench, const SensorEditor& editor) {
  ui::label("Name", ui::em(5));
  if (const auto name = draw_name_field(editor.selected()->name)) editor.rename(*name);
  if (std::optional<int> link = editor.selected()->link;
      draw_link_choice(bench, "Fixed to", "The world", link))
    editor.mount(link);
  ui::tooltip("What carries it. It stays just where it is shown now.");
  ImGui::BeginGroup();
  draw_placement(bench, editor.selected()->placement);
  ImGui::EndGroup();
  ui::tooltip("In the frame of what carries it. It looks along its own x, with z up.");

  ui::ButtonRow row(2);
  if (row.button("Aim at the robot", true, "Stand it back, where it sees the robot and the scene."))
    editor.aim();
  if (row.button("Put it at the eye", bench.camera.has_value(),
                 "Make it look from where the 3D view does."))
    editor.place(placement_of_eye({*bench.camera}));
}

std::string problem_of(const Sensor& sensor) {
  try {
    check_settings(sensor);
    return {};
  } catch (const Error& error) {
    return error.what();
  }
}

}  // namespace

void SensorsPanel::draw_actions(Workbench& bench, const Sensing& sensing) {
  const Capture* capture = sensing.capture();
  const bool has_photo = sensing.focus().photo != nullptr;
  ui::ButtonRow row(3);
  if (row.button("Export…##capture", capture != nullptr,
                 "This capture, as an image, an array or a cloud."))
    exporter_.show(*capture);
  if (row.button("To obstacles", capture != nullptr && !sensing.sighting()->focus.photo,
                 "Add what it sees to the scene as a cloud, without the robot's own points."))
    sensing.make_obstacles();
  if (has_photo) {
    if (row.button("Close image", true, "Go back to what the camera sees.")) bench.photo.reset();
  } else if (row.button("Own image…", !SensorEditor(bench).selected()->is_lidar(),
                        "Run a camera's chain on a PNG or a JPEG of yours.")) {
    photo_dialog_.show();
  }
}

/// An edit cannot make a sensor impossible. One that came so from a file may take several to mend.
void SensorsPanel::draw_optics(const Workbench& bench, Sensor& sensor) {
  Sensor edited = sensor;
  draw_optics_fields(bench, edited);
  const std::string problem = problem_of(edited);
  if (problem.empty() || !problem_of(sensor).empty()) sensor = std::move(edited);
  if (!problem.empty()) refusal_.emplace(sensor, problem);
  if (refusal_ && refusal_->first != sensor) refusal_.reset();
  if (refusal_) ui::problem(refusal_->second);
}

void SensorsPanel::draw(Workbench& bench, Sensing& sensing) {
  const SensorEditor editor(bench);
  if (editor.selected() != nullptr) draw_buttons(bench, editor);
  if (editor.selected() == nullptr) {
    ui::heading("Add a sensor");
    draw_adders(editor);
    return ui::note(
        "Cameras and lidars see the robot and the scene, but not the view's grid: for a floor, add "
        "a plane in the Scene tab.\n\nTo try a chain of stages on a PNG or a JPEG of yours, drop "
        "it on the window.");
  }
  draw_list(bench, editor);
  draw_actions(bench, sensing);
  draw_pace(sensing);
  ImGui::Separator();

  // A tall window has room for both parts.
  const bool has_both = ImGui::GetContentRegionAvail().y > 27 * ImGui::GetFrameHeightWithSpacing();
  if (!has_both) {
    if (const auto clicked = ui::tab_row(editor_pages, editor_pages[shows_chain_ ? 1 : 0]))
      shows_chain_ = *clicked == 1;
    ImGui::Spacing();
  }
  ImGui::BeginChild("settings");
  if (has_both || !shows_chain_) {
    // Text that is being typed must not pass to the next sensor that is selected.
    ImGui::PushID(editor.index());
    draw_mounting(bench, editor);
    ImGui::Separator();
    draw_optics(bench, *editor.selected());
    ImGui::PopID();
  }
  if (has_both) ui::heading("Chain");
  if (has_both || shows_chain_) draw_chain_editor(bench, sensing);
  ImGui::EndChild();
}

void SensorsPanel::draw_dialogs(Workbench& bench, const Sensing& sensing) {
  exporter_.draw(sensing);
  if (const auto path = photo_dialog_.draw()) bench.open(*path, FileKind::photo);
}

}  // namespace kinescope
