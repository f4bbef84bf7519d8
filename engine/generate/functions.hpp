#pragma once

#include "engine/generate/operation.hpp"

// A header's functions for one item, which are plain C++ on both devices.
namespace kinescope::generate {

/// What every function needs.
std::string arithmetic_text(const KernelConfig& config);
/// The collision code, for those that have a world. It follows `lanes::records_text`.
std::string lanes_text();

/// "const Real* q, Real* tau", with `steps` if it repeats.
std::string parameters_of(const Signature& signature, std::string_view type);
std::string function_heading(const Operation& operation);
std::string function_definition(const Operation& operation, Tables& tables);

}  // namespace kinescope::generate
