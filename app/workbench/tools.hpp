#pragma once

#include "app/workbench/designer.hpp"
#include "app/workbench/field_explorer.hpp"
#include "app/workbench/inspector.hpp"

namespace kinescope {

/// The state of the tabs that add to the view of the move.
struct Tools {
  explicit Tools(Workbench& bench) : designer(bench), inspector(bench), field(bench) {}

  Designer designer;
  Inspector inspector;
  FieldExplorer field;
};

}  // namespace kinescope
