#pragma once

#include "app/panels/gizmo.hpp"
#include "app/workbench/designer.hpp"

namespace kinescope {

/// The selected object, or else what the tab is about: the selected sensor, the field's goal, or
/// the selected pose's tool.
std::optional<Gizmo::Target> gizmo_target(Workbench& bench, Designer& designer);

}  // namespace kinescope
