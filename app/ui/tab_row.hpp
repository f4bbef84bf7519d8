#pragma once

#include <optional>
#include <span>

namespace kinescope::ui {

/// Tabs that share the width of a row, for where one bar could not hold them all. Returns the one
/// that is clicked.
std::optional<size_t> tab_row(std::span<const char* const> names, const char* selected);

}  // namespace kinescope::ui
