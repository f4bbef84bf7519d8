#include "kernels/collision/shape_record.hpp"

#include "kernels/collision/extent.hpp"
#include "kernels/collision/mesh.hpp"

namespace kinescope::lanes {

static_assert(sizeof(Node) == sizeof(MeshNode) && sizeof(Triple<float>) == sizeof(glm::vec3));

template <class Real>
ShapeRecord<Real> shape_record(const Solid& solid, const Placement& outer, int part,
                               TableStore& store) {
  const Kind kind = solid.form == Form::cylinder ? Kind::cylinder
                    : solid.form == Form::plane  ? Kind::plane
                    : solid.form == Form::mesh   ? Kind::triangles
                    : solid.form == Form::cloud  ? Kind::points
                                                 : Kind::box;
  const bool is_cylinder = kind == Kind::cylinder;
  ShapeRecord<Real> record{.inward = frame_of<Real>(inverse(outer * solid.placement)),
                           .half = triple_of<Real>(core_half_sizes(solid)),
                           .radius = static_cast<Real>(is_cylinder ? 0 : solid.radius),
                           .kind = kind,
                           .part = part,
                           .scale = static_cast<Real>(solid.scale)};
  if (const auto& mesh = solid.mesh) {
    record.is_closed = mesh->is_closed();
    record.piece_count = std::ssize(mesh->pieces());
    record.nodes = static_cast<const Node*>(store.share(mesh, mesh->nodes()));
    record.corners = static_cast<const Triple<float>*>(store.share(mesh, mesh->corners()));
    record.pieces = static_cast<const Triple<float>*>(store.share(mesh, mesh->pieces()));
    const Rim& rim = mesh->rim();
    record.rim_starts = static_cast<const int*>(store.share(mesh, rim.starts));
    record.rim_corners = static_cast<const Triple<float>*>(store.share(mesh, rim.corners));
    record.rim_side = rim.side;
  }
  return record;
}

template ShapeRecord<float> shape_record(const Solid&, const Placement&, int, TableStore&);
template ShapeRecord<double> shape_record(const Solid&, const Placement&, int, TableStore&);

}  // namespace kinescope::lanes
