#include "app/panels/viewport.hpp"

#include "app/panels/control_panel.hpp"
#include "app/panels/design_overlays.hpp"
#include "app/panels/follower_panel.hpp"
#include "app/panels/gizmo_target.hpp"
#include "app/panels/load_marks.hpp"
#include "app/panels/notices.hpp"
#include "app/panels/overlays.hpp"
#include "app/panels/plan_overlays.hpp"
#include "app/panels/sensor_overlays.hpp"
#include "app/panels/smoothing_panel.hpp"
#include "app/panels/study_overlays.hpp"
#include "app/workbench/navigator.hpp"
#include "app/workbench/scene_editor.hpp"
#include "app/workbench/sensor_editor.hpp"
#include "engine/scene/editing.hpp"

namespace kinescope {
namespace {

bool was_dragged() { return vector_of(ImGui::GetMouseDragDelta()) != glm::vec2(0); }

bool was_clicked() {
  return ImGui::IsItemHovered() && ImGui::IsItemDeactivated() &&
         ImGui::IsMouseReleased(ImGuiMouseButton_Left) && !was_dragged();
}

void select(Workbench& bench, const std::optional<Hit>& hit) {
  bench.selected = hit ? hit->link : std::nullopt;
  bench.selected_object.reset();
  if (hit && !hit->link && !bench.simulator.is_shown &&
      hit->object < bench.workspace.scene.objects.size())
    bench.selected_object = bench.workspace.scene.objects[hit->object].name;
}

}  // namespace

Projection Viewport::projection_of(const ui::Area& view) {
  const glm::vec2 size = view.high - view.low;
  return {shot_.camera.view_projection(size.x / size.y, renderer_.extent()), view, &labels_,
          renderer_.extent().radius};
}

bool Viewport::handle_design(Workbench& bench, Tools& tools, const ui::Area& view) {
  Designer& designer = tools.designer;
  const Projection projection = projection_of(view);
  const SceneEditor editor(bench);
  if (editor.selected() == nullptr || ui::key_pressed(ImGuiKey_Escape)) {
    bench.selected_object.reset();
  } else if (ui::key_pressed(ImGuiKey_Delete)) {
    editor.remove();
  }
  const std::optional<Gizmo::Target> target = gizmo_target(bench, designer);
  target ? gizmo_.handle_input(*target, projection, shot_.camera) : gizmo_.release();
  if (const bool is_planning = bench.topic == Topic::planning;
      (is_planning || designer.is_active()) && was_clicked()) {
    if (const auto pose = is_planning ? end_under_mouse(bench, designer, projection)
                                      : pose_under_mouse(designer, projection)) {
      designer.select(*pose);
      return true;
    }
  }
  if (tools.sensing.is_shown() && was_clicked()) {
    if (const auto sensor = sensor_under_mouse(bench, projection)) {
      SensorEditor(bench).select(*sensor);
      return true;
    }
  }
  return gizmo_.is_held();
}

void Viewport::show_design(Workbench& bench, Designer& designer) {
  designer.follow();
  const size_t pose = designer.selected();
  const bool has_waypoint = designer.is_active() && pose > 0 && pose < designer.goal();
  shot_.waypoint = has_waypoint ? designer.configuration(pose) : std::vector<double>();
  if (designer.cloud() && !shot_.reach) bench.wants_framing = true;
  shot_.fan = designer.fan();
  shot_.reach = designer.cloud();
}

void Viewport::show_studies(const Workbench& bench, Tools& tools) {
  Inspector& inspector = tools.inspector;
  inspector.follow();
  Proximity* proximity = inspector.proximity();
  const bool has_spheres =
      proximity != nullptr && bench.topic == Topic::collision && inspector.shows_spheres;
  shot_.emphasis = {bench.selected_object,
                    proximity != nullptr ? proximity->touching() : std::vector<std::string>(),
                    has_spheres ? inspector.situation()->world : nullptr};
  tools.field.follow(inspector.situation(), renderer_.surroundings(), ImGui::GetIO().DeltaTime);
  shot_.field = tools.field.picture();
  tools.sensing.follow();
  exhibits_.follow(tools.sensing.sighting());
  const bool has_scans = exhibits_.sighting() != nullptr && !exhibits_.sighting()->clouds.empty();
  shot_.scans = has_scans ? &exhibits_ : nullptr;
  const auto revision_of = [](const auto& study) { return study ? study->revision() : 0; };
  shot_.revisions = {revision_of(shot_.fan), revision_of(shot_.reach), revision_of(shot_.field),
                     revision_of(shot_.scans)};
}

/// The target stays at the depth of the point that was gripped.
void Viewport::handle_pull(Workbench& bench, const ui::Area& view, glm::vec2 pixels_a_point) {
  const Instant* now = bench.simulator.now();
  const ImGuiIO& io = ImGui::GetIO();
  if (now == nullptr || !ImGui::IsItemActive() || !ImGui::IsMouseDown(ImGuiMouseButton_Left)) {
    grip_ = bench.simulator.pull = std::nullopt;
    return;
  }
  if (ImGui::IsItemActivated() && !io.KeyShift) {
    const auto hit = renderer_.pick((vector_of(io.MousePos) - view.low) * pixels_a_point);
    if (hit && hit->link) {
      const auto [turn, origin] = placement_in(
          link_poses_at(now->moment->scenario->tree, now->moment->first.q), *hit->link);
      grip_ = {{*hit->link, (glm::dvec3(hit->point) - origin) * turn}, hit->point};
    }
  }
  if (!grip_ || (!was_dragged() && !bench.simulator.pull)) return;
  grip_->target +=
      shot_.camera.shift_at(grip_->target, vector_of(io.MouseDelta) / (view.high - view.low).y);
  bench.simulator.pull = grip_;
  bench.simulator.play(true);
}

void Viewport::handle_input(Workbench& bench, const ui::Area& view, glm::vec2 pixels_a_point) {
  const ImGuiIO& io = ImGui::GetIO();
  handle_pull(bench, view, pixels_a_point);
  if (ImGui::IsItemActive() && !grip_) {
    const glm::vec2 drag = vector_of(io.MouseDelta) / ImGui::GetItemRectSize().y;
    if (ImGui::IsMouseDown(ImGuiMouseButton_Left) && !io.KeyShift) {
      shot_.camera.orbit(drag);
    } else {
      shot_.camera.pan(drag);
    }
  }
  if (ui::key_pressed(ImGuiKey_F)) bench.wants_framing = true;
  if (!ImGui::IsItemHovered()) return;

  shot_.camera.zoom(io.MouseWheel);
  if (ImGui::IsMouseDoubleClicked(ImGuiMouseButton_Left)) bench.wants_framing = true;
  if (was_clicked())
    select(bench, renderer_.pick((vector_of(io.MousePos) - view.low) * pixels_a_point));
}

void Viewport::frame(Workbench& bench, const Sensing& sensing, float aspect) {
  const Moment* moment = shot_.simulated.moment.get();
  const bool is_new_robot = std::exchange(framed_robot_, bench.robot().path) != bench.robot().path;
  // A simulation can start elsewhere than the move does: on the ground, or high above it.
  const bool is_new_start =
      moment != nullptr &&
      std::exchange(framed_start_, moment->scenario->start) != moment->scenario->start;
  if (is_new_robot && moment == nullptr) framed_start_.clear();
  if (std::exchange(bench.wants_camera, false)) {
    shot_.camera = {*bench.camera};
    keeps_camera_ = !is_new_start;
    return;
  }
  if (is_new_robot) keeps_camera_ = false;
  if (is_new_start && std::exchange(keeps_camera_, false)) return;
  if (!std::exchange(bench.wants_framing, false) && !is_new_robot && !is_new_start) return;

  Bounds surroundings = renderer_.surroundings();
  if (sensing.is_shown()) {
    for (const Placement& sensor : SensorEditor(bench).placements())
      surroundings.include(sensor.translation);
  }
  Sphere extent = moment != nullptr ? renderer_.extent_of(*moment) : sphere_around(surroundings);
  if (moment != nullptr && shot_.is_side_by_side && shot_.simulated.crowd->count() > 1)
    extent.radius *= 2.2F;
  if (shot_.reach) {
    extent = sphere_around(shot_.reach->bounds);
    extent.radius *= 0.6F;  // It is round, and does not fill its box.
  }
  if (bench.selected && !is_new_start) {
    const std::vector<double> q =
        moment != nullptr ? moment->first.q : bench.preview().configuration_at(shot_.progress);
    extent = renderer_.extent_of_link(link_poses_at(bench.workspace.tree(), q), *bench.selected);
  }
  if (const SceneEditor editor(bench);
      editor.selected() != nullptr && !has_plane(*editor.selected()))
    extent = sphere_around(bounds_of(*editor.selected(), editor.placement()));
  shot_.camera.frame(extent, aspect);
}

void Viewport::draw(Workbench& bench, Tools& tools) {
  Designer& designer = tools.designer;
  const glm::vec2 corner = vector_of(ImGui::GetCursorScreenPos());
  const glm::vec2 size = glm::max(vector_of(ImGui::GetContentRegionAvail()), 1.F);
  const ui::Area view{corner, corner + size};
  const glm::vec2 pixels_a_point = vector_of(ImGui::GetIO().DisplayFramebufferScale);
  ImGui::InvisibleButton("view", {size.x, size.y},
                         ImGuiButtonFlags_MouseButtonLeft | ImGuiButtonFlags_MouseButtonRight |
                             ImGuiButtonFlags_MouseButtonMiddle);
  ui::mark("3D view");
  if (!handle_design(bench, tools, view)) handle_input(bench, view, pixels_a_point);
  Navigator& navigator = *tools.navigator;
  navigator.follow(ImGui::GetIO().DeltaTime, ImGui::IsAnyItemActive());
  show_design(bench, designer);
  renderer_.follow(bench.preview());
  show_studies(bench, tools);

  const Simulator& simulator = bench.simulator;
  shot_.size = glm::max(size * pixels_a_point, 1.F);
  shot_.pixel_scale = pixels_a_point.x * ImGui::GetStyle().FontScaleDpi;
  shot_.progress = bench.playback.progress();
  shot_.selected = bench.selected;
  shot_.simulated = simulator.now() != nullptr ? *simulator.now() : Instant{};
  shot_.has_cloud = simulator.overlays.cloud;
  shot_.is_side_by_side = simulator.overlays.side_by_side;
  frame(bench, tools.sensing, size.x / size.y);
  bench.camera = shot_.camera;

  const bool is_planning = bench.topic == Topic::planning;
  const Shot shot =
      is_planning ? with_robot_driven(with_plan_shown(shot_, navigator), *tools.follower) : shot_;
  ImGui::GetWindowDrawList()->AddImage(ImTextureID{renderer_.draw(bench.preview(), shot)},
                                       ImGui::GetItemRectMin(), ImGui::GetItemRectMax(), {0, 1},
                                       {1, 0});
  const Projection projection = projection_of(view);
  if (simulator.now() != nullptr) draw_overlays(simulator, projection, shot_.layers.trail);
  if (bench.topic == Topic::move) draw_load_marks(bench, projection);
  if (designer.is_active()) draw_pose_marks(bench, designer, projection);
  if (bench.topic == Topic::collision) draw_nearest_points(tools.inspector, projection);
  if (bench.topic == Topic::field) draw_field_marks(bench, tools.field, projection);
  if (bench.topic == Topic::control) draw_control_marks(*tools.optimiser, projection);
  if (bench.topic == Topic::smoothing) draw_smoothing_marks(*tools.smoother, projection);
  if (is_planning) draw_plan_marks(bench, tools, projection);
  if (tools.sensing.is_shown()) draw_sensor_marks(bench, projection);
  if (const auto target = gizmo_target(bench, designer))
    gizmo_.draw(*target, projection, shot_.camera);
  labels_.flush(view);
  draw_notices(bench, navigator, view);
  if (designer.is_active() && !bench.is_presenting) draw_design_bar(bench, designer, view);
  if (is_planning) draw_replay_bar(bench, navigator, view);
}

}  // namespace kinescope
