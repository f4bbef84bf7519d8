#pragma once

#include "kernels/sensor/entries.hpp"

namespace kinescope {

/// A parameter's value, if the user has given one.
using GivenNumber = std::function<std::optional<double>(std::string_view name)>;

/// What one of the sensors' kernels does to a picture of that shape, or to a batch of them. Throws
/// Error, which begins with `place`, if it takes no such shape.
sensor::Specimen specimen_for(const KernelEntry& entry, const std::vector<size_t>& shape,
                              const GivenNumber& given, const std::string& place);

}  // namespace kinescope
