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

}  // namespace kinescope::shaders
