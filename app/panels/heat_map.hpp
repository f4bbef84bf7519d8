#pragma once

#include "app/ui/widgets.hpp"
#include "engine/robot/coordinates.hpp"

namespace kinescope {

/// A matrix as coloured cells, with its numbers where they have room.
struct HeatMap {
  std::string title;
  std::string help;
  std::span<const double> values;  ///< Row by row.
  size_t rows = 1;
  size_t columns = 1;
  /// Of the rows and of the columns, if those are joints'.
  std::array<std::span<const Coordinate>, 2> names{};

  /// The height that its title and its columns' numbers add to that of its cells.
  static float margins() { return ui::em(2.6F); }
  /// On the line of the last item.
  void draw(glm::vec2 cell) const;
};

/// The names of the rows of the maps that follow, for as many as have room. `top` is the y of those
/// maps' titles.
void draw_row_names(std::span<const Coordinate> names, float top, float cell);

}  // namespace kinescope
