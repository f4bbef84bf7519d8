#pragma once

#include "app/panels/units.hpp"
#include "app/ui/widgets.hpp"

namespace kinescope {

/// One dial's values of one quantity, in the units shown. Where rows are too many to draw, each run
/// of them gives its least and its greatest, so no spike is lost.
struct Curve {
  std::vector<double> times;  ///< From the motion's start.
  std::vector<double> values;
  ui::Range extremes;  ///< Of the whole motion.

  /// For the stretch of time that is in view, on a plot of that width.
  Curve(const Workbench& bench, const Curves& curves, const Series& series, const Dial& dial,
        Quantity quantity, ui::Range time, float width);

  void plot(ImVec4 ink) const;
  double value_near(double time) const;
};

/// With zero, and a margin.
ui::Range plot_range(std::vector<double> extremes);
/// Dashes across the current plot.
void draw_limit_line(double limit, ImVec4 ink);

}  // namespace kinescope
