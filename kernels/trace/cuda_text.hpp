#pragma once

#include <format>
#include <functional>
#include <string>

#include "kernels/runtime/compile.hpp"
#include "kernels/runtime/kernel_config.hpp"
#include "kernels/trace/program.hpp"

namespace kinescope::trace {

/// A GpuKernel's source, whose extras are the uniforms.
struct CudaSource {
  CompileRequest request;
  size_t shared_bytes_an_item = 0;
};

/// What the two CUDA emitters share.
class CudaText {
 public:
  template <class... Args>
  void line(std::format_string<Args...> format, Args&&... args) {
    std::format_to(std::back_inserter(text_), format, std::forward<Args>(args)...);
    text_ += '\n';
  }

  /// Declares an operation's result as r and its position.
  void operation(const Listing& listing, int position,
                 const std::function<std::string(int)>& name_of);
  /// The kernel's heading, and the struct that it takes.
  void begin_kernel(const Program& program);
  void end_kernel() { line("  arguments.call.announce();\n}}"); }

  const std::string& text() const { return text_; }

 private:
  std::string text_;
};

/// prelude.cuh
extern const std::string_view cuda_prelude;

/// Of a constant, a uniform or an operation's result.
std::string plain_name(const Listing& listing, int position);

}  // namespace kinescope::trace
