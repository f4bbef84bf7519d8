#include <iostream>

#include "app/cli/cli.hpp"
#include "app/view/egl_context.hpp"

int main(int argc, char** argv) {
  kinescope::EglContext::offer_own_mesa();
  return kinescope::cli::run({argv + 1, argv + argc}, {std::cout, std::cerr});
}
