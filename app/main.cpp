#include <iostream>

#include "app/cli/cli.hpp"

int main(int argc, char** argv) {
  return kinescope::cli::run({argv + 1, argv + argc}, {std::cout, std::cerr});
}
