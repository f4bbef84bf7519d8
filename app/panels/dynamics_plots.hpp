#pragma once

#include "app/workbench/workbench.hpp"

namespace kinescope {

/// A simulation's recent past: a joint's or the tool's spread, a torque's parts, energy and
/// momentum.
class DynamicsPlots {
 public:
  void draw(Workbench& bench);

 private:
  // Into the lists that the plots' titles offer.
  int position_ = 0;
  int torque_ = 0;
  int momentum_ = 0;
  const Robot* robot_ = nullptr;
  std::optional<int> followed_;  ///< The selected link that the first two last turned to.
};

}  // namespace kinescope
