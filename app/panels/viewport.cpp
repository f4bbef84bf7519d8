#include "app/panels/viewport.hpp"

#include "app/panels/notices.hpp"
#include "app/panels/overlays.hpp"

namespace kinescope {
namespace {

glm::vec2 vector_of(ImVec2 point) { return {point.x, point.y}; }
bool was_dragged() { return vector_of(ImGui::GetMouseDragDelta()) != glm::vec2(0); }

}  // namespace

/// The target stays at the depth of the point that was gripped.
void Viewport::handle_pull(Workbench& bench, const ui::Area& view, glm::vec2 pixels_a_point) {
  const Instant* now = bench.simulator.now();
  const ImGuiIO& io = ImGui::GetIO();
  if (now == nullptr || !ImGui::IsItemActive() || !ImGui::IsMouseDown(ImGuiMouseButton_Left)) {
    grip_ = bench.simulator.pull = std::nullopt;
    return;
  }
  if (ImGui::IsItemActivated() && !io.KeyShift) {
    if (const auto hit = renderer_.pick((vector_of(io.MousePos) - view.low) * pixels_a_point)) {
      const auto [turn, origin] =
          placement_in(link_poses_at(now->moment->scenario->tree, now->moment->first.q), hit->link);
      grip_ = {{hit->link, (glm::dvec3(hit->point) - origin) * turn}, hit->point};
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
  if (ui::key_pressed(ImGuiKey_F)) request_framing();
  if (!ImGui::IsItemHovered()) return;

  shot_.camera.zoom(io.MouseWheel);
  if (ImGui::IsMouseDoubleClicked(ImGuiMouseButton_Left)) request_framing();
  if (ImGui::IsItemDeactivated() && ImGui::IsMouseReleased(ImGuiMouseButton_Left) &&
      !was_dragged()) {
    const auto hit = renderer_.pick((vector_of(io.MousePos) - view.low) * pixels_a_point);
    bench.selected = hit ? std::optional(hit->link) : std::nullopt;
  }
}

void Viewport::frame(Workbench& bench, float aspect) {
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
  if (!std::exchange(wants_framing_, false) && !is_new_robot && !is_new_start) return;

  Sphere extent = moment != nullptr ? renderer_.extent_of(*moment) : renderer_.extent();
  if (moment != nullptr && shot_.is_side_by_side && shot_.simulated.crowd->count() > 1)
    extent.radius *= 2.2F;
  if (bench.selected && !is_new_start) {
    const std::vector<double> q =
        moment != nullptr ? moment->first.q : bench.preview().configuration_at(shot_.progress);
    extent = renderer_.extent_of_link(link_poses_at(bench.workspace.tree(), q), *bench.selected);
  }
  shot_.camera.frame(extent, aspect);
}

void Viewport::draw(Workbench& bench) {
  const glm::vec2 corner = vector_of(ImGui::GetCursorScreenPos());
  const glm::vec2 size = glm::max(vector_of(ImGui::GetContentRegionAvail()), 1.F);
  const ui::Area view{corner, corner + size};
  const glm::vec2 pixels_a_point = vector_of(ImGui::GetIO().DisplayFramebufferScale);
  ImGui::InvisibleButton("view", {size.x, size.y},
                         ImGuiButtonFlags_MouseButtonLeft | ImGuiButtonFlags_MouseButtonRight |
                             ImGuiButtonFlags_MouseButtonMiddle);
  ui::mark("3D view");
  renderer_.follow(bench.preview());
  handle_input(bench, view, pixels_a_point);

  const Simulator& simulator = bench.simulator;
  shot_.size = glm::max(size * pixels_a_point, 1.F);
  shot_.pixel_scale = pixels_a_point.x * ImGui::GetStyle().FontScaleDpi;
  shot_.progress = bench.playback.progress();
  shot_.selected = bench.selected;
  shot_.simulated = simulator.now() != nullptr ? *simulator.now() : Instant{};
  shot_.has_cloud = simulator.overlays.cloud;
  shot_.is_side_by_side = simulator.overlays.side_by_side;
  frame(bench, size.x / size.y);
  bench.camera = shot_.camera;

  ImGui::GetWindowDrawList()->AddImage(ImTextureID{renderer_.draw(bench.preview(), shot_)},
                                       ImGui::GetItemRectMin(), ImGui::GetItemRectMax(), {0, 1},
                                       {1, 0});
  if (simulator.now() != nullptr) {
    draw_overlays(simulator, {renderer_.view_projection(), view, renderer_.extent().radius},
                  shot_.layers.trail);
  }
  draw_notices(bench, view);
}

}  // namespace kinescope
