#pragma once

namespace kinescope {

/// What the process may still fill, within the machine's memory and its container's.
double host_room();

/// Throws Error unless there is room. Memory that is promised but absent would get the process
/// killed instead of refused.
void check_host_room(double bytes);

}  // namespace kinescope
