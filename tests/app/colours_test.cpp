#include <catch2/catch_approx.hpp>
#include <catch2/catch_test_macros.hpp>
#include <glm/gtc/color_space.hpp>

#include "app/ui/theme.hpp"
#include "app/view/palette.hpp"

namespace kinescope::test {
namespace {

/// Its matrix acts on linear RGB. Written by rows, it multiplies a colour from the right.
struct Eye {
  const char* name;
  glm::mat3 matrix;

  /// In Ottosson's Oklab, times 100: black to white is 100, and about 2 can just be seen.
  glm::vec3 sees(glm::vec3 srgb) const {
    const glm::mat3 cones{0.4122214708, 0.5363325363, 0.0514459929,  //
                          0.2119034982, 0.6806995451, 0.1073969566,  //
                          0.0883024619, 0.2817188376, 0.6299787005};
    const glm::mat3 opponents{0.2104542553, 0.7936177850,  -0.0040720468,  //
                              1.9779984951, -2.4285922050, 0.4505937099,   //
                              0.0259040371, 0.7827717662,  -0.8086757660};
    const glm::vec3 linear = glm::clamp(glm::convertSRGBToLinear(srgb) * matrix, 0.F, 1.F);
    return 100.F * glm::pow(linear * cones, glm::vec3(1.F / 3)) * opponents;
  }

  float distance(glm::vec3 a, glm::vec3 b) const { return glm::distance(sees(a), sees(b)); }

  void tells_apart(const std::vector<glm::vec3>& colours, float least) const {
    for (size_t i = 0; i < colours.size(); ++i) {
      for (size_t k = 0; k < i; ++k) {
        CAPTURE(name, i, k);
        CHECK(distance(colours[i], colours[k]) > least);
      }
    }
  }
};

// Machado, Oliveira and Fernandes (2009), at a severity of 1.
const Eye normal{"normal", glm::mat3(1)};
const Eye protanope{"protanopia",
                    {0.152286, 1.052583, -0.204868,  //
                     0.114503, 0.786281, 0.099216,   //
                     -0.003882, -0.048116, 1.051998}};
const Eye deuteranope{"deuteranopia",
                      {0.367322, 0.860646, -0.227968,  //
                       0.280085, 0.672501, 0.047413,   //
                       -0.011820, 0.042940, 0.968881}};
const Eye tritanope{"tritanopia",
                    {1.255528, -0.076749, -0.178779,  //
                     -0.078411, 0.930809, 0.147602,   //
                     0.004733, 0.691367, 0.303900}};

const std::array eyes{normal, protanope, deuteranope, tritanope};

glm::vec3 series(int index) {
  const ImVec4 colour = ui::series_colour(index);
  return {colour.x, colour.y, colour.z};
}

TEST_CASE("The simulated eyes confuse what colour-blind people do") {
  for (const Eye& eye : eyes)
    CHECK(eye.distance(glm::vec3(0), glm::vec3(1)) == Catch::Approx(100).margin(0.1));
  // Matplotlib's red and green.
  const glm::vec3 red = glm::vec3(0xd6, 0x27, 0x28) / 255.F;
  const glm::vec3 green = glm::vec3(0x2c, 0xa0, 0x2c) / 255.F;
  CHECK(normal.distance(red, green) > 25);
  CHECK(deuteranope.distance(red, green) < 6);
}

TEST_CASE("Colours that mean different things differ for every eye") {
  using namespace palette;
  for (const Eye& eye : eyes) {
    eye.tells_apart({accent, start, goal, waypoint, alarm, sky}, 10);
    eye.tells_apart({axis(0), axis(1), axis(2), sky}, 15);
    eye.tells_apart({free_space, meets_itself, meets_obstacle}, 20);
  }
}

TEST_CASE("Curves differ from each other, from an alarm and from a white one, for every eye") {
  std::vector<glm::vec3> colours{series(0)};
  while (series(colours.size()) != series(0)) colours.push_back(series(colours.size()));
  CHECK(colours.size() >= 8);
  colours.insert(colours.end(), {palette::alarm, palette::white, palette::sky});
  for (const Eye& eye : eyes) eye.tells_apart(colours, 8.5);
}

TEST_CASE("Colour maps grow lighter all the way, and show a sign, for every eye") {
  constexpr int steps = 12;
  for (const Eye& eye : eyes) {
    for (int i = 0; i < steps; ++i) {
      CAPTURE(eye.name, i);
      const float from = 1.F * i / steps;
      const float to = (i + 1.F) / steps;
      CHECK(eye.sees(palette::ramp_colour(to)).x > eye.sees(palette::ramp_colour(from)).x + 2);
      for (const float sign : {-1.F, 1.F}) {
        CHECK(eye.sees(palette::signed_colour(sign * to)).x >
              eye.sees(palette::signed_colour(sign * from)).x + 1.5);
      }
      if (to >= 0.25F)
        CHECK(eye.distance(palette::signed_colour(to), palette::signed_colour(-to)) > 6);
    }
  }
}

}  // namespace
}  // namespace kinescope::test
