#include "app/cli/command.hpp"
#include "app/cli/option_groups.hpp"

namespace kinescope::cli {

void add_identify_options(CLI::App&, Options&) {}
void identify(const Options&, const Console&) {}

}  // namespace kinescope::cli
