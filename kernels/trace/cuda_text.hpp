#pragma once

#include <functional>
#include <set>
#include <string>

#include "kernels/runtime/compile.hpp"
#include "kernels/runtime/formatted.hpp"
#include "kernels/runtime/kernel_config.hpp"
#include "kernels/trace/program.hpp"

namespace kinescope::trace {

/// A GpuKernel's source, whose extras are the uniforms.
struct CudaSource {
  CompileRequest request;
  size_t shared_bytes_an_item = 0;
  bool scatters = false;  ///< As a GpuKernel may.
};

/// prelude.cuh
extern const std::string_view cuda_prelude;

/// A kernel in CUDA C++ whose arithmetic is inline PTX. NVRTC's optimiser would find nothing to
/// improve in traced code, and take most of the compile time looking. Node 7 is register k7.
class CudaText {
 public:
  /// Writes the kernel's heading, and the struct that it takes.
  CudaText(const Program& program, const KernelConfig& config);
  /// For the body of a function whose heading the caller writes.
  CudaText(const Program& program, bool fast_math);

  template <class... Args>
  void line(std::format_string<Args...> format, Args&&... args) {
    end_ptx();
    text_ += formatted(format, std::forward<Args>(args)...) + '\n';
  }

  /// `$` stands for the type of the arithmetic: f32 or f64.
  template <class... Args>
  void ptx(std::format_string<Args...> format, Args&&... args) {
    add_ptx(formatted(format, std::forward<Args>(args)...));
  }

  /// `operand` gives what PTX calls a node.
  void operation(int position, const std::function<std::string(int)>& operand);
  /// What PTX calls a constant, a uniform, or a node that is in its register.
  std::string operand(int position);
  /// The same for a leaf, which its first use sets to a C++ expression.
  std::string leaf(int position, const std::function<std::string()>& expression);
  /// For where leaves' registers have not been set, as in another thread's work.
  void forget_leaves() { leaves_.clear(); }
  /// Declares a C++ variable that holds a PTX operand.
  std::string variable(const std::string& operand);

  /// In the scope that the PTX is in.
  void declare_registers();
  /// Ends the kernel.
  std::string finish();
  /// Ends a function.
  std::string finish_function();

 private:
  void add_ptx(std::string_view instruction);
  void end_ptx();

  const Listing& body_;
  bool is_single_;
  bool is_rough_;
  std::string text_;
  std::string ptx_;
  std::set<int> leaves_;
  int variables_ = 0;
};

}  // namespace kinescope::trace
