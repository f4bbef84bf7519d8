#include "app/ui/file_dialog.hpp"

#include <imgui.h>
#include <imgui_stdlib.h>

#include <algorithm>
#include <utility>

#include "app/ui/modal.hpp"
#include "app/ui/widgets.hpp"
#include "app/view/palette.hpp"
#include "engine/io/files.hpp"
#include "engine/io/folders.hpp"
#include "engine/io/text.hpp"
#include "kernels/runtime/formatted.hpp"

namespace kinescope::ui {

namespace fs = std::filesystem;

FileDialog::FileDialog(const char* title, Purpose purpose, std::vector<std::string> extensions)
    : title_(title),
      purpose_(purpose),
      extensions_(std::move(extensions)),
      known_extension_(extensions_.front()) {}

void FileDialog::show(const fs::path& suggestion) {
  if (suggestion.has_parent_path()) folder_ = suggestion.parent_path();
  std::error_code ignored;
  enter(folder_.empty() ? fs::current_path(ignored) : folder_);
  name_ = suggestion.filename();
  replacing_.clear();
  opening_ = true;
}

std::string FileDialog::extension() const {
  const std::string typed = extension_of(trim(name_));
  // With only one format, a dot is part of the name.
  return typed.empty() || extensions_.size() == 1 ? known_extension_ : typed;
}

void FileDialog::set_extension(const std::string& extension) {
  known_extension_ = extension;
  if (fs::path name = trim(name_); name.has_filename()) name_ = name.replace_extension(extension);
}

void FileDialog::enter(const fs::path& folder) {
  folder_ = (folder / "").lexically_normal();
  entries_ = {"../"};
  std::error_code error;
  for (fs::directory_iterator entry(folder_, error), end; entry != end; entry.increment(error)) {
    const std::string name = entry->path().filename();
    if (name.starts_with('.')) continue;
    if (std::error_code ignored; entry->is_directory(ignored)) {
      entries_.push_back(name + '/');
    } else if (std::ranges::count(extensions_, extension_of(name)) > 0) {
      entries_.push_back(name);
    }
  }
  std::ranges::sort(entries_, {}, [](const std::string& name) {
    return std::pair(!name.ends_with('/'), std::string_view(name));
  });
  problem_ = error ? error.message() : "";
  wants_focus_ = true;
}

/// True if a file was double-clicked.
bool FileDialog::draw_listing() {
  std::string clicked;
  // It gives way to many settings and remarks, so that the buttons stay on the screen.
  const float screen = ImGui::GetIO().DisplaySize.y;
  const float spare = std::max(screen - height_without_listing_ - em(2), em(4));
  ImGui::BeginChild("listing", {0, std::floor(std::min({em(16), screen / 3, spare}))},
                    ImGuiChildFlags_FrameStyle);
  for (const std::string& entry : entries_) {
    if (selectable(entry, entry == name_, ImGuiSelectableFlags_AllowDoubleClick)) clicked = entry;
  }
  if (!problem_.empty()) coloured_text(colour(palette::alarm), problem_);
  ImGui::EndChild();

  if (clicked.empty()) return false;
  const bool is_double = ImGui::IsMouseDoubleClicked(ImGuiMouseButton_Left);
  if (!clicked.ends_with('/')) {
    return std::exchange(name_, clicked) == clicked && is_double;
  }
  if (purpose_ == Purpose::choose_folder) name_ = is_double ? "" : clicked;
  if (is_double) enter(folder_ / clicked);
  return false;
}

fs::path FileDialog::typed_path() const {
  const std::string_view name = trim(name_);
  return name == "~" || name.starts_with("~/") ? home_folder().concat(name.substr(1))
                                               : folder_ / name;
}

std::optional<fs::path> FileDialog::draw(const std::function<bool()>& extra) {
  if (std::exchange(opening_, false)) ImGui::OpenPopup(title_);
  if (!begin_modal(title_, 40)) return std::nullopt;

  fitted_text(folder_.string());
  bool accepted = draw_listing();
  const float listing_height = ImGui::GetItemRectSize().y;
  label("Name", em(3.5F));
  if (std::exchange(wants_focus_, false)) ImGui::SetKeyboardFocusHere();
  const bool wants_folder = purpose_ == Purpose::choose_folder;
  const std::string hint = wants_folder ? "This folder" : join(extensions_, {}, " or ");
  accepted |= ImGui::InputTextWithHint("##name", hint.c_str(), &name_,
                                       ImGuiInputTextFlags_EnterReturnsTrue);
  mark("File name");

  std::error_code ignored;
  fs::path path = typed_path();
  const bool is_folder = fs::is_directory(path, ignored);
  const bool saves = purpose_ == Purpose::save;
  if (std::ranges::count(extensions_, extension()) > 0) known_extension_ = extension();
  if (saves && !is_folder && extension_of(path) != extension()) path += extension();

  ImGui::PushTextWrapPos();
  const bool allowed = !extra || extra();
  const bool is_asking = path == replacing_;
  if (is_asking) {
    coloured_text(colour(palette::goal),
                  formatted("{} exists. Replace it?", output_of(path).filename().string()));
  }
  ImGui::PopTextWrapPos();
  const char* verb = is_asking ? "Replace" : saves ? "Save" : wants_folder ? "Choose" : "Open";
  accepted |= primary_button(verb, allowed, em(6));
  ImGui::SameLine();
  if (dismiss_button("Cancel")) ImGui::CloseCurrentPopup();
  height_without_listing_ = ImGui::GetCursorPosY() - listing_height;

  std::optional<fs::path> chosen;
  if (accepted && wants_folder) {
    chosen = (fs::is_regular_file(path, ignored) ? path.parent_path() : path).lexically_normal();
    ImGui::CloseCurrentPopup();
  } else if (accepted && is_folder) {
    enter(path);
    name_.clear();
  } else if (accepted && saves && !is_asking && fs::exists(output_of(path), ignored)) {
    replacing_ = path;
  } else if (accepted && allowed) {
    chosen = path;
    folder_ = path.parent_path();
    ImGui::CloseCurrentPopup();
  }
  ImGui::EndPopup();
  return chosen;
}

}  // namespace kinescope::ui
