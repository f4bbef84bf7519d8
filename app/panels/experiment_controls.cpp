#include "app/panels/experiment_controls.hpp"

#include "app/ui/formats.hpp"
#include "app/ui/widgets.hpp"

namespace kinescope {
namespace {

constexpr auto word_for = [](auto value) { return std::string(to_string(value)); };

constexpr std::array<size_t, 12> sizes{
    16,      128,    Preview::sample_count, 1024, 4096, 1 << 14, 1 << 16, 1 << 18, 1 << 20, 1 << 22,
    1 << 24, 1 << 26};

const std::map<std::string, std::pair<const char*, const char*>> knob_words{
    {"block_x", {"Block x", "Threads across a block."}},
    {"block_y", {"Block y", "Threads down a block."}},
    {"items", {"Items", "For each thread."}},
    {"grid",
     {"Grid",
      "Enough blocks to cover the work, or this many on each multiprocessor, striding over it."}},
    {"registers",
     {"Registers", "The most that a thread may use. What does not fit spills to memory."}},
    {"variant", {"Variant", "Whether numbers are reordered in shared memory."}},
    {"shared", {"Shared", "The most KiB of shared memory that a block may use."}},
    {"method", {"Method", "Factorise the mass matrix, or use the articulated body algorithm."}},
    {"threads", {"Threads", "CPU threads."}},
    {"tile", {"Tile", "Items that a thread works on together."}}};

void draw_transfer_controls(Experiment& experiment) {
  Memory memory = experiment.timing.memory.value_or(Memory::device);
  if (ui::pick("Memory", memory, std::array{Memory::device, Memory::pinned, Memory::pageable},
               word_for)) {
    experiment.timing.memory = memory;
  }
  ui::tooltip("Where the arrays are. From host memory, times include the transfers.");
  ui::checkbox("Fast maths", experiment.fast_math);
  ui::checkbox("Graph replay", experiment.timing.graph);
}

}  // namespace

void draw_problem_controls(Workbench& bench) {
  Experiment& experiment = bench.lab.experiment;
  std::vector<std::string> names;
  for (const KernelEntry& entry : registry()) names.emplace_back(entry.name);
  ImGui::SetNextItemWidth(-FLT_MIN);  // With a label, long names would not fit.
  if (int index = experiment.entry - registry().data(); ui::choice("Kernel", index, names)) {
    experiment.entry = &registry()[index];
    bench.lab.choose_kernel(experiment.entry);
  }
  ui::tooltip(experiment.entry->summary);
  ui::pick("Size", experiment.batch, sizes, [](size_t size) {
    return ui::count_text(size) + (size == Preview::sample_count ? " (the scene's)" : "");
  });
  ui::pick("Precision", experiment.precision,
           std::array{Precision::f16, Precision::f32, Precision::f64}, word_for);
  const bool is_robot = experiment.entry->family == Family::robot;
  if (is_robot)
    ui::pick("Layout", experiment.layout, std::array{Layout::batch_first, Layout::batch_last},
             word_for);
  if (bench.device() == Device::cuda) draw_transfer_controls(experiment);
  ui::checkbox("Cold cache", experiment.timing.cold);
  if (!is_robot) return;
  ui::checkbox("Live inertias", experiment.live_parameters);
  ui::tooltip("Pass inertias in at each launch, as the scene does, instead of compiling them in.");
}

void draw_launch_controls(Workbench& bench, const std::optional<Reading>& reading) {
  Lab& lab = bench.lab;
  const Problem problem = lab.problem();
  const std::vector<Knob> knobs = problem.knobs();
  const bool is_current = reading && reading->measured && reading->problem.entry == problem.entry;
  if (!is_current && !lab.experiment.tuning) return;
  Tuning tuning = lab.experiment.tuning ? *lab.experiment.tuning : reading->measured->tuning;
  for (const Knob& knob : knobs) {
    const auto [name, help] = knob_words.at(knob.name);
    if (ui::pick(name, tuning.*knob.member, knob.values,
                 [&](int value) { return knob.text_of(value); })) {
      lab.set_tuning(tuning);
    }
    ui::tooltip(help);
  }
  if (ui::button("Automatic", lab.experiment.tuning.has_value(), -FLT_MIN))
    lab.set_tuning(std::nullopt);
  ui::tooltip("The tuner's winner if there is one, or else the default.");

  const auto in_scene = bench.preview().kernels().tuning_of(problem.entry->name);
  if (!in_scene) return;
  std::string text = tuning_text(*in_scene, knobs);
  std::ranges::replace(text, ',', ' ');
  ImGui::PushTextWrapPos();
  ui::dim_text("The scene runs it in f64, with " + text);
  ImGui::PopTextWrapPos();
}

}  // namespace kinescope
