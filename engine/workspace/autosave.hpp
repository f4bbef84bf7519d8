#pragma once

#include <condition_variable>
#include <mutex>
#include <thread>

#include "engine/workspace/autosave_slot.hpp"
#include "engine/workspace/workspace_file.hpp"

namespace kinescope {

/// Keeps a copy of unsaved work on the disk, from a thread of its own. The copy outlives it.
class Autosave {
 public:
  /// With a slot, it carries on with the work in that.
  explicit Autosave(std::filesystem::path folder, std::optional<AutosaveSlot> slot = {});

  /// Returns at once. With no work, the copy is deleted.
  void keep(std::optional<WorkspaceFile> work);
  /// Why a write failed. It is given once, until one has succeeded.
  std::string take_problem();

 private:
  void run(const std::stop_token& stop);
  void store(const std::optional<WorkspaceFile>& work);

  std::filesystem::path folder_;
  std::optional<AutosaveSlot> slot_;
  std::mutex mutex_;
  std::condition_variable_any wake_;
  std::optional<WorkspaceFile> wanted_;
  bool is_due_ = false;
  bool is_failing_ = false;
  std::string problem_;
  std::jthread thread_;  ///< Last, so that it finishes before the rest goes.
};

}  // namespace kinescope
