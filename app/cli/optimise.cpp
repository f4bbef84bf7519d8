#include "app/cli/command.hpp"
#include "app/cli/option_groups.hpp"

namespace kinescope::cli {

void add_optimise_options(CLI::App&, Options&) {}
void optimise(const Options&, const Console&) {}

}  // namespace kinescope::cli
