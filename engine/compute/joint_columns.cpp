#include "engine/compute/joint_columns.hpp"

#include <algorithm>

#include "engine/io/text.hpp"
#include "kernels/runtime/error.hpp"
#include "kernels/runtime/host_memory.hpp"

namespace kinescope {

std::vector<int> joints_in(const NpzReader& file, const Tree& tree, std::vector<int> unnamed) {
  if (!file.has("joint_names")) return unnamed;
  const std::vector<int> all = tree.independent_joints();
  std::vector<int> joints;
  for (const std::string& name : file.texts("joint_names")) {
    const int link = tree.find_joint(name).value_or(-1);
    if (std::ranges::count(all, link) == 0 || std::ranges::count(joints, link) > 0) {
      throw Error("{}: '{}' in its joint_names is unknown or repeated. Name some of: {}.",
                  file.path().string(), name, join(joint_names(tree, all)));
    }
    joints.push_back(link);
  }
  return joints;
}

std::vector<int> joints_besides(const Tree& tree, std::span<const int> joints) {
  std::vector<int> others = tree.independent_joints();
  std::erase_if(others, [&](int link) { return std::ranges::count(joints, link) > 0; });
  return others;
}

Array with_all_columns(Array array, const std::vector<Coordinate>& columns,
                       std::span<const double> rest) {
  if (columns.size() == rest.size() && std::ranges::is_sorted(columns, {}, &Coordinate::index))
    return array;
  std::vector<size_t> shape = array.shape();
  shape.back() = rest.size();
  check_host_room(byte_count(shape, size_of(array.precision())));
  Array whole(shape, array.precision());
  with_real_type(array.precision(), [&]<class Real>(Real) {
    const Real* from = array.values<Real>().data();
    for (size_t first = 0; first < whole.size(); first += rest.size()) {
      Real* row = whole.values<Real>().data() + first;
      std::ranges::transform(rest, row, [](double x) { return static_cast<Real>(x); });
      for (const Coordinate& column : columns) row[column.index] = *from++;
    }
  });
  return whole;
}

}  // namespace kinescope
