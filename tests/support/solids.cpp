#include "tests/support/solids.hpp"

#include "kernels/collision/mesh.hpp"
#include "kernels/collision/sphere_fit.hpp"

namespace kinescope::test {

Solid sphere(double radius, const glm::dvec3& centre) {
  return {.placement = {.translation = centre}, .radius = radius};
}

Solid box(const glm::dvec3& size, const Placement& placement) {
  return {Form::box, placement, size};
}

Solid box_mesh(const glm::dvec3& size, const Placement& placement, bool is_open) {
  std::vector<glm::vec3> corners(8);
  for (int i = 0; i < 8; ++i) corners[i] = size * (glm::dvec3(i & 1, i >> 1 & 1, i >> 2) - 0.5);
  std::vector<glm::uvec3> faces{{0, 2, 3}, {0, 3, 1}, {0, 1, 5}, {0, 5, 4}, {0, 4, 6}, {0, 6, 2},
                                {1, 3, 7}, {1, 7, 5}, {2, 6, 7}, {2, 7, 3}, {4, 5, 7}, {4, 7, 6}};
  if (is_open) faces.resize(10);
  return {
      .form = Form::mesh, .placement = placement, .mesh = std::make_shared<Mesh>(corners, faces)};
}

const Tree& flier() {
  static const Tree tree = [] {
    Tree made{.links = {{.name = "body", .joint = {.name = "free", .type = JointType::floating}}}};
    made.number_coordinates();
    return made;
  }();
  return tree;
}

std::shared_ptr<const World> flier_among(std::vector<Solid> own,
                                         const std::vector<Solid>& obstacles) {
  World world{{{"body", 0, std::move(own)}}, 1};
  fit_spheres(world.parts, 6);
  for (const Solid& solid : obstacles) world.parts.push_back({"obstacle", -1, {solid}});
  for (size_t i = 1; i < world.parts.size(); ++i) world.set_checked(0, i, true);
  return std::make_shared<World>(std::move(world));
}

}  // namespace kinescope::test
