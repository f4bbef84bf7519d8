#pragma once

#include "engine/reach/reach.hpp"
#include "engine/reach/refiner.hpp"
#include "kernels/reach/chain.hpp"

namespace kinescope {

/// Follows a frame's straight line with the joints. See `Reach::track_line`.
class LineTracker {
 public:
  /// The subject's tree must outlive it.
  LineTracker(const Subject& subject, bool position_only);

  Reach::Track track(const std::vector<double>& from, std::vector<double> to);

 private:
  class Line;

  const Tree& tree_;
  dynamics::Chain chain_;
  dynamics::Model model_;
  Refiner refiner_;  ///< It knows no stops, as meeting one would leave a kink.
};

}  // namespace kinescope
