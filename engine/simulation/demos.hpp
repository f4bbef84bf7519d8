#pragma once

#include <span>

#include "engine/motion/workspace.hpp"

namespace kinescope {

/// A workspace that shows an ensemble off.
struct Demo {
  const char* name;
  const char* summary;
  Workspace (*make)();
};

std::span<const Demo> demos();
/// Throws Error with the known names.
const Demo& find_demo(std::string_view name);

}  // namespace kinescope
