#pragma once

#include "engine/compute/compute_options.hpp"
#include "engine/compute/inputs.hpp"

namespace kinescope {

struct Evaluation {
  NamedArrays outputs;
  KernelConfig config;  ///< As it ran.
  size_t count = 0;
  bool took_samples = false;
  std::vector<std::string> notes{};
};

/// Runs a kernel on a file's arrays, which have the batch first. A trajectory kernel needs
/// `samples`, and its outputs gain an axis of that length. Precision follows the inputs unless it
/// is given. Throws Error on a wrong shape, and on a row that has no finite result.
Evaluation evaluate(const KernelEntry& entry, Subject subject, const NpzReader& file,
                    std::optional<size_t> samples, const ComputeOptions& options,
                    const FindHome& find_home);

/// Runs one of the sensors' kernels on a file's `x`, a picture or a batch of frames, with the
/// parameters that the file names.
Evaluation evaluate_stages(const KernelEntry& entry, const NpzReader& file, unsigned seed,
                           const ComputeOptions& options);

}  // namespace kinescope
