#pragma once

#include <glm/vec3.hpp>

#include "engine/planning/plan.hpp"

namespace kinescope {

class ToolTrail;

using Trail = std::vector<glm::dvec3>;

/// The tool's way along straight lines between those poses.
Trail trail_through(const Path::Points& poses, ToolTrail& tool);

/// A search's strokes as the tool's ways, in numbered scenes: one for each step that drew any.
struct SearchDrawing {
  struct Line {
    size_t first = 0, count = 0;  ///< Among the points.
    size_t scene = 0;
    bool lasts = true;
    int family = 0;
    std::optional<double> cost{};
    /// From 0 for the dearest of its peers to 1 for the cheapest. A rank is not thrown by outliers.
    float merit = 1;
  };

  SearchDrawing() = default;
  SearchDrawing(const planning::Strokes& strokes, size_t positions, ToolTrail& tool);

  Trail points;
  std::vector<Line> lines;  ///< By scene, and in one scene the cheapest last.
  std::vector<int> steps;   ///< The planner's own number for each scene.
};

/// The playhead of a search's replay. It holds a share, so it keeps its place in the next search.
struct SearchReplay {
  bool is_shown = false;
  bool is_playing = false;
  double progress = 1;
  double speed = 1;

  void rewind() {
    is_shown = is_playing = true;
    progress = 0;
  }
  void seek(double share) {
    is_playing = false;
    progress = std::clamp(share, 0.0, 1.0);
  }
  void advance(double seconds, const SearchDrawing& drawing);

  /// The scene at the playhead, and how much of that has passed. The drawing must have one.
  std::pair<size_t, double> place_in(const SearchDrawing& drawing) const;
};

}  // namespace kinescope
