#include "app/film/screen_recorder.hpp"

#include <cmath>

namespace kinescope {
namespace {

/// One core keeps up with 1440 rows, so a 4K window is halved. Players need even sides.
glm::ivec2 film_size_for(glm::ivec2 screen) {
  constexpr int most_rows = 1440;
  return glm::max(screen / (1 + (screen.y - 1) / most_rows) / 2 * 2, 2);
}

/// A white ring with dark edges, which is filled while a button is down.
void draw_mouse(Image& picture, glm::vec2 centre, bool is_pressed) {
  const float radius = std::max(picture.height / 90.F, 8.F);
  const glm::ivec2 low = glm::max(centre - 2 * radius, 0.F);
  const glm::ivec2 high = glm::min(centre + 2 * radius, glm::vec2(picture.width, picture.height));
  for (int y = low.y; y < high.y; ++y) {
    for (int x = low.x; x < high.x; ++x) {
      const float beyond = glm::distance(glm::vec2(x, y), centre) - radius;
      const float off_ring = (is_pressed ? beyond : std::abs(beyond)) - radius / 6;
      const float white = glm::clamp(0.5F - off_ring, 0.F, 1.F);
      const float shade = glm::clamp(off_ring - 1, 0.F, 1.F);
      std::uint8_t* rgb = &picture.rgba[size_t{4} * (y * picture.width + x)];
      for (int k = 0; k < 3; ++k) rgb[k] = std::lerp(shade * rgb[k], 255.F, white);
    }
  }
}

}  // namespace

ScreenRecorder::ScreenRecorder(const std::filesystem::path& path, glm::ivec2 screen)
    : copier_(film_size_for(screen)), film_(std::make_shared<LiveFilm>(path)) {}

void ScreenRecorder::record(const Moment& moment) {
  if (moment.time < next_time_ || film_->is_behind()) return;
  flush();
  const double tick = std::floor(moment.time * LiveFilm::rate + 0.25);
  // A display's frames come close to whole ticks, so those must not be what decides.
  next_time_ = (tick + 0.75) / LiveFilm::rate;
  copier_.begin(moment.screen);
  copied_ = moment;
  copied_->time = tick / LiveFilm::rate;
}

void ScreenRecorder::flush() {
  if (!copied_) return;
  copier_.collect(picture_);
  if (copied_->mouse) draw_mouse(picture_, copier_.place_of(*copied_->mouse), copied_->is_pressed);
  film_->offer(picture_, copied_->time);
  copied_.reset();
}

}  // namespace kinescope
