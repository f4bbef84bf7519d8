#include <thread>

#include "engine/collision/checker.hpp"
#include "engine/collision/world_of.hpp"
#include "engine/planning/planning.hpp"
#include "engine/planning/posing.hpp"
#include "engine/robot/summary.hpp"
#include "engine/scene/scene_file.hpp"
#include "kernels/planning/path_finder.hpp"
#include "kernels/planning/track.hpp"
#include "tests/support/devices.hpp"
#include "tests/support/files.hpp"
