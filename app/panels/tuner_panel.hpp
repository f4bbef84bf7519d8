#pragma once

#include "app/ui/file_dialog.hpp"
#include "app/workbench/workbench.hpp"

namespace kinescope {

/// Runs a search, shows its trials as they come, and lists the stored winners.
class TunerPanel {
 public:
  void draw(Workbench& bench);

  /// Set when the user asks to see the winner in the Kernels tab.
  bool wants_comparison = false;

 private:
  void draw_results(Lab& lab, const TuneProgress& progress);
  void draw_reasons(Lab& lab);
  void draw_trials(Lab& lab, const TuneProgress& progress);
  void draw_winners(Lab& lab);
  void offer_export(const char* button, bool enabled,
                    const std::function<std::vector<TuningRecord>()>& records);

  ui::FileDialog dialog_{
      "Export as CSV, or as T4 JSON", ui::FileDialog::Purpose::save, {".csv", ".json"}};
  std::vector<TuningRecord> exported_;
  bool was_tuning_ = false;
  int across_ = 0;
  int down_ = -1;  ///< Until there are knobs to choose from.
};

}  // namespace kinescope
