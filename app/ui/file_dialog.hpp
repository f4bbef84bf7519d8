#pragma once

#include <filesystem>
#include <functional>
#include <optional>
#include <string>
#include <vector>

namespace kinescope::ui {

/// A modal list of a folder, with a field for a name or a path.
class FileDialog {
 public:
  enum class Purpose { open, save };

  /// Lists folders, and files with those extensions. Saving adds the first if none is typed.
  FileDialog(const char* title, Purpose purpose, std::vector<std::string> extensions);

  void show(std::string suggested_name = {});
  /// Call it every frame. `extra` draws controls above the buttons, and says if the user may go on.
  std::optional<std::filesystem::path> draw(const std::function<bool()>& extra = {});

 private:
  void enter(const std::filesystem::path& folder);
  bool draw_listing();
  std::filesystem::path typed_path() const;

  const char* title_;
  Purpose purpose_;
  std::vector<std::string> extensions_;
  std::filesystem::path folder_;
  std::vector<std::string> entries_;  ///< Folders first, each ending in a slash.
  std::string problem_;
  std::string name_;
  std::filesystem::path replacing_;  ///< The file that the user has been asked about.
  bool opening_ = false;
  bool wants_focus_ = false;
};

}  // namespace kinescope::ui
