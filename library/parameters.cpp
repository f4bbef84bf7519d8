#include "library/parameters.hpp"

#include <algorithm>

#include "engine/io/text.hpp"
#include "library/refusal.hpp"

namespace kinescope::v1 {

std::optional<std::vector<double>> Parameters::numbers(std::string_view name) {
  if (std::ranges::count(known_, name) == 0) known_.emplace_back(name);
  const auto found = std::ranges::find(given_, name, &Parameter::name);
  return found == given_.end() ? std::nullopt : std::optional(found->numbers);
}

std::optional<double> Parameters::number(std::string_view name) {
  const auto given = numbers(name);
  if (!given) return std::nullopt;
  if (given->size() != 1) refuse("{}: '{}' must be one number.", operation_, name);
  return given->front();
}

double Parameters::required(std::string_view name) {
  if (const auto given = number(name)) return *given;
  refuse("{} needs '{}'. Give it in the options' parameters.", operation_, name);
}

void Parameters::check_names() const {
  for (const auto& [name, numbers] : given_) {
    if (std::ranges::count(known_, name) == 0) {
      refuse("{} has no parameter '{}'. It takes {}.", operation_, name,
             known_.empty() ? "none" : join(known_));
    }
    if (std::ranges::count(given_, name, &Parameter::name) > 1)
      refuse("{}: '{}' is given twice.", operation_, name);
  }
}

}  // namespace kinescope::v1
