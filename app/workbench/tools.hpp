#pragma once

#include "app/workbench/designer.hpp"
#include "app/workbench/field_explorer.hpp"
#include "app/workbench/inspector.hpp"
#include "app/workbench/sensing.hpp"

namespace kinescope {

class Follower;
class Identifier;
class Navigator;
class Optimiser;
class Smoother;

/// The state of the tabs that add to the view of the move.
struct Tools {
  explicit Tools(Workbench& bench);
  ~Tools();

  Designer designer;
  Inspector inspector;
  FieldExplorer field;
  Sensing sensing;
  std::unique_ptr<Optimiser> optimiser;
  std::unique_ptr<Smoother> smoother;
  std::unique_ptr<Identifier> identifier;
  std::shared_ptr<Navigator> navigator;
  std::shared_ptr<Follower> follower;
};

}  // namespace kinescope
