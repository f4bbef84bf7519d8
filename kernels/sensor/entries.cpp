#include "kernels/sensor/entries.hpp"

#include "kernels/runtime/error.hpp"
#include "kernels/runtime/picture.hpp"
#include "kernels/vector/on_cpu.hpp"

namespace kinescope::sensor {
namespace {

using enum StageKind;
using PassFor = std::function<SharedPass(const Subject&)>;

KernelEntry completed(KernelEntry entry, Gather gather, const PassFor& pass_for) {
  const std::string name = entry.name;
  entry.family = Family::stage;
  entry.signature = [=](const Subject& subject) { return pass_for(subject)->signature(name); };
  entry.knobs = [=](const KernelConfig& config) {
    return config.device == Device::cuda ? gpu_knobs(gather) : vector::cpu_knobs(config);
  };
  entry.default_tuning = [=](const Subject& subject, const KernelConfig& config) {
    return config.device == Device::cuda ? default_gpu_tuning(pass_for(subject)->recipe(), config)
                                         : vector::default_cpu_tuning(config);
  };
  entry.cuda_source = [=](const Subject& subject, const KernelConfig& config) {
    return cuda_source(name, pass_for(subject)->recipe(), for_pictures(config));
  };
  entry.build = [=](const Subject& subject, const KernelConfig& config) {
    const auto make = config.device == Device::cuda ? make_gpu_kernel : make_cpu_kernel;
    return make(name, pass_for(subject), for_pictures(config));
  };
  return entry;
}

Stage with(StageKind kind, std::string_view parameter, double value) {
  Stage stage(kind);
  stage[parameter] = value;
  return stage;
}

Specimen alone(const Raster& input, const Stage& stage, const std::string& suffix = "",
               const std::string& remark = "") {
  return {std::string(stage.info().name) + suffix,
          std::string(stage.info().summary) + remark,
          input,
          {stage}};
}

/// The subject's number is a factor or a beam's radius, and its item shape an image's channels.
SharedPass pass_of(Specimen specimen, const KernelEntry& entry, const Subject& subject) {
  Raster& input = specimen.input;
  if (entry.number_name == "factor" && subject.number)
    specimen.stages[0]["factor"] = *subject.number;
  if (entry.number_name == "radius" && subject.number)
    input.beam_side = beam_side_of(*subject.number);
  if (entry.item_axes > 0 && !subject.item_shape.empty()) {
    input.channels = subject.item_shape[0];
    if (subject.item_shape[0] < 1 || subject.item_shape[0] > 4)
      throw Error("{} takes 1 to 4 channels, not {}.", entry.name, subject.item_shape[0]);
  }
  input.width = input.height = input.beam_side;
  if (specimen.stages[0].kind == antialias)
    input.width = input.height = std::clamp(specimen.stages[0]["factor"], 1.0, 16.0);
  return std::make_shared<Pass>(input, specimen.stages);
}

}  // namespace

const std::vector<Specimen>& specimens() {
  const Raster image{};
  const Raster tensor{.content = Content::tensor};
  const Raster planes{.content = Content::tensor, .is_planar = true};
  const Raster returns{.content = Content::returns, .channels = 2};
  const Raster samples{.content = Content::returns, .channels = 2, .beam_side = 3};
  static const std::vector<Specimen> all{
      alone(image, Stage(constant_noise)),
      alone(image, Stage(pixel_noise)),
      alone(image, Stage(grayscale)),
      alone(image, Stage(antialias)),
      alone(image, Stage(gaussian_blur)),
      alone(image, Stage(network_input)),
      alone(image, with(network_input, "channels", 1), "-rgb", ", without alpha"),
      alone(image, with(network_input, "layout", 1), "-chw", ", channels first"),
      alone(planes, Stage(normalize)),
      alone(tensor, Stage(network_output)),
      alone(planes, Stage(network_output), "-chw", ", from channels first"),
      alone(samples, Stage(beam_mean)),
      alone(samples, Stage(beam_strongest)),
      alone(returns, Stage(lidar_clip)),
      alone(returns, Stage(point_cloud)),
      alone({.content = Content::cloud}, Stage(lidar_noise)),
      {"camera-chain",
       "pixel-noise, network-input-chw and normalize, fused",
       image,
       {Stage(pixel_noise), with(network_input, "layout", 1), Stage(normalize)}},
      {"lidar-chain",
       "lidar-clip, point-cloud and lidar-noise, fused",
       returns,
       {Stage(lidar_clip), Stage(point_cloud), Stage(lidar_noise)}},
  };
  return all;
}

int beam_side_of(double radius) {
  if (!(radius >= 1 && radius <= 5 && radius == std::floor(radius))) {
    throw Error("A beam's radius is {:g}, and must be a whole number from 1 to 5.", radius);
  }
  return rays::Lidar{.beam_radius = static_cast<int>(radius)}.beam_side();
}

std::vector<KernelEntry> stage_entries() {
  std::vector<KernelEntry> entries;
  for (const Specimen& specimen : specimens()) {
    const Gather gather = gather_of(specimen.stages[0].kind);
    const bool is_image = specimen.input.content == Content::image;
    // The devices' logarithms and sums differ a little, which can tip a level's rounding.
    const KernelEntry bare{.name = specimen.name,
                           .summary = specimen.summary,
                           .error_growth = is_image ? 800.0 : 1.0,
                           .number_name = gather == Gather::pixel ? ""
                                          : is_image              ? "factor"
                                                                  : "radius",
                           .item_axes = is_image ? 1U : 0U};
    entries.push_back(completed(bare, gather, [&specimen, bare](const Subject& subject) {
      return pass_of(specimen, bare, subject);
    }));
  }
  return entries;
}

std::unique_ptr<Kernel> prepare(const SharedPass& pass, const KernelConfig& config) {
  const Tree no_robot;
  return completed({pass->name()}, pass->recipe().gather, [=](const Subject&) { return pass; })
      .prepare({no_robot}, for_pictures(config));
}

}  // namespace kinescope::sensor
