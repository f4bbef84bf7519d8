#pragma once

#include <string>
#include <vector>

#include "engine/compute/ceilings.hpp"
#include "kernels/runtime/telemetry.hpp"

// Properties in words, for the `devices` command and the GPU panel.
namespace kinescope {

struct Fact {
  std::string name;
  std::string value;
};

std::vector<Fact> facts_of(const CpuInfo& cpu);
std::vector<Fact> facts_of(const GpuInfo& gpu);
std::vector<Fact> facts_of(const Telemetry& now);
std::vector<Fact> facts_of(const Ceilings& ceilings);

}  // namespace kinescope
