#include "app/film/film.hpp"

#include "app/view/egl_context.hpp"
#include "engine/motion/export.hpp"
#include "kernels/runtime/error.hpp"

namespace kinescope {

std::vector<double> Film::times(double duration) const {
  constexpr size_t most_pictures = 1'000'000;
  ExportOptions paced = options;
  paced.rate = rate();
  std::vector<double> all = export_times(duration, 2, paced);
  if (all.size() > most_pictures) {
    throw Error("A film has {} pictures at most, not {}. Lower the rate, or shorten the range.",
                most_pictures, all.size());
  }
  return all;
}

Image Film::picture(Renderer& renderer, Preview& preview, double time) const {
  renderer.follow(preview);
  Shot shot{.camera = {camera.value_or(Viewpoint{})},
            .size = size,
            .pixel_scale = std::max(1.F, 1.F * size.y / usual_size.y),
            .progress = time / preview.timed().duration(),
            .layers = layers};
  if (!camera) shot.camera.frame(sphere_around(renderer.surroundings()), 1.F * size.x / size.y);
  return renderer.photograph(preview, shot);
}

std::vector<double> export_film(const Film& film, Preview& preview) {
  std::vector<double> times = film.times(preview.timed().duration());
  const EglContext context;
  Renderer renderer;
  write_film(film.path, {times.size(), film.rate(),
                         [&](size_t k) { return film.picture(renderer, preview, times[k]); }});
  return times;
}

}  // namespace kinescope
