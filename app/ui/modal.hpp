#pragma once

#include <functional>

namespace kinescope::ui {

/// Begins an open popup that is centred, and that many ems wide. End it with ImGui::EndPopup.
bool begin_modal(const char* title, float width);

/// One that is open for as long as it is wanted.
void modal(const char* title, bool is_wanted, float width, const std::function<void()>& draw);

/// A dialog's way out, which Escape also presses.
bool dismiss_button(const char* name);

}  // namespace kinescope::ui
