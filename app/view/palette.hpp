#pragma once

#include <glm/glm.hpp>

#include <array>

// Colours that mean the same in the 3D view and in the panels, in sRGB. A test keeps them apart for
// colour-blind eyes.
namespace kinescope::palette {

inline constexpr glm::vec4 accent{0.33F, 0.66F, 1, 1};
inline constexpr glm::vec4 start{0.38F, 0.9F, 0.78F, 1};
inline constexpr glm::vec4 goal{1, 0.72F, 0.30F, 1};
inline constexpr glm::vec4 alarm{1, 0.27F, 0.25F, 1};
inline constexpr glm::vec4 white{0.92F, 0.93F, 0.95F, 1};
inline constexpr glm::vec4 sky{0.105F, 0.12F, 0.15F, 1};

inline constexpr glm::vec4 waypoint{0.6F, 0.42F, 0.76F, 1};

/// For amounts, from least to most. It grows lighter all the way, so it needs no sense of hue.
inline constexpr std::array<glm::vec4, 4> ramp{{{0.33F, 0.2F, 0.62F, 1},
                                                {0.16F, 0.52F, 0.7F, 1},
                                                {0.3F, 0.78F, 0.5F, 1},
                                                {1, 0.92F, 0.25F, 1}}};

inline glm::mat4 ramp_matrix() { return {ramp[0], ramp[1], ramp[2], ramp[3]}; }

inline glm::vec4 ramp_colour(float share) {
  return ramp_matrix() * glm::max(1.F - glm::abs(glm::vec4(0, 1, 2, 3) - 3 * share), 0.F);
}

/// For amounts with a sign, from -1 to 1.
inline glm::vec4 signed_colour(float share) {
  return glm::mix(glm::vec4(0.15F, 0.165F, 0.2F, 1), share < 0 ? accent : goal, glm::abs(share));
}

// In a slice of configuration space. They differ in lightness too.
inline constexpr glm::vec4 free_space{0.1F, 0.11F, 0.14F, 1};
inline constexpr glm::vec4 meets_itself{0.28F, 0.36F, 0.72F, 1};
inline constexpr glm::vec4 meets_obstacle{0.88F, 0.5F, 0.26F, 1};

inline glm::vec4 axis(int index) { return {0.35F + 0.6F * glm::mat3(1)[index], 1}; }

inline glm::vec4 of_sensor(bool is_lidar) {
  return is_lidar ? glm::vec4(0.95F, 0.55F, 0.82F, 1) : goal;
}

inline glm::vec4 of_pose(size_t pose, size_t last) {
  return pose == 0 ? start : pose == last ? goal : waypoint;
}

}  // namespace kinescope::palette
