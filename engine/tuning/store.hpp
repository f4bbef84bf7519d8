#pragma once

#include "engine/tuning/record.hpp"

namespace kinescope {

/// The tuner's winners. Each is a file that is replaced whole, so instances can share the folder,
/// and a damaged file costs one winner until the next tuning writes it again.
class TuningStore {
 public:
  explicit TuningStore(std::filesystem::path folder);
  /// The user's.
  TuningStore();

  std::optional<Tuning> find(const KernelEntry& entry, const Subject& subject,
                             const KernelConfig& config) const;
  std::vector<TuningRecord> winners() const;
  void save(const TuningRecord& record) const;
  void forget(const TuningKey& key) const;

 private:
  std::filesystem::path path_of(const TuningKey& key) const;

  std::filesystem::path folder_;
};

}  // namespace kinescope
