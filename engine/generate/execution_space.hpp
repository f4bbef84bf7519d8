#pragma once

#include <string>
#include <string_view>

namespace kinescope::generate {

/// The app's GPU source as nvcc takes it. NVRTC is told that everything is for the device, and nvcc
/// has no such option, so this puts `space` before each function, and KINESCOPE_CONSTANT before
/// each constant that may be passed by reference. It drops comments. `kernel` replaces `extern "C"
/// __global__`.
///
/// It reads only the project's own text, which has no namespaces.
std::string with_execution_space(std::string_view source, std::string_view space,
                                 std::string_view kernel = {});

}  // namespace kinescope::generate
