#pragma once

#include "app/ui/file_dialog.hpp"
#include "app/workbench/workbench.hpp"

namespace kinescope {

/// Asks where to save the workspace, whether to before it is left, and about recovered work.
class SaveDialogs {
 public:
  /// Asks for a name only if it must.
  void save(Workbench& bench);
  void save_as(const Workbench& bench);
  void draw(Workbench& bench);

 private:
  void ask_about_changes(Workbench& bench);

  ui::FileDialog dialog_{
      "Save the workspace", ui::FileDialog::Purpose::save, {std::string(workspace_extension)}};
};

}  // namespace kinescope
