#pragma once

#include "engine/generate/operation.hpp"

namespace kinescope::generate {

/// A header's batched launchers, whose kernels are the app's. Both are templates, so that nvcc
/// compiles only those that a program calls.
class Launchers {
 public:
  explicit Launchers(Precision storage) : storage_(storage) {}

  static std::string declaration(const Operation& operation);
  void add(const Operation& operation);
  /// The definitions of those that were added.
  std::string text() const;

 private:
  std::string call(const portable::Launch& launch, const std::string& inputs,
                   const std::string& outputs, bool repeats);
  /// Its namespace.
  std::string add_kernel(const CompileRequest& request);

  Precision storage_;
  std::map<std::string, std::string> namespaces_;  ///< By a digest of the kernel.
  std::string kernels_;
  std::string definitions_;
  int calls_ = 0;
};

}  // namespace kinescope::generate
