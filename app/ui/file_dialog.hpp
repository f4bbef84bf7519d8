#pragma once

#include <imgui.h>

#include <filesystem>
#include <functional>
#include <optional>
#include <string>
#include <vector>

namespace kinescope::ui {

/// A modal list of a folder, with a field for a name or a path.
class FileDialog {
 public:
  enum class Purpose { open, save, choose_folder };

  /// Lists folders, and files with those extensions. Saving adds one if none is typed.
  FileDialog(const char* title, Purpose purpose, std::vector<std::string> extensions);

  /// A suggestion with a folder starts in that folder.
  void show(const std::filesystem::path& suggestion = {});
  bool is_shown() const { return opening_ || ImGui::IsPopupOpen(title_); }
  /// The last of its own extensions that was typed or set.
  const std::string& known_extension() const { return known_extension_; }
  /// The one that is typed, or else that.
  std::string extension() const;
  /// Changes the typed name to match.
  void set_extension(const std::string& extension);
  /// What saving to a path would replace, if that is not the path itself.
  std::function<std::filesystem::path(const std::filesystem::path&)> output_of = std::identity{};

  /// Call it every frame. `extra` draws controls above the buttons, and says if the user may go on.
  std::optional<std::filesystem::path> draw(const std::function<bool()>& extra = {});

 private:
  void enter(const std::filesystem::path& folder);
  bool draw_listing();
  std::filesystem::path typed_path() const;

  const char* title_;
  Purpose purpose_;
  std::vector<std::string> extensions_;
  std::string known_extension_;
  std::filesystem::path folder_;
  std::vector<std::string> entries_;  ///< Folders first, each ending in a slash.
  std::string problem_;
  std::string name_;
  std::filesystem::path replacing_;  ///< The file that the user has been asked about.
  bool opening_ = false;
  float height_without_listing_ = 0;  ///< In the last frame.
  bool wants_focus_ = false;
};

}  // namespace kinescope::ui
