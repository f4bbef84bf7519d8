#pragma once

// The public header as Kinescope's own sources read it: its names stay in `v1`, apart from the
// engine's.
#define KINESCOPE_OWN_SOURCE
#include "library/include/kinescope/kinescope.hpp"
