#pragma once

#include <string_view>

// The files in shaders/, as text.
namespace kinescope::shaders {

inline constexpr std::string_view mesh_vertex =
#include "shaders/mesh.vert.inc"
    ;
inline constexpr std::string_view ground_vertex =
#include "shaders/ground.vert.inc"
    ;
inline constexpr std::string_view poses =
#include "shaders/poses.glsl.inc"
    ;
inline constexpr std::string_view line_vertex =
#include "shaders/line.vert.inc"
    ;
inline constexpr std::string_view crowd_vertex =
#include "shaders/crowd.vert.inc"
    ;
inline constexpr std::string_view point_vertex =
#include "shaders/point.vert.inc"
    ;
inline constexpr std::string_view layer_vertex =
#include "shaders/layer.vert.inc"
    ;
inline constexpr std::string_view layer =
#include "shaders/layer.frag.inc"
    ;
inline constexpr std::string_view crowd =
#include "shaders/crowd.frag.inc"
    ;
inline constexpr std::string_view light =
#include "shaders/light.glsl.inc"
    ;
inline constexpr std::string_view lit =
#include "shaders/lit.frag.inc"
    ;
inline constexpr std::string_view ghost =
#include "shaders/ghost.frag.inc"
    ;
inline constexpr std::string_view flat =
#include "shaders/flat.frag.inc"
    ;
inline constexpr std::string_view ground =
#include "shaders/ground.frag.inc"
    ;

inline constexpr std::string_view scatter_vertex =
#include "shaders/scatter.vert.inc"
    ;
inline constexpr std::string_view scatter =
#include "shaders/scatter.frag.inc"
    ;

inline constexpr std::string_view shade =
#include "shaders/shade.glsl.inc"
    ;
inline constexpr std::string_view solid_vertex =
#include "shaders/solid.vert.inc"
    ;
inline constexpr std::string_view solid =
#include "shaders/solid.frag.inc"
    ;
inline constexpr std::string_view cloud =
#include "shaders/cloud.frag.inc"
    ;

inline constexpr std::string_view ramp =
#include "shaders/ramp.glsl.inc"
    ;
inline constexpr std::string_view slice =
#include "shaders/slice.frag.inc"
    ;
inline constexpr std::string_view potential =
#include "shaders/potential.glsl.inc"
    ;
inline constexpr std::string_view heat_vertex =
#include "shaders/heat.vert.inc"
    ;
inline constexpr std::string_view heat =
#include "shaders/heat.frag.inc"
    ;
inline constexpr std::string_view arrow_vertex =
#include "shaders/arrow.vert.inc"
    ;
inline constexpr std::string_view particle_vertex =
#include "shaders/particle.vert.inc"
    ;

inline constexpr std::string_view amount =
#include "shaders/amount.glsl.inc"
    ;
inline constexpr std::string_view scan_vertex =
#include "shaders/scan.vert.inc"
    ;
inline constexpr std::string_view picture =
#include "shaders/picture.frag.inc"
    ;

}  // namespace kinescope::shaders
