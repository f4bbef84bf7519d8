#pragma once

#include "app/film/live_film.hpp"
#include "app/film/screen_copier.hpp"

namespace kinescope {

/// Feeds a live film with what the window paints, and with the mouse, which the desktop draws.
class ScreenRecorder {
 public:
  struct Moment {
    double time = 0;  ///< From the film's start.
    glm::ivec2 screen{0};
    std::optional<glm::vec2> mouse{};  ///< In pixels.
    bool is_pressed = false;
  };

  ScreenRecorder(const std::filesystem::path& path, glm::ivec2 screen);

  /// Call it when a frame has been painted, with its framebuffer bound.
  void record(const Moment& moment);
  /// Passes on the picture that is on its way.
  void flush();
  const std::shared_ptr<LiveFilm>& film() const { return film_; }

 private:
  ScreenCopier copier_;
  std::optional<Moment> copied_;
  double next_time_ = 0;
  Image picture_;
  std::shared_ptr<LiveFilm> film_;
};

}  // namespace kinescope
