#pragma once

#include "engine/compute/problem.hpp"

namespace kinescope {

/// What a tuning is for. A winner serves every launch that has the same key.
struct TuningKey {
  std::string device;
  std::string kernel;
  std::string
      subject;       ///< A digest of the robot's joints, or the shapes of a vector kernel's rows.
  std::string mode;  ///< Precision, layout and maths.
  size_t least_batch = 0;  ///< A power of four. The range runs up to the next.

  bool operator==(const TuningKey&) const = default;

  /// "64 to 255".
  std::string batches_text() const;
};

TuningKey key_of(const KernelEntry& entry, const Subject& subject, const KernelConfig& config);

enum class Verdict { correct, impossible, wrong };

std::string_view to_string(Verdict verdict);

/// One tuning, tried on one problem.
struct Trial {
  Tuning tuning;
  Verdict verdict = Verdict::correct;
  std::string reason{};
  double compile_seconds = 0;
  std::vector<double> times{};  ///< For a launch, from each round.
  double seconds = 0;           ///< Their median.
};

/// A trial as it is stored and exported.
struct TuningRecord {
  TuningKey key;
  std::string label;  ///< The robot's name, or a vector kernel's row shapes.
  size_t batch = 0;
  std::vector<std::pair<std::string, std::string>> settings;  ///< Each knob's name and value.
  Trial trial;
  bool is_winner = false;

  std::string settings_text() const;
};

TuningRecord record_of(const Problem& problem, const Trial& trial, bool is_winner);

/// Changes the knobs that text such as "block_x=128,grid=full" names. Throws Error.
Tuning parse_tuning(std::string_view text, std::span<const Knob> knobs, Tuning tuning);

}  // namespace kinescope
