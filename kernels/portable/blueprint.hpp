#pragma once

#include <variant>

#include "kernels/lanes/back_ends.hpp"
#include "kernels/trace/sheet.hpp"

// What a robot kernel is made from, for code that runs outside the app.
namespace kinescope::portable {

using Blueprint = std::variant<trace::Program, trace::SheetProgram, lanes::Plan>;

/// It needs a configuration that holds its tuning.
struct Drafter : KernelEntry::Step<Blueprint> {};

/// Gives an entry its `drafter`, and as its `cuda_source` that of all the blueprint's launches.
void draft_with(KernelEntry& entry, const KernelEntry::Step<Blueprint>& draft);

/// One of a kernel's launches on a GPU.
struct Launch {
  /// What has a few items: a thread, a team, or the blocks that fill their sheets.
  enum class Crew { thread, team, sheet };

  Crew crew;
  std::string entry;
  CompileRequest request;
  Tuning tuning;
  size_t shared_bytes;  ///< For each item, but for each block of a sheet.
  std::vector<double> uniforms{};
  size_t lanes = 1;
  size_t sections = 1;
};

/// A sheet has two, and the first writes the terms that the second reads. `world` is as for
/// `lanes::cuda_source`.
std::vector<Launch> launches_of(const Blueprint& blueprint, const KernelConfig& config,
                                std::string_view world = {});

}  // namespace kinescope::portable
