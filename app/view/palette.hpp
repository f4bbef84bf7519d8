#pragma once

#include <glm/glm.hpp>

// Colours that mean the same in the 3D view and in the panels, in sRGB.
namespace kinescope::palette {

inline constexpr glm::vec4 accent{0.33F, 0.66F, 1, 1};
inline constexpr glm::vec4 start{0.30F, 0.82F, 0.72F, 1};
inline constexpr glm::vec4 goal{1, 0.72F, 0.30F, 1};
inline constexpr glm::vec4 alarm{1, 0.27F, 0.25F, 1};
inline constexpr glm::vec4 sky{0.105F, 0.12F, 0.15F, 1};

}  // namespace kinescope::palette
