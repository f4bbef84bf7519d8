#include "app/panels/viewport.hpp"

#include "app/panels/notices.hpp"

namespace kinescope {
namespace {

glm::vec2 vector_of(ImVec2 point) { return {point.x, point.y}; }

}  // namespace

void Viewport::handle_input(Workbench& bench, glm::vec2 pixels_a_point) {
  const ImGuiIO& io = ImGui::GetIO();
  if (ImGui::IsItemActive()) {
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
  const bool was_dragged = vector_of(ImGui::GetMouseDragDelta()) != glm::vec2(0);
  if (ImGui::IsItemDeactivated() && ImGui::IsMouseReleased(ImGuiMouseButton_Left) && !was_dragged) {
    const glm::vec2 point = vector_of(io.MousePos) - vector_of(ImGui::GetItemRectMin());
    bench.selected = renderer_.pick(point * pixels_a_point);
  }
}

void Viewport::draw(Workbench& bench) {
  const glm::vec2 corner = vector_of(ImGui::GetCursorScreenPos());
  const glm::vec2 size = glm::max(vector_of(ImGui::GetContentRegionAvail()), 1.F);
  const glm::vec2 pixels_a_point = vector_of(ImGui::GetIO().DisplayFramebufferScale);
  ImGui::InvisibleButton("view", {size.x, size.y},
                         ImGuiButtonFlags_MouseButtonLeft | ImGuiButtonFlags_MouseButtonRight |
                             ImGuiButtonFlags_MouseButtonMiddle);
  ui::mark("3D view");
  renderer_.follow(bench.preview());
  handle_input(bench, pixels_a_point);

  shot_.size = glm::max(size * pixels_a_point, 1.F);
  shot_.pixel_scale = pixels_a_point.x * ImGui::GetStyle().FontScaleDpi;
  shot_.progress = bench.playback.progress();
  shot_.selected = bench.selected;
  const bool is_new_robot = std::exchange(framed_robot_, bench.robot().path) != bench.robot().path;
  if (std::exchange(wants_framing_, false) || is_new_robot) {
    shot_.camera.frame(
        bench.selected ? renderer_.extent_of_link(bench.preview(), shot_.progress, *bench.selected)
                       : renderer_.extent(),
        size.x / size.y);
  }

  ImGui::GetWindowDrawList()->AddImage(ImTextureID{renderer_.draw(bench.preview(), shot_)},
                                       ImGui::GetItemRectMin(), ImGui::GetItemRectMax(), {0, 1},
                                       {1, 0});
  draw_notices(bench, {corner, corner + size});
}

}  // namespace kinescope
