#include "app/panels/matrices_panel.hpp"

#include <algorithm>

#include "app/panels/heat_map.hpp"
#include "kernels/runtime/array.hpp"

namespace kinescope {
namespace {

RobotState state_of(const Workbench& bench) {
  if (const Instant* now = bench.simulator.now()) return now->moment->first;
  const auto& [q, v, a, tau, count] = bench.preview().samples();
  const auto row = [&](const Mirror& all) {
    const size_t width = all.host().size() / count;
    const auto first =
        all.host().begin() + width * std::lround(bench.playback.progress() * (count - 1));
    return std::vector(first, first + width);
  };
  return {row(q), row(v), row(a), row(tau)};
}

/// A vector stands upright, and three axes are shown a slice at a time.
HeatMap map_of(const KernelProbe::Output& output, size_t slice,
               std::span<const Coordinate> joints) {
  const auto& [name, shape, values] = output;
  HeatMap map{name, formatted("Of shape {}, in SI units.", shape_text(shape)), values};
  if (!shape.empty()) map.rows = shape[shape.size() > 1 ? shape.size() - 2 : 0];
  if (shape.size() > 1) map.columns = shape.back();
  if (shape.size() > 2) {
    const size_t size = map.rows * map.columns;
    map.values = map.values.subspan(std::min(slice, shape[0] - 1) * size, size);
  }
  // An axis of 3, 4 or 6 may as well be a point's, a pose's or a twist's.
  if (joints.size() == 5 || joints.size() > 6) {
    if (map.rows == joints.size()) map.names[0] = joints;
    if (map.columns == joints.size()) map.names[1] = joints;
  }
  return map;
}

/// Side by side, with cells as wide as the room allows.
void draw_maps(std::span<const HeatMap> maps, ImVec2 room) {
  const auto width_with = [&](float cell) {
    float width = 0;
    for (const HeatMap& map : maps) {
      width += std::max(cell * map.columns, ImGui::CalcTextSize(map.title.c_str()).x) +
               ImGui::GetStyle().ItemSpacing.x;
    }
    return width;
  };
  const auto whole = [](float cell) { return cell >= 6 ? std::floor(cell) : std::max(cell, 0.5F); };
  float width = ui::em(4.5F);
  while (width > 0.5F && width_with(width) > room.x) width *= 0.97F;
  for (const HeatMap& map : maps) {
    const float height = std::min((room.y - HeatMap::margins()) / map.rows, ui::em(2));
    map.draw({whole(map.columns == 1 ? std::max(width, ImGui::CalcTextSize(map.title.c_str()).x)
                                     : width),
              whole(height)});
  }
}

}  // namespace

void MatricesPanel::begin_side(float width) {
  std::vector<const KernelEntry*> entries{nullptr};
  std::vector<std::string> names{"M, C and gradients"};
  for (const KernelEntry& entry : registry()) {
    if (entry.family != Family::robot) continue;
    entries.push_back(&entry);
    names.push_back(entry.name);
  }
  ImGui::BeginChild("side", {width, 0});
  ImGui::SetNextItemWidth(-FLT_MIN);
  int index = std::ranges::find(entries, entry_) - entries.begin();
  if (ui::choice("Matrices of", index, names)) entry_ = entries[index];
  ui::tooltip("The matrices of the dynamics, or the results of any robot kernel.");
}

void MatricesPanel::draw_dynamics(const Workbench& bench) {
  const Tree& tree = bench.robot().tree;
  const size_t n = tree.velocity_count;
  const ImVec2 room = ImGui::GetContentRegionAvail();
  const float top = ImGui::GetCursorScreenPos().y;
  const float names = std::min(ui::em(10.5F), room.x / 5);
  begin_side(names);
  if (!bench.robot().has_inertia || n > most_freedoms) {
    ui::note(n > most_freedoms
                 ? formatted("These are shown for up to {} degrees of freedom.", most_freedoms)
                 : "The model has no inertias that move.");
    return ImGui::EndChild();
  }
  const std::vector<Coordinate> joints = velocity_coordinates(tree, tree.independent_joints());
  const float side =
      std::min((room.x - names) / 4 - ImGui::GetStyle().ItemSpacing.x, room.y - HeatMap::margins());
  const float cell = std::max(side / n >= 6 ? std::floor(side / n) : side / n, 0.5F);
  draw_row_names(joints, top, cell);
  ImGui::EndChild();

  if (std::pair now(bench.preview().revision(), state_of(bench)); now != matrices_for_) {
    matrices_for_ = std::move(now);
    const Instant* simulated = bench.simulator.now();
    const Setup& setup = bench.workspace.setup;
    matrices_ = joint_matrices(
        simulated != nullptr ? simulated->moment->scenario->tree : bench.workspace.tree(),
        matrices_for_.second, setup.tool, setup.wrench);
  }
  const auto draw_map = [&](const char* title, const char* help, std::span<const double> values) {
    HeatMap{title, help, values, n, n, {joints, joints}}.draw({cell, cell});
  };
  draw_map("Mass", "M. Orange is positive and blue negative, in SI units.", matrices_.mass);
  draw_map("Coriolis", "C, for which C v is the Coriolis and centrifugal torque.",
           matrices_.coriolis);
  draw_map("dτ/dq", "How the inverse dynamics' torque (row) changes with a position (column).",
           matrices_.torque_by_position);
  draw_map("dτ/dv", "How it changes with a velocity.", matrices_.torque_by_velocity);
}

const MatricesPanel::Prepared* MatricesPanel::follow_kernel(Workbench& bench) {
  errand_.ask(bench.jobs, "Preparing a kernel", {entry_, bench.preview().revision()}, [&] {
    return [entry = entry_, of = bench.preview().workspace(), timed = bench.timed()] {
      Prepared prepared{entry, of.robot};
      try {
        prepared.probe = std::make_shared<KernelProbe>(*entry, of, timed);
      } catch (const Error& error) {
        prepared.problem = error.what();
      }
      return prepared;
    };
  });
  const std::optional<Prepared>& last = errand_.answer();
  const bool is_ready = last && last->entry == entry_ && last->robot == bench.workspace.robot;
  if (!is_ready || !last->probe) {
    outputs_for_ = {};
    outputs_.clear();
  } else if (std::pair now(last->probe, state_of(bench)); now != outputs_for_) {
    outputs_for_ = std::move(now);
    outputs_ = last->probe->run(outputs_for_.second);
  }
  return is_ready ? &*last : nullptr;
}

void MatricesPanel::draw_kernel(Workbench& bench) {
  const ImVec2 room = ImGui::GetContentRegionAvail();
  const float side = std::min(ui::em(15), room.x / 3);
  const KernelEntry& entry = *entry_;
  const Prepared* prepared = follow_kernel(bench);
  size_t slices = 0;
  for (const KernelProbe::Output& output : outputs_)
    slices = std::max(slices, output.shape.size() > 2 ? output.shape[0] : 0);

  begin_side(side);
  if (slices > 0) {
    ImGui::SetNextItemWidth(-FLT_MIN);
    ui::slider("Slice", slice_, {1, 1.0 * slices}, formatted("Slice %.0f of {}", slices).c_str());
    ui::tooltip("The place along the first of three axes.");
    slice_ = std::clamp<double>(std::round(slice_), 1, slices);
  }
  ui::note(entry.summary + '.', ImGui::GetStyleColorVec4(ImGuiCol_Text));
  if (prepared != nullptr && !prepared->probe) ui::problem(prepared->problem);
  if (prepared == nullptr) ui::note("Compiling…");
  if (!outputs_.empty()) ui::note(prepared->probe->sources());
  ImGui::EndChild();

  const Tree& tree = bench.robot().tree;
  const std::vector<Coordinate> joints = velocity_coordinates(tree, tree.independent_joints());
  std::vector<HeatMap> maps;
  for (const KernelProbe::Output& output : outputs_) {
    if (!output.values.empty()) maps.push_back(map_of(output, slice_ - 1, joints));
  }
  draw_maps(maps, {room.x - side, room.y});
}

void MatricesPanel::draw(Workbench& bench) {
  entry_ != nullptr ? draw_kernel(bench) : draw_dynamics(bench);
}

}  // namespace kinescope
