#include "app/panels/load_marks.hpp"

#include "engine/robot/summary.hpp"

namespace kinescope {

void draw_load_marks(Workbench& bench, const Projection& projection) {
  const Setup& setup = bench.workspace.setup;
  const double force = glm::length(setup.wrench.force);
  // An ensemble's robots may each carry another.
  const bool has_payload =
      setup.payload > 0 && !(bench.simulator.is_shown && bench.workspace.simulation.count > 1);
  if (!has_payload && force == 0) return;
  const Pen pen(projection);
  const ImVec4 ink{1, 1, 1, 0.9F};
  const Placement tool = placement_in(bench.shown_link_poses(), setup.tool);
  if (has_payload) {
    const glm::dvec3 centre = tool * setup.payload_centre;
    pen.line(tool.translation, centre, ink, 0.07F);
    pen.square(centre, 0.3F, ink);
    pen.label(centre, formatted("{:g} kg", setup.payload), ink);
    pen.mark("Payload mark", centre);
  }
  if (force > 0) {
    const glm::dvec3 tail =
        tool.translation - setup.wrench.force * (0.3 * projection.robot_size / force);
    // It stops short, or the marks at the tool would hide its head.
    pen.line(tail, glm::mix(tail, tool.translation, 0.85), ink, 0.14F, true);
    pen.label(tail, formatted("{:.4g} N", force), ink);
    pen.mark("Force mark", tail);
  }
}

}  // namespace kinescope
