#include "app/workbench/tools.hpp"

#include "app/workbench/follower.hpp"
#include "app/workbench/identifier.hpp"
#include "app/workbench/navigator.hpp"
#include "app/workbench/optimiser.hpp"
#include "app/workbench/smoother.hpp"

namespace kinescope {

Tools::Tools(Workbench& bench)
    : designer(bench),
      inspector(bench),
      field(bench),
      sensing(bench),
      optimiser(std::make_unique<Optimiser>(bench)),
      smoother(std::make_unique<Smoother>(bench)),
      identifier(std::make_unique<Identifier>(bench)),
      follower(std::make_shared<Follower>(bench)) {
  navigator = std::make_shared<Navigator>(bench, *follower);
}

Tools::~Tools() = default;

}  // namespace kinescope
