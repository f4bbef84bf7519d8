#pragma once

#include <string_view>

// The code over lanes, as a GPU's source takes it. Each text uses those before it.
namespace kinescope::lanes {

extern const std::string_view records_text;
/// A thread as one lane. It needs `Real`.
extern const std::string_view thread_text;
/// Up to the verdicts. It needs `placed_stride` and `Placer`.
extern const std::string_view collision_text;
/// Clearances, costs and fields.
extern const std::string_view queries_text;

}  // namespace kinescope::lanes
