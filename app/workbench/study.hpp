#pragma once

#include "app/workbench/errand.hpp"
#include "app/workbench/workbench.hpp"

namespace kinescope {

/// Something with kernels of its own, which a worker makes for the open robot, its tool and group,
/// and a device.
template <class Kind>
class Study {
 public:
  /// Call it every frame. Null unless it is wanted and ready. One that has failed is tried again
  /// only after it has been unwanted.
  std::shared_ptr<Kind> follow(Workbench& bench, bool is_wanted, Device device) {
    const Workspace& workspace = bench.workspace;
    const Conditions now(workspace.robot, workspace.setup.tool, workspace.move.group, device,
                         device == Device::cuda ? selected_gpu().index : 0);
    if (!errand_.answers(now) && (errand_.answer() || !is_wanted)) errand_.forget();
    if (!is_wanted) return nullptr;
    errand_.ask(bench.jobs, "Preparing kernels", now, [&] {
      return [of = workspace, config = bench.options().compute.config(device)] {
        return std::make_shared<Kind>(of, config);
      };
    });
    return errand_.answers(now) ? *errand_.answer() : nullptr;
  }

  /// On the device that the view uses, once that is settled.
  std::shared_ptr<Kind> follow(Workbench& bench, bool is_wanted) {
    return follow(bench, is_wanted && !bench.is_changing_device(), bench.device());
  }

  bool has_failed() const { return errand_.has_failed(); }

 private:
  using Conditions = std::tuple<std::shared_ptr<const Robot>, int, std::optional<int>, Device, int>;

  Errand<Conditions, std::shared_ptr<Kind>> errand_;
};

}  // namespace kinescope
