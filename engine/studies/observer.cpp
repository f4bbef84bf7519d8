#include "engine/studies/observer.hpp"

#include "engine/sensing/calibration.hpp"
#include "kernels/runtime/error.hpp"

namespace kinescope {
namespace {

/// Returns its place among the exhibits.
size_t exhibit(Sighting& seen, const sensor::Picture& picture, const Capture& of) {
  const auto is_it = [&](const Exhibit& other) { return other.picture.buffer == picture.buffer; };
  const size_t place = std::ranges::find_if(seen.exhibits, is_it) - seen.exhibits.begin();
  if (place == seen.exhibits.size())
    seen.exhibits.emplace_back(picture, of.pose, seen.focus.colouring);
  return place;
}

/// Counts a processed capture's work, and keeps its cloud if it has one.
void include(Sighting& seen, const Capture& capture) {
  seen.rays += capture.rays;
  seen.seconds += capture.seconds + chain_seconds(capture);
  if (capture.result().raster.content == sensor::Content::cloud)
    seen.clouds.push_back(exhibit(seen, capture.result(), capture));
}

/// From a capture with a launch for each stage. One that is off passes its input on.
void pair_around_stage(Sighting& seen, const Capture& unfused) {
  const sensor::Picture* input = &unfused.source;
  const sensor::Picture* output = input;
  for (const sensor::Launch& launch : unfused.launches) {
    if (launch.last < seen.focus.stage) input = output = &launch.output;
    if (launch.last != seen.focus.stage) continue;
    output = &launch.output;
    seen.stage_seconds = launch.seconds;
  }
  seen.pair = {exhibit(seen, *input, unfused), exhibit(seen, *output, unfused)};
}

}  // namespace

double chain_seconds(const Capture& capture) {
  double seconds = 0;
  for (const sensor::Launch& launch : capture.launches) seconds += launch.seconds;
  return seconds;
}

std::string Sighting::name_of(size_t label) const {
  return label == 0 ? "nothing" : label_names(*robot, scene).at(label);
}

Observer::Observer(const Workspace& workspace, const KernelConfig& config)
    : robot_(workspace.robot), rig_(config) {}

void Observer::arrange(const Scene& scene, std::span<const double> link_poses) {
  if (arranged_ && arranged_->first == scene && std::ranges::equal(arranged_->second, link_poses))
    return;
  arranged_.reset();
  std::erase_if(casts_, [](const auto& entry) { return !entry.second.photo; });
  rig_.arrange(robot_, scene, link_poses);
  arranged_.emplace(scene, std::vector(link_poses.begin(), link_poses.end()));
}

Capture Observer::cast(const Sensor& sensor, size_t index,
                       const std::shared_ptr<const Photo>& photo) {
  const auto is_same = [&](const Cast& last) {
    const Sensor& before = last.capture.sensor;
    return last.photo == photo && before.optics == sensor.optics && before.link == sensor.link &&
           before.placement == sensor.placement;
  };
  if (!casts_.contains(index) || !is_same(casts_[index]))
    casts_[index] = {photo, photo ? rig_.adopt(sensor, photo->image) : rig_.cast(sensor)};
  Capture capture = casts_[index].capture;
  capture.sensor = sensor;
  return capture;
}

void Observer::attend(Sighting& seen, const Sensor& sensor, unsigned frame) {
  const Focus& focus = seen.focus;
  Capture& capture = seen.capture.emplace(cast(sensor, focus.sensor, focus.photo));
  if (focus.pairing == Pairing::geometry) {
    seen.pair = {exhibit(seen, sensor.is_lidar() ? capture.source : capture.depth, capture),
                 exhibit(seen, capture.labels, capture)};
  }
  Capture unfused = capture;
  unfused.sensor.is_fused = false;
  rig_.process(capture, frame);
  if (focus.pairing == Pairing::stage) {
    if (sensor.is_fused) rig_.process(unfused, frame);
    pair_around_stage(seen, sensor.is_fused ? unfused : capture);
  } else if (focus.pairing == Pairing::chain) {
    seen.pair = {exhibit(seen, capture.source, capture), exhibit(seen, capture.result(), capture)};
  }
  include(seen, capture);
}

void Observer::add_scan(Sighting& seen, const Sensor& sensor, size_t index, unsigned frame) {
  try {
    Capture capture = cast(sensor, index, nullptr);
    rig_.process(capture, frame);
    include(seen, capture);
  } catch (const Error&) {
    return;  // The user reads why when it is in focus.
  }
}

Sighting Observer::observe(std::span<const Sensor> sensors, const Scene& scene,
                           std::span<const double> link_poses, const Focus& focus, unsigned frame) {
  Sighting seen{robot_, scene, rig_.stream().device(), focus};
  try {
    arrange(scene, link_poses);
    attend(seen, sensors[focus.sensor], frame);
  } catch (const Error& error) {
    seen.problem = error.what();
    if (seen.capture && !seen.pair[0])
      seen.pair[0] = exhibit(seen, seen.capture->source, *seen.capture);
  }
  for (size_t index = 0; arranged_ && index < sensors.size(); ++index) {
    if (index != focus.sensor && sensors[index].is_lidar())
      add_scan(seen, sensors[index], index, frame);
  }
  measure_exhibits(rig_.stream(), seen.exhibits);
  return seen;
}

}  // namespace kinescope
