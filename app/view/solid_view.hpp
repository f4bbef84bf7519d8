#pragma once

#include <functional>
#include <map>

#include "app/view/gl.hpp"
#include "engine/robot/shape.hpp"
#include "kernels/collision/solid.hpp"

namespace kinescope {

/// Draws solids, with one call for all of a kind. A mesh or a cloud is uploaded once.
class SolidView {
 public:
  /// Sets the uniforms of the camera and the light.
  using Use = std::function<void(const gl::Program&)>;
  enum class Layer {
    opaque,
    clear,
    cover,  ///< Of which only the nearest surface shows. It casts no shadow and is not picked.
  };

  SolidView();

  /// Begins a picture. A draft, on software, has fewer of a cloud's points.
  void clear(bool is_draft);
  /// `placement` is the solid's own, in the world. A plane must be given as a box.
  void add(const Solid& solid, const Placement& placement, glm::vec4 colour, Layer layer,
           int number = 0);

  /// `focal_length` is in pixels.
  void draw(Layer layer, const Use& use, float focal_length, float pixel_scale) const;
  void draw_shadows(const glm::mat4& light_projection) const;
  /// Each in the colour of its number. Points are kept or lost by their centres, so they get a
  /// projection of their own, which takes in more pixels.
  void draw_numbers(Layer layer, const glm::mat4& projection,
                    const glm::mat4& points_projection) const;

 private:
  struct Instance {
    glm::mat3x4 pose;
    glm::vec4 stretch;
    glm::vec4 colour;
    glm::vec2 extras;
  };
  struct Geometry {
    explicit Geometry(const Shape& shape);
    explicit Geometry(const std::shared_ptr<const Mesh>& of, bool is_software);

    gl::VertexArray array;
    gl::Buffer vertices;
    gl::Buffer indices;
    GLsizei count = 0;  ///< Of indices, or of points.
    bool is_cloud = false;
    std::weak_ptr<const Mesh> mesh;
  };

  const Geometry& geometry_of(const Solid& solid, Layer layer);
  void draw_batches(Layer layer, bool clouds) const;
  void use_flat(const glm::mat4& projection, bool is_picking) const;

  bool is_software_ = gl::is_software();
  size_t most_points_ = 0;
  size_t points_ = 0;
  gl::Program surfaces_;
  gl::Program clouds_;
  gl::Program flat_;
  Geometry box_;
  Geometry cylinder_;
  Geometry capsule_;
  Geometry sphere_;
  Geometry coarse_sphere_;
  std::map<const Mesh*, Geometry> meshes_;
  gl::Buffer instances_;
  std::map<std::pair<Layer, const Geometry*>, std::vector<Instance>> batches_;
};

}  // namespace kinescope
