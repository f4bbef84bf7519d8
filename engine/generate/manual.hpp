#pragma once

#include "engine/generate/header.hpp"
#include "engine/generate/operation.hpp"

// What a header says about its robot. `world` is null if it checks no collisions.
namespace kinescope::generate {

/// The comment at its top.
std::string manual_text(const Workspace& workspace, const HeaderOptions& options,
                        std::string_view name_space, std::span<const Operation> operations,
                        const World* world);

/// Its sizes and names, as C++.
std::string constants_text(const Tree& tree, const World* world);

}  // namespace kinescope::generate
