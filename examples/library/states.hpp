#pragma once

#include <kinescope/kinescope.hpp>

#include <cmath>
#include <cstdio>
#include <vector>

inline void print(const char* name, const std::vector<double>& numbers) {
  std::printf("%s:", name);
  for (const double number : numbers) std::printf(" %.17g", number);
  std::printf("\n");
}

/// A few states of an arm that sways about its home, one after another in each array.
struct States {
  std::vector<double> q, v, a;

  explicit States(const kinescope::Robot& arm) {
    for (const double time : {0.0, 0.5, 1.0, 1.5}) {
      for (const double home : arm.home()) {
        q.push_back(home + 0.3 * std::sin(time));
        v.push_back(0.3 * std::cos(time));
        a.push_back(-0.3 * std::sin(time));
      }
    }
    print("q", q);
    print("v", v);
    print("a", a);
  }
};
