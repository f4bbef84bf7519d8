#pragma once

#include <string>
#include <string_view>

namespace kinescope {

/// An OBJ without its normals, which are not used, and without references to texture coordinates
/// that it lacks, for which assimp drops faces in silence.
std::string tidy_obj(std::string_view text);

}  // namespace kinescope
