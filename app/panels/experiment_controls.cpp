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
    {"items", {"Items", "Items for each thread."}},
    {"grid",
     {"Grid",
      "Enough blocks to cover the work, or this many on each multiprocessor, striding over it."}},
    {"registers",
     {"Registers", "The most that a thread may use. What does not fit spills to memory."}},
    {"variant",
     {"Variant", "How threads share the work, and which memory its numbers pass through."}},
    {"method",
     {"Method",
      "How the mass matrix is inverted: by its factors, or by the articulated body algorithm."}},
    {"shared", {"Shared", "The most KiB of shared memory that a block may use."}},
    {"threads", {"Threads", "CPU threads that share the items. Waking one costs microseconds."}},
    {"tile",
     {"Tile",
      "Items that a thread works on together. A larger tile has less overhead, until it outgrows "
      "the cache."}}};

void draw_transfer_controls(Experiment& experiment) {
  Memory memory = experiment.timing.memory.value_or(Memory::device);
  if (ui::pick("Memory", memory, std::array{Memory::device, Memory::pinned, Memory::pageable},
               word_for)) {
    experiment.timing.memory = memory;
  }
  ui::tooltip("Where the arrays are. From host memory, times include the transfers.");
  ui::checkbox("Fast maths", experiment.fast_math);
  ui::tooltip("Use the GPU's own sine and cosine in f32, which are quicker and less exact.");
  ui::checkbox("Graph replay", experiment.timing.graph);
  ui::tooltip("Replay launches as a CUDA graph, so that the host does not set the pace.");
}

void draw_keeping(Lab& lab, const std::optional<Reading>& reading) {
  const bool is_measured = lab.is_current() && reading && reading->measured;
  ui::note(!is_measured          ? ""
           : reading->is_stored  ? "This is the stored winner."
           : reading->is_default ? "This is the default."
                                 : "This is not stored.");
  if (is_measured && reading->is_stored) ui::mark("Stored");
  ui::ButtonRow row(2);
  if (row.button(
          "Keep##tuning",
          is_measured && !reading->is_stored && !lab.is_busy() && !lab.experiment.timing.cold,
          "Store these settings as the winner, which every launch of this kind then uses. "
          "A cold cache's cannot be stored."))
    lab.keep();
  if (row.button("Automatic", lab.experiment.tuning.has_value(),
                 "Go back to the stored winner if there is one, or else to the default."))
    lab.set_tuning(std::nullopt);
  if (ui::ButtonRow(1).button("Pin the default", true,
                              "Time the default settings too, and set them beside these."))
    lab.pin_default();
}

}  // namespace

const char* knob_title(const std::string& name) { return knob_words.at(name).first; }

const char* knob_help(const std::string& name) { return knob_words.at(name).second; }

void draw_throttling(const std::string& cause) {
  if (!cause.empty()) ui::problem(formatted("The GPU was throttled by {}.", cause));
}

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
    return ui::count_text(size) + (size == Preview::sample_count ? " (the view's)" : "");
  });
  ui::tooltip("Items in one launch.");
  ui::pick("Precision", experiment.precision,
           std::array{Precision::f16, Precision::f32, Precision::f64}, word_for);
  ui::tooltip("Of the arrays. f16 is computed in f32.");
  const bool is_robot = experiment.entry->family == Family::robot;
  if (is_robot) {
    ui::pick("Layout", experiment.layout, std::array{Layout::batch_first, Layout::batch_last},
             word_for);
    ui::tooltip("batch-first has a row for each item. batch-last is a structure of arrays.");
  }
  if (bench.device() == Device::cuda) draw_transfer_controls(experiment);
  ui::checkbox("Cold cache", experiment.timing.cold);
  ui::tooltip("Flush the cache before each launch.");
  if (!is_robot) return;
  ui::checkbox("Live inertias", experiment.live_parameters);
  ui::tooltip(
      "Pass inertias in at each launch, as the 3D view does, instead of compiling them in.");
}

void draw_launch_controls(Workbench& bench, const std::optional<Reading>& reading) {
  Lab& lab = bench.lab;
  const Problem problem = lab.problem();
  const std::vector<Knob> knobs = problem.knobs();
  const bool is_current = reading && reading->measured && reading->problem.entry == problem.entry;
  if (!is_current && !lab.experiment.tuning) return;
  Tuning tuning = lab.experiment.tuning ? *lab.experiment.tuning : reading->measured->tuning;
  for (const Knob& knob : knobs) {
    if (ui::pick(knob_title(knob.name), tuning.*knob.member, knob.values,
                 [&](int value) { return knob.text_of(value); })) {
      lab.set_tuning(tuning);
    }
    ui::tooltip(knob_help(knob.name));
  }
  draw_keeping(lab, reading);

  const auto in_scene = bench.preview().kernels().tuning_of(problem.entry->name);
  if (!in_scene) return;
  std::string text = tuning_text(*in_scene, knobs);
  std::ranges::replace(text, ',', ' ');
  ui::note(formatted("The 3D view runs it in f64, with {}.", text));
}

}  // namespace kinescope
