#include "engine/scene/state_message.hpp"

namespace kinescope {

StateMessage::StateMessage(const YamlValue& state)
    : singles(state
                  .with_keys("joint_state multi_dof_joint_state attached_collision_objects is_diff")
                      ["joint_state"]
                  .with_keys("header name position velocity effort")),
      multiples(
          state["multi_dof_joint_state"].with_keys("header joint_names transforms twist wrench")),
      names(singles["name"].items()),
      positions(singles["position"].items()),
      multiple_names(multiples["joint_names"].items()),
      transforms(multiples["transforms"].items()) {
  if (transforms.size() != multiple_names.size())
    multiples.refuse("'multi_dof_joint_state' needs a transform for each name");
}

void StateMessage::require_positions() const {
  if (positions.size() != names.size())
    singles["position"].refuse("'joint_state' needs a position for each name");
}

}  // namespace kinescope
