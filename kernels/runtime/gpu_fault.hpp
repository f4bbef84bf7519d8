#pragma once

#include <optional>
#include <string>

// A GPU's failure is thrown as an Error, which callers reword or show in a panel of their own. It
// is also noted here, for whoever can move the work to the CPU.
namespace kinescope {

struct GpuFault {
  std::string text;
  bool is_lack_of_memory = false;  ///< Smaller work may then still run.
};

[[noreturn]] void throw_gpu_fault(GpuFault fault);

/// Throws a lack of memory, which says how many would fit, unless the GPU has room for them all.
void check_gpu_room(size_t count, size_t bytes_each, std::string_view things);

/// The first, on any thread, since the last call. Lack of memory gives way to a worse one.
std::optional<GpuFault> take_gpu_fault();

/// While it lives, this thread's faults are not noted, as it tries settings that may be impossible.
class GpuTrial {
 public:
  GpuTrial();
  ~GpuTrial();
  GpuTrial(const GpuTrial&) = delete;
  GpuTrial& operator=(const GpuTrial&) = delete;
};

}  // namespace kinescope
