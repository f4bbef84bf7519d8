#pragma once

#include "app/cli/options.hpp"

namespace kinescope::cli {

/// An option that was not given must not reset what a workspace file has.
template <class Value>
void take_if_given(const Options& options, const std::string& name, const Value& parsed,
                   Value& setting) {
  if (options.given.contains(name)) setting = parsed;
}

}  // namespace kinescope::cli
