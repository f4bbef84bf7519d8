#pragma once

#include "app/panels/scene_dialogs.hpp"

namespace kinescope {

/// The scene's objects, the buttons that add them, and the selected one's settings.
void draw_scene_panel(Workbench& bench, SceneDialogs& dialogs);

// Its part, in a file of its name.
/// The selected object's name, colour, holder, placement and size.
void draw_object_fields(Workbench& bench);

}  // namespace kinescope
