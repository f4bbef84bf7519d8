#pragma once

#include "app/workbench/workbench.hpp"

// The fields that objects and sensors share.
namespace kinescope {

/// Returns a name once the user has finished typing it.
std::optional<std::string> draw_name_field(const std::string& name);

/// A labelled list of the robot's links, after `none`. True if the user chose.
bool draw_link_choice(const Workbench& bench, const char* name, const char* none,
                      std::optional<int>& link);

void draw_placement(const Workbench& bench, Placement& placement);

}  // namespace kinescope
