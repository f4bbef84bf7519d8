#pragma once

#include "engine/sensing/sensor.hpp"

// The names that workspace files and the command line give to a sensor's optics. Each struct is
// taken apart whole, so that a new member does not compile until it has one.
namespace kinescope {

/// Calls `visit(name, value)` on each, which is an int or a double.
template <class Visit>
void for_each_setting(Optics& optics, Visit visit) {
  if (auto* camera = std::get_if<rays::Camera>(&optics)) {
    auto& [width, height, field_of_view, supersampling, near, far] = *camera;
    visit("width", width);
    visit("height", height);
    visit("field_of_view", field_of_view);
    visit("supersampling", supersampling);
    visit("near", near);
    visit("far", far);
    return;
  }
  auto& [channels, columns, fan, divergence, beam_radius, near, far] =
      std::get<rays::Lidar>(optics);
  auto& [across, lowest, highest] = fan;
  visit("channels", channels);
  visit("columns", columns);
  visit("field_of_view", across);
  visit("lowest", lowest);
  visit("highest", highest);
  visit("divergence", divergence);
  visit("beam_radius", beam_radius);
  visit("near", near);
  visit("far", far);
}

inline const char* sensor_kind(const Sensor& sensor) {
  return sensor.is_lidar() ? "lidar" : "camera";
}

/// The value that a choice's word stands for. Throws Error with the words that it has.
double choice_named(const sensor::Parameter& parameter, std::string_view word);

}  // namespace kinescope
