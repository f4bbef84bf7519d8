#include "app/cli/command.hpp"
namespace kinescope::cli {
void screenshot(const Options&, const Console&) {}
void open_window(const Options&, const Console&) {}
}  // namespace kinescope::cli
