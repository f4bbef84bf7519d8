#include "engine/sensing/settings.hpp"

#include <algorithm>

#include "engine/io/text.hpp"
#include "kernels/runtime/error.hpp"

namespace kinescope {

double choice_named(const sensor::Parameter& parameter, std::string_view word) {
  const auto found = std::ranges::find(parameter.words, word);
  if (found != parameter.words.end()) return found - parameter.words.begin();
  throw Error("'{}' is not a choice of {}. Use: {}.", word, parameter.name, join(parameter.words));
}

}  // namespace kinescope
