#pragma once

#include "app/ui/file_dialog.hpp"
#include "app/ui/widgets.hpp"
#include "app/workbench/workbench.hpp"
#include "engine/profiling/statistics.hpp"

namespace kinescope {

/// The profiler's ranges as a timeline, a table and a histogram. Showing it starts the recording.
class ProfilerPanel {
 public:
  void draw(Workbench& bench);

 private:
  void take_snapshot();
  void draw_toolbar(Workbench& bench);
  void draw_table();
  void draw_histogram() const;

  bool is_paused_ = false;
  bool is_capturing_ = false;
  double snapshot_time_ = 0;
  std::vector<profiler::Event> events_;
  std::vector<RangeStatistics> statistics_;
  ui::Range view_{0, 1};
  std::pair<std::string, std::string> chosen_{"CPU main", "frame"};  ///< A lane and a name.
  ui::FileDialog dialog_{"Save a trace for Perfetto", ui::FileDialog::Purpose::save, {".json"}};
};

}  // namespace kinescope
