#pragma once

#include "app/panels/gizmo.hpp"
#include "app/view/exhibit_buffer.hpp"
#include "app/view/renderer.hpp"
#include "app/workbench/tools.hpp"

namespace kinescope {

/// The 3D view, and the mouse's hold on its camera, on the tool and on a simulated robot.
class Viewport {
 public:
  void draw(Workbench& bench, Tools& tools);

  Layers& layers() { return shot_.layers; }
  const Camera& camera() const { return shot_.camera; }
  const ExhibitBuffer& exhibits() const { return exhibits_; }
  DrawPath path() const { return renderer_.path(); }
  size_t robots_drawn() const { return renderer_.robots_drawn(); }

 private:
  Projection projection_of(const ui::Area& view);
  /// True if the mouse is on a handle or on a pose's or a sensor's mark.
  bool handle_design(Workbench& bench, Tools& tools, const ui::Area& view);
  void show_design(Workbench& bench, Designer& designer);
  void show_studies(const Workbench& bench, Tools& tools);
  void handle_input(Workbench& bench, const ui::Area& view, glm::vec2 pixels_a_point);
  void handle_pull(Workbench& bench, const ui::Area& view, glm::vec2 pixels_a_point);
  void frame(Workbench& bench, const Sensing& sensing, float aspect);

  Renderer renderer_;
  ExhibitBuffer exhibits_;
  Shot shot_;
  Gizmo gizmo_;
  ViewLabels labels_;
  std::filesystem::path framed_robot_;
  std::vector<double> framed_start_;  ///< Of the simulation. Empty if the move was framed.
  bool keeps_camera_ = false;         ///< For the start of the simulation that it was saved with.
  std::optional<Pull> grip_;          ///< Where the mouse went down on a simulated robot.
};

}  // namespace kinescope
