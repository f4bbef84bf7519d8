#include "engine/workspace/autosave.hpp"

#include <utility>

namespace kinescope {

Autosave::Autosave(std::filesystem::path folder, std::optional<AutosaveSlot> slot)
    : folder_(std::move(folder)),
      slot_(std::move(slot)),
      thread_([this](const std::stop_token& stop) { run(stop); }) {}

void Autosave::keep(std::optional<WorkspaceFile> work) {
  const std::scoped_lock lock(mutex_);
  wanted_ = std::move(work);
  is_due_ = true;
  wake_.notify_one();
}

std::string Autosave::take_problem() {
  const std::scoped_lock lock(mutex_);
  return std::exchange(problem_, {});
}

void Autosave::run(const std::stop_token& stop) {
  std::unique_lock lock(mutex_);
  while (wake_.wait(lock, stop, [&] { return is_due_; })) {
    const std::optional<WorkspaceFile> work = std::exchange(wanted_, std::nullopt);
    is_due_ = false;
    lock.unlock();
    std::string problem;
    try {
      store(work);
    } catch (const std::exception& error) {
      problem = error.what();
    }
    lock.lock();
    if (!std::exchange(is_failing_, !problem.empty()) && is_failing_) problem_ = problem;
    // A drag is a few writes, not one a frame.
    wake_.wait_for(lock, stop, std::chrono::milliseconds(250), [] { return false; });
  }
}

void Autosave::store(const std::optional<WorkspaceFile>& work) {
  std::optional<AutosaveSlot> next;
  if (work) {
    const std::string name =
        work->path.empty() ? work->workspace.robot->path.stem() : work->path.filename();
    if (!slot_) slot_ = AutosaveSlot::create(folder_, name);
    if (slot_->is_named(name)) return write_autosave(slot_->file(), *work);
    next = AutosaveSlot::create(folder_, name);
    write_autosave(next->file(), *work);
  }
  if (slot_) slot_->remove();
  slot_ = std::move(next);
}

}  // namespace kinescope
