#include "kernels/collision/sample_world.hpp"

#include <glm/geometric.hpp>

#include "kernels/collision/extent.hpp"
#include "kernels/collision/mesh.hpp"

namespace kinescope {
namespace {

Solid sample_solid(Form form, double size, const Placement& placement) {
  const std::vector<glm::vec3> corners{{1, 1, 1}, {1, -1, -1}, {-1, 1, -1}, {-1, -1, 1}};
  const std::vector<glm::uvec3> faces{{0, 1, 2}, {0, 3, 1}, {0, 2, 3}, {1, 3, 2}};
  if (form == Form::plane) return {form, {.translation = {0, 0, -3}}};
  if (form == Form::box) return {form, placement, size * glm::dvec3(1, 2, 3)};
  if (form == Form::mesh)
    return {form, placement, {}, 0, 0, std::make_shared<Mesh>(corners, faces), size};
  if (form == Form::cloud)
    return {form, placement, {}, 0.01, 0, std::make_shared<Mesh>(corners), size};
  return {form, placement, {}, size, form == Form::sphere ? 0 : 2 * size};
}

}  // namespace

std::shared_ptr<const World> world_or_sample(const Subject& subject) {
  if (subject.world) return subject.world;
  const std::vector<Link>& links = subject.tree.links;
  World world{.carried = links.size()};
  for (int i = 0; i < std::ssize(links); ++i) {
    const Form form = std::array{Form::mesh, Form::box, Form::sphere, Form::capsule}[i % 4];
    const Solid solid = sample_solid(form, 0.02, {});
    const double radius =
        form == Form::sphere ? solid.radius : glm::length(extent_of({&solid, 1}).half);
    world.parts.push_back({links[i].name, i, {solid}, {{{}, radius}}});
  }
  for (int i = 0; i <= static_cast<int>(Form::cloud); ++i) {
    const Form form = static_cast<Form>(i);
    const glm::dmat3 turn = rotation_from_rpy({0.3, 0.1 * i, 0.9 * i});
    world.parts.push_back({std::string(to_string(form)),
                           -1,
                           {sample_solid(form, 0.12, {turn, turn * glm::dvec3(0.6, 0, 0.3)})}});
  }
  for (size_t i = 0; i < world.carried; ++i) {
    for (size_t other = i + 1; other < world.parts.size(); ++other)
      world.set_checked(i, other, other >= world.carried || other > i + 5);
  }
  return std::make_shared<World>(std::move(world));
}

}  // namespace kinescope
