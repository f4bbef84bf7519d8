#pragma once

#include "engine/identification/fit.hpp"
#include "kernels/runtime/error.hpp"

// Whether a fit can be trusted, and what its user must be told.
namespace kinescope::identification {

/// An error that is the log's fault.
struct Refusal : Error {
  using Error::Error;
};

[[noreturn]] void refuse(const Log& log, std::string_view cause);
/// `cause` goes on from "it has too little motion".
[[noreturn]] void refuse_as_too_still(const Log& log, std::string_view cause);

struct Fitted {
  const Workspace& workspace;
  const Evidence& evidence;
  const Unknowns& unknowns;
  Account account;
  const std::vector<JointEquations>& joints;
  const LinearFit& fit;
  const std::vector<double>& values;
};

/// Adds notes, warnings and any payload to what was found, or throws Refusal.
void judge(const Fitted& fitted, Identification& found);

}  // namespace kinescope::identification
