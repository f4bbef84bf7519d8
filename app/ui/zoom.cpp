#include "app/ui/zoom.hpp"

#include <algorithm>
#include <fstream>

#include "engine/io/files.hpp"
#include "engine/io/folders.hpp"

namespace kinescope::ui {
namespace {

float within_reason(float zoom) { return std::clamp(zoom, 0.75F, 3.F); }

}  // namespace

void step_zoom(float& zoom, int way) { zoom = within_reason(zoom + 0.25F * way); }

float remembered_zoom() {
  std::ifstream stream(state_folder() / "zoom");
  float zoom = 1;
  return stream >> zoom ? within_reason(zoom) : 1;
}

void remember_zoom(float zoom) {
  create_directories(state_folder());
  write_file(state_folder() / "zoom", [&](std::ostream& stream) { stream << zoom << '\n'; });
}

}  // namespace kinescope::ui
