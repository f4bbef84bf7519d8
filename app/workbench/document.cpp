#include "app/workbench/document.hpp"

#include "app/workbench/workbench.hpp"

namespace kinescope {

namespace fs = std::filesystem;

Document::Document(Workbench& bench) : bench_(bench), saved_{bench.workspace} {
  if (!autosave_folder().empty()) autosave_.emplace(autosave_folder());
}

fs::path Document::autosave_folder() const {
  const fs::path& state = bench_.options().state_folder;
  return state.empty() ? state : state / "autosave";
}

fs::path Document::path() const {
  const auto& source = bench_.robot().source;
  return source == saved_.workspace.robot->source || readings_.contains(source) ? saved_.path : "";
}

std::string Document::name() const {
  return path().empty() ? bench_.robot().name : path().filename().string();
}

bool Document::is_unsaved() const {
  return saved_.is_unsaved || present().workspace != saved_.workspace;
}

bool Document::can_save_unasked() const {
  std::error_code absent;
  return !path().empty() && saved_.changes.empty() &&
         fs::last_write_time(path(), absent) <= saved_.written;
}

WorkspaceFile Document::present() const {
  WorkspaceFile file{bench_.workspace, bench_.view(), path()};
  // A log with no file is a result, which the rest of the workspace gives again.
  if (file.workspace.log && file.workspace.log->path.empty()) file.workspace.log.reset();
  return file;
}

void Document::begin(const WorkspaceFile& file) {
  saved_ = file;
  if (!readings_.contains(file.workspace.robot->source)) readings_.clear();
  if (!file.path.empty()) bench_.recent.add(file.path);
}

void Document::carry_on_with(const WorkspaceFile& file) {
  if (!path().empty()) {
    // Its file knows the robot as it was, so there is something to save.
    readings_.insert({bench_.robot().source, file.workspace.robot->source});
  } else if (!is_unsaved()) {
    saved_.workspace = file.workspace;
  }
}

void Document::save_as(const fs::path& path) {
  try {
    WorkspaceFile file = present();
    file.path = fs::absolute(path).lexically_normal();
    write_workspace(file);
    file.written = fs::last_write_time(file.path);
    begin(file);
  } catch (const std::exception& error) {
    bench_.messages.report(error.what());
    return stay();
  }
  bench_.messages.tell(formatted("Saved {}.", saved_.path.string()));
  if (next_) std::exchange(next_, {})();
  follow();
}

void Document::follow() {
  if (!autosave_) return;
  if (const std::string problem = autosave_->take_problem(); !problem.empty())
    bench_.messages.report("Autosave is not working, so save often. " + problem);
  const bool is_kept = is_unsaved() ? kept_ && kept_->workspace == present().workspace &&
                                          kept_->view == bench_.view() && kept_->path == path()
                                    : !kept_;
  if (is_kept) return;
  kept_ = is_unsaved() ? std::optional(present()) : std::nullopt;
  autosave_->keep(kept_);
}

void Document::leave(std::function<void()> action) {
  next_ = std::move(action);
  if (!is_unsaved()) std::exchange(next_, {})();
}

void Document::leave_unsaved() {
  saved_ = {present().workspace};
  follow();
  std::exchange(next_, {})();
}

void Document::find_abandoned() {
  abandoned.clear();
  if (autosave_) abandoned = AutosaveSlot::claim_abandoned(autosave_folder());
}

void Document::restore(size_t index) {
  const fs::path file = abandoned[index].file();
  bench_.open(file, FileKind::workspace, [this, file] {
    const auto slot = std::ranges::find(abandoned, file, &AutosaveSlot::file);
    if (slot == abandoned.end()) return;
    // The slot changes hands and is never empty, so another crash now costs nothing.
    autosave_->keep(std::nullopt);
    autosave_.emplace(autosave_folder(), std::move(*slot));
    kept_ = present();
    abandoned.clear();
    bench_.messages.tell("Unsaved work from a window that did not close has been restored.");
  });
}

void Document::discard(size_t index) {
  abandoned[index].remove();
  abandoned.erase(abandoned.begin() + index);
}

}  // namespace kinescope
