#include "engine/formats/name_index.hpp"

#include "engine/io/number_text.hpp"
#include "engine/io/text.hpp"

namespace kinescope::formats {

void NameIndex::add(std::string_view name, int value) {
  exact_.emplace(name, value);
  lowered_.emplace(lowered(trim(name)), value);
}

std::optional<int> NameIndex::find(std::string_view name) const {
  if (const auto found = exact_.find(name); found != exact_.end()) return found->second;
  const std::string lower = lowered(trim(name));
  return lowered_.count(lower) == 1 ? std::optional(lowered_.find(lower)->second) : std::nullopt;
}

}  // namespace kinescope::formats
