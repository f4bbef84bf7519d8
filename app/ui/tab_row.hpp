#pragma once

#include <functional>
#include <optional>
#include <span>
#include <string_view>

namespace kinescope::ui {

/// Tabs that share the width of a row, for where one bar could not hold them all. Returns the one
/// that is clicked.
std::optional<size_t> tab_row(
    std::span<const char* const> names, const char* selected,
    const std::function<std::string_view(std::string_view)>& help_for = {});

}  // namespace kinescope::ui
