#include "engine/collision/cached_fit.hpp"

#include <cstring>

#include "engine/io/folders.hpp"
#include "kernels/collision/mesh.hpp"
#include "kernels/collision/sphere_fit.hpp"
#include "kernels/runtime/cache_file.hpp"
#include "kernels/runtime/digest.hpp"

namespace kinescope {
namespace {

template <class Values>
std::string_view bytes_of(const Values& values) {
  return {reinterpret_cast<const char*>(std::data(values)), std::span(values).size_bytes()};
}

std::string key_of(std::span<const Part> parts, int count) {
  constexpr int method = 1;  // Raise it when the fit changes.
  std::string recipe = std::to_string(method) + ' ' + std::to_string(count);
  for (const Part& part : parts) {
    recipe += '|';
    for (const auto& [form, placement, size, radius, length, mesh, scale] : part.solids) {
      recipe.append(to_string(form)).append(bytes_of(std::span(&placement, 1)));
      recipe += bytes_of(std::array{size.x, size.y, size.z, radius, length, scale});
      if (mesh) recipe += digest(bytes_of(mesh->corners()));
    }
  }
  return digest(recipe);
}

}  // namespace

// The file has, for each part, a ball that holds its count and its excess, and then its balls.
void fit_or_recall_spheres(std::span<Part> parts, int count) {
  const std::filesystem::path path = cache_folder() / "spheres" / key_of(parts, count);
  if (const auto bytes = read_cached(path)) {
    std::vector<Ball> all(bytes->size() / sizeof(Ball));
    std::ranges::copy(*bytes, reinterpret_cast<char*>(all.data()));
    for (auto next = all.begin(); Part& part : parts) {
      const Ball heading = *next++;
      part.excess = heading.radius;
      part.balls.assign(next, next + static_cast<long>(heading.centre.x));
      next += std::ssize(part.balls);
    }
    return;
  }
  fit_spheres(parts, count);
  std::vector<Ball> all;
  for (const Part& part : parts) {
    all.push_back({glm::dvec3(part.balls.size()), part.excess});
    all.insert(all.end(), part.balls.begin(), part.balls.end());
  }
  write_cached(path, std::string(bytes_of(all)));
}

}  // namespace kinescope
