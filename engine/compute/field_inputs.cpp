#include "engine/compute/field_inputs.hpp"

#include <glm/gtc/type_ptr.hpp>

#include "engine/compute/inputs.hpp"
#include "kernels/runtime/error.hpp"

namespace kinescope {

void FieldGain::set(Field& field, double value, std::string_view source) const {
  if (!(value >= least && value <= most))
    throw Error("{}'{}' is {:g}, and must be from {:g} to {:g}.", source, name, value, least, most);
  field.*member = value;
}

Field with_file_inputs(Field field, const NpzReader& file) {
  for (const FieldGain& gain : field_gains) {
    if (file.has(gain.name))
      gain.set(field, one_number(file, gain.name), file.path().string() + ": ");
  }
  if (file.has("goal")) {
    const Array goal = real_numbers(file, "goal");
    check_shape(file, "goal", goal, {3});
    field.goal = glm::make_vec3(goal.to_doubles().data());
  }
  if (!file.has("obstacles")) return field;
  const Array obstacles = real_numbers(file, "obstacles");
  check_shape(file, "obstacles", obstacles,
              {obstacles.shape().size() > 1 ? obstacles.shape()[0] : 1, 3});
  const std::vector<double> numbers = obstacles.to_doubles();
  std::vector<glm::dvec3> points(numbers.size() / 3);
  for (size_t i = 0; i < points.size(); ++i) points[i] = glm::make_vec3(&numbers[3 * i]);
  field.points = std::make_shared<std::vector<glm::dvec3>>(std::move(points));
  return field;
}

}  // namespace kinescope
