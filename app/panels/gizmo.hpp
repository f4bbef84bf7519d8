#pragma once

#include <imgui.h>

#include "app/panels/pen.hpp"
#include "app/view/camera.hpp"
#include "kernels/dynamics/tree.hpp"

namespace kinescope {

inline glm::vec2 vector_of(ImVec2 point) { return {point.x, point.y}; }

/// Handles that move a frame along the world's axes or across the view, and turn or stretch it by
/// its own.
class Gizmo {
 public:
  /// What it holds.
  struct Target {
    Placement frame;
    /// Gets where a drag has now put the frame.
    std::function<void(const Placement&)> place;
    bool can_turn = false;
    /// Gets an axis, and the factor since the last frame. Without it there are no such handles.
    std::function<void(int, double)> stretch{};
  };

  /// Call it just after the view's item.
  void handle_input(const Target& target, const Projection& projection, const Camera& camera);
  /// While a handle is held, it is drawn where it has been dragged, however the frame has followed.
  void draw(const Target& target, const Projection& projection, const Camera& camera) const;
  void release() { held_ = hovered_ = std::nullopt; }

  bool is_held() const { return held_.has_value(); }

 private:
  enum class Kind { centre, arrow, ring, square };
  struct Grip {
    Kind kind;
    int axis = 0;
    double along = 0;  ///< A share of the arrow or of the ring, or how far out a square is.
  };
  struct Handles;

  std::optional<Grip> hovered_;
  std::optional<Grip> held_;
  Placement dragged_;
};

}  // namespace kinescope
