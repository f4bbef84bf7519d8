#pragma once

#include <algorithm>

namespace kinescope {

/// The playhead. It holds a share of the move, so an edit that changes the duration does not jolt
/// it.
class Playback {
 public:
  bool looping = true;

  double progress() const { return std::min(progress_, 1.0); }
  bool playing() const { return playing_; }

  void toggle() {
    playing_ = !playing_;
    progress_ = playing_ && progress_ >= 1 ? 0 : progress();
  }

  /// Pauses there.
  void seek(double progress) {
    playing_ = false;
    progress_ = std::clamp(progress, 0.0, 1.0);
  }

  void advance(double seconds, double duration) {
    constexpr double rest_seconds = 0.6;
    if (!playing_) return;
    progress_ += seconds / duration;
    if (!looping && progress_ >= 1) seek(1);
    if (progress_ > 1 + rest_seconds / duration) progress_ = 0;
  }

 private:
  double progress_ = 0;  ///< Past 1 while it rests at the goal.
  bool playing_ = false;
};

}  // namespace kinescope
