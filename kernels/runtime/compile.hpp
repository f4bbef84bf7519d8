#pragma once

#include <filesystem>
#include <string>

namespace kinescope {

struct CompileRequest {
  std::string source;  ///< It includes nothing.
  int architecture = 90;
  bool fast_math = false;
  int most_registers = 0;  ///< Zero leaves it to the compiler.
  /// Lets the compiler fuse multiply-adds, and miss the last bit of f32's roots and quotients.
  bool is_relaxed = false;
};

/// Compiles CUDA C++ with NVRTC, which needs no GPU. Throws Error with the compiler's log.
/// Results are kept in `cache_folder`, if one is given and can be written. A damaged one is redone.
std::string compile_to_cubin(const CompileRequest& request,
                             const std::filesystem::path& cache_folder = {});

}  // namespace kinescope
