#pragma once

#include <string>
#include <string_view>

#include "kernels/runtime/precision.hpp"

// Numbers and users' text as C++.
namespace kinescope::generate {

/// It reads back as the same float or double.
std::string literal(float value);
std::string literal(double value);
/// Rounded to that precision.
std::string literal(double value, Precision precision);

/// A string literal of the same bytes, which is also safe in a `//` comment.
std::string string_literal(std::string_view text);

/// An operation's, with underscores.
std::string function_name(std::string operation);
/// In lower case, and with "robot" added if it could not otherwise be one.
std::string namespace_for(std::string_view robot_name);
/// Throws Error unless it is one or more names with `::` between.
void check_namespace(std::string_view name);

}  // namespace kinescope::generate
