#pragma once

// How much the user has enlarged text and controls.
namespace kinescope::ui {

/// `way` is 1 for larger, and -1 for smaller.
void step_zoom(float& zoom, int way);

/// The last window's, or 1.
float remembered_zoom();
/// Throws Error if it cannot be written.
void remember_zoom(float zoom);

}  // namespace kinescope::ui
