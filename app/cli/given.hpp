#pragma once

#include "app/cli/options.hpp"
#include "engine/io/text.hpp"
#include "kernels/runtime/formatted.hpp"

namespace kinescope::cli {

/// An option that was not given must not reset what a workspace file has.
template <class Value>
void take_if_given(const Options& options, const std::string& name, const Value& parsed,
                   Value& setting) {
  if (options.given.contains(name)) setting = parsed;
}

/// Adds a note if any of those options was given, as they do nothing `when`.
inline void note_idle(const Options& options, std::vector<std::string> names, std::string_view when,
                      std::vector<std::string>& notes) {
  std::erase_if(names, [&](const std::string& name) { return !options.given.contains(name); });
  if (!names.empty()) notes.push_back(formatted("These do nothing {}: {}.", when, join(names)));
}

}  // namespace kinescope::cli
