#pragma once

#include "app/film/film_file.hpp"
#include "app/view/renderer.hpp"
#include "engine/motion/export_options.hpp"

namespace kinescope {

/// Pictures of the 3D view through a move or a log, as the user asks for them.
struct Film {
  static constexpr double usual_rate = 30;
  static constexpr glm::ivec2 usual_size{1280, 720};

  std::filesystem::path path;
  ExportOptions options{};
  glm::ivec2 size = usual_size;
  std::optional<Viewpoint> camera{};  ///< None frames the motion.
  Layers layers{};

  double rate() const { return options.rate.value_or(usual_rate); }
  /// Of its pictures. Throws Error on a bad rate or range, or if there are too many.
  std::vector<double> times(double duration) const;
  Image picture(Renderer& renderer, Preview& preview, double time) const;
};

/// Draws and writes it with no display, and returns its pictures' times. The robot must have its
/// visuals. Throws Error.
std::vector<double> export_film(const Film& film, Preview& preview);

}  // namespace kinescope
