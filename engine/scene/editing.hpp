#pragma once

#include <functional>

#include "engine/motion/workspace.hpp"
#include "engine/robot/summary.hpp"

// Changes to a workspace's scene that keep its handovers and allowed pairs true.
namespace kinescope {

/// The name itself if it is free, or else "box_2" after "box", and "box_3" after that.
std::string free_name(std::string name, const std::function<bool(const std::string&)>& is_taken);

/// Its name gets a number if it is taken. Returns the name. Throws Error if the scene is full.
std::string add_object(Workspace& workspace, SceneObject object);
/// With a copy of its allowed pairs.
std::string duplicate_object(Workspace& workspace, const std::string& name);
void remove_object(Workspace& workspace, const std::string& name);
/// Throws Error if the new name is empty or taken.
void rename_object(Workspace& workspace, const std::string& name, const std::string& new_name);
/// Returns how many handovers went, as the new scene has no object for them.
size_t replace_scene(Workspace& workspace, Scene scene);
/// Brings another robot's objects over, as obstacles, to where they were at its start.
void take_objects(Workspace& workspace, const Workspace& from);

/// A primitive of about that size, with a colour and its form's name.
SceneObject primitive_object(Form form, double size);
bool has_plane(const SceneObject& object);
/// A lone box, cylinder or capsule grows along one of its own axes. Anything else keeps its shape.
void stretch(SceneObject& object, int axis, double factor);

/// Of an object that is placed so. A plane counts as its origin.
Bounds bounds_of(const SceneObject& object, const Placement& placement);

inline constexpr double least_solid_size = 1e-4;
inline constexpr double most_solid_size = 1e4;

}  // namespace kinescope
