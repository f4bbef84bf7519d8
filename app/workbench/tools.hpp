#pragma once

#include "app/workbench/designer.hpp"
#include "app/workbench/field_explorer.hpp"
#include "app/workbench/inspector.hpp"
#include "app/workbench/sensing.hpp"

namespace kinescope {

/// The state of the tabs that add to the view of the move.
struct Tools {
  explicit Tools(Workbench& bench)
      : designer(bench), inspector(bench), field(bench), sensing(bench) {}

  Designer designer;
  Inspector inspector;
  FieldExplorer field;
  Sensing sensing;
};

}  // namespace kinescope
