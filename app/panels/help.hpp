#pragma once

#include <string_view>

namespace kinescope {

/// The overlay that lists the mouse, the keys and the colours. Call it in every frame.
void draw_help(bool is_asked_for);

/// What a tab is for.
std::string_view help_for_tab(std::string_view name);

}  // namespace kinescope
