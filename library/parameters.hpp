#pragma once

#include <string_view>

#include "library/api.hpp"

namespace kinescope::v1 {

/// Reads an operation's parameters, and so learns which it takes.
class Parameters {
 public:
  Parameters(std::string operation, const std::vector<Parameter>& given)
      : operation_(std::move(operation)), given_(given) {}

  std::optional<std::vector<double>> numbers(std::string_view name);
  std::optional<double> number(std::string_view name);
  double required(std::string_view name);
  /// Throws Error if one was given that nothing has asked for, or given twice.
  void check_names() const;

 private:
  std::string operation_;
  const std::vector<Parameter>& given_;
  std::vector<std::string> known_;
};

}  // namespace kinescope::v1
