#include "engine/tuning/record.hpp"

#include <algorithm>

#include "engine/io/text.hpp"
#include "kernels/runtime/array.hpp"
#include "kernels/runtime/digest.hpp"
#include "kernels/runtime/error.hpp"
#include "kernels/runtime/size_class.hpp"

namespace kinescope {
namespace {

std::string subject_of(const KernelEntry& entry, const Subject& subject) {
  if (entry.family == Family::rays) return "";
  if (entry.family != Family::robot) {
    if (entry.number_name == "exponent") return subject.number == 2 ? "square" : "";
    if (entry.family == Family::vector && entry.item_axes == 0) return "";
    const Signature signature = entry.signature(subject);
    // Only their arithmetic tells one blur or chain from another.
    return formatted(
        "{} to {}{}", shape_text(signature.inputs[0].shape), shape_text(signature.outputs[0].shape),
        signature.is_picture ? formatted(", {} operations", signature.operations) : "");
  }
  // A payload or a mounting hardly changes the code, so they do not make it another robot.
  return digest(join(subject.tree.links, [](const Link& link) {
    return formatted("{} {} {}", link.name, link.parent, to_string(link.joint.type));
  }));
}

}  // namespace

std::string TuningKey::batches_text() const {
  return formatted("{} to {}", least_batch, 4 * least_batch - 1);
}

TuningKey key_of(const KernelEntry& entry, const Subject& subject, const KernelConfig& config) {
  const bool is_gpu = config.device == Device::cuda;
  std::string mode(to_string(config.precision));
  if (is_gpu && config.fast_math) mode += " fast-math";
  if (is_gpu && config.over_bus) mode += " host-memory";
  if (entry.family == Family::robot) {
    mode += formatted(" {}{}", to_string(config.layout), config.live_parameters ? " live" : "");
  }
  return {describe(config.device) + (is_gpu ? "" : formatted(" x{}", config.most_threads())),
          entry.name, subject_of(entry, subject), mode, size_class_of(config.batch)};
}

std::string_view to_string(Verdict verdict) {
  return std::array{"correct", "impossible", "wrong"}[static_cast<size_t>(verdict)];
}

std::string TuningRecord::settings_text() const {
  return join(
      settings, [](const auto& setting) { return setting.first + '=' + setting.second; }, ",");
}

TuningRecord record_of(const Problem& problem, const Trial& trial, bool is_winner) {
  const TuningKey key = key_of(*problem.entry, problem.subject(), problem.config);
  TuningRecord record{key,
                      problem.entry->family == Family::robot ? problem.robot_name : key.subject,
                      problem.config.batch,
                      {},
                      trial,
                      is_winner};
  for (const Knob& knob : problem.knobs()) {
    record.settings.emplace_back(knob.name, knob.text_of(trial.tuning.*knob.member));
  }
  return record;
}

Tuning parse_tuning(std::string_view text, std::span<const Knob> knobs, Tuning tuning) {
  for (const std::string_view pair : split(text, ",")) {
    const auto [name, word] = name_and_value(pair);
    const auto knob = std::ranges::find(knobs, name, &Knob::name);
    if (word.empty() || knob == knobs.end()) {
      throw Error("'{}' is not NAME=VALUE with one of: {}.", pair, join(knobs, &Knob::name));
    }
    const auto text_of = [&](int value) { return knob->text_of(value); };
    const auto value = std::ranges::find(knob->values, word, text_of);
    if (value == knob->values.end()) {
      throw Error("{} cannot be '{}'. Choose from: {}.", knob->name, word,
                  join(knob->values, text_of));
    }
    tuning.*knob->member = *value;
  }
  return tuning;
}

}  // namespace kinescope
