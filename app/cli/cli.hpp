#pragma once

#include <iosfwd>
#include <string>
#include <vector>

namespace kinescope::cli {

struct Console {
  std::ostream& out;
  std::ostream& err;
};

/// Runs `kinescope ARGUMENTS`. Returns 0 for success, 1 for a refusal and 2 for a wrong call.
int run(std::vector<std::string> arguments, const Console& console);

}  // namespace kinescope::cli
