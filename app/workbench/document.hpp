#pragma once

#include <functional>

#include "engine/workspace/autosave.hpp"

namespace kinescope {

class Workbench;

/// The workspace as a file: its name, whether it is saved, and its recovery after a crash.
class Document {
 public:
  /// The bench's workspace counts as saved.
  explicit Document(Workbench& bench);

  /// Empty if it has none, as when undo has gone back to what was open before.
  std::filesystem::path path() const;
  /// The file's, or else the robot's.
  std::string name() const;
  bool is_unsaved() const;
  /// False if it has no file, or if saving would replace something that the workspace never held.
  bool can_save_unasked() const;

  /// The bench's workspace has just come from there.
  void begin(const WorkspaceFile& file);
  /// The bench's workspace is about to become that one, whose robot has been read again.
  void carry_on_with(const WorkspaceFile& file);
  /// A failure becomes a message.
  void save_as(const std::filesystem::path& path);
  /// Brings the autosave up to date.
  void follow();

  /// Does what replaces or closes the workspace: now, or once the user has dealt with its changes.
  void leave(std::function<void()> action);
  bool is_leaving() const { return static_cast<bool>(next_); }
  void leave_unsaved();
  void stay() { next_ = {}; }

  /// Work that windows left when they were killed, newest first. No other window can have it.
  std::vector<AutosaveSlot> abandoned;
  void find_abandoned();
  void restore(size_t index);
  void discard(size_t index);

 private:
  std::filesystem::path autosave_folder() const;
  WorkspaceFile present() const;

  Workbench& bench_;
  WorkspaceFile saved_;
  /// Each reading of the saved workspace's robot, if it has been read again.
  std::set<std::weak_ptr<const RobotSource>, std::owner_less<>> readings_;
  std::function<void()> next_;
  std::optional<WorkspaceFile> kept_;  ///< What the autosave was last given.
  std::optional<Autosave> autosave_;
};

}  // namespace kinescope
