#include "app/cli/command.hpp"
#include "app/cli/option_groups.hpp"

namespace kinescope::cli {

void add_smooth_options(CLI::App&, Options&) {}
void smooth(const Options&, const Console&) {}

}  // namespace kinescope::cli
