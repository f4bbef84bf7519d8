#include "engine/motion/violation.hpp"

#include <glm/trigonometric.hpp>

#include "kernels/runtime/formatted.hpp"

namespace kinescope {

std::string_view to_string(Quantity quantity) {
  return std::array{"position", "velocity", "acceleration", "jerk",
                    "torque"}[static_cast<size_t>(quantity)];
}

std::string unit_of(Quantity quantity, bool is_length) {
  if (quantity == Quantity::torque) return is_length ? "N" : "N·m";
  return std::string(is_length ? "m" : "rad") +
         std::array{"", "/s", "/s²", "/s³"}[static_cast<size_t>(quantity)];
}

double Limits::* limit_on(Quantity quantity) {
  return limit_kinds[static_cast<size_t>(quantity) + 1].member;
}

Violation over_limit(const Coordinate& coordinate, Quantity quantity, double peak, double limit,
                     std::string_view remark) {
  return {
      coordinate.index, quantity,
      formatted("{}: {} reaches {:.5g} {}, over its limit of {:.5g}{}.", coordinate.name,
                to_string(quantity), peak, unit_of(quantity, coordinate.is_length), limit, remark)};
}

std::string range_text(const Joint& joint, const Limits& limits) {
  return formatted("{:g} to {:g} {}", limits.lower, limits.upper,
                   unit_of(Quantity::position, !joint.is_hinge()));
}

Violation out_of_range(const Joint& joint, double position, const Limits& limits) {
  return {joint.v_index, Quantity::position,
          formatted("{}: position {:g}{} is outside its limits, {}.", joint.name, position,
                    joint.is_hinge() ? formatted(" ({:.1f}°)", glm::degrees(position)) : "",
                    range_text(joint, limits))};
}

}  // namespace kinescope
