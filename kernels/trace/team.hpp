#pragma once

#include <algorithm>
#include <span>
#include <type_traits>

#include "kernels/trace/scalar.hpp"

// A spread does the same work for each of several lanes: each body, or each column of a matrix.
// With no team it is written out for each lane, and zeros fold away. With one it is recorded once,
// and a GPU gives each lane to a thread, which keeps a large robot's code short.

namespace kinescope::trace {

/// How lanes are tied to the rest of a listing. Values are positions of nodes.
struct Spreads {
  struct Term {
    int spread;
    std::vector<int> values;  ///< For each lane.
  };
  struct Yield {
    int spread;
    int value;
    int lane;
  };

  std::vector<int> lanes;     ///< How many each spread has.
  std::vector<Term> terms;    ///< By the slot of Op::term.
  std::vector<Yield> yields;  ///< By the slot of Op::yielded.
};

/// Records spreads. They cannot be nested.
class Team {
 public:
  explicit Team(Graph& graph) : graph_(graph) {}

  void begin(int lanes) { spreads_.lanes.push_back(lanes); }
  /// Stands for `values[lane]`.
  Scalar term(const Vector& values);
  /// What `value` comes to in one lane.
  Scalar yield(const Scalar& value, int lane);

  const Spreads& spreads() const { return spreads_; }

 private:
  int current() const { return std::ssize(spreads_.lanes) - 1; }

  Graph& graph_;
  Spreads spreads_;
};

/// The numbers of a Vector, or of a struct that holds nothing but Scalars.
template <class Value>
std::span<Scalar> numbers_of(Value& value) {
  if constexpr (std::is_same_v<Value, Vector>) {
    return value;
  } else if constexpr (std::is_same_v<Value, Scalar>) {
    return {&value, 1};
  } else {
    static_assert(std::is_trivially_copyable_v<Value> && sizeof(Value) % sizeof(Scalar) == 0);
    return {reinterpret_cast<Scalar*>(&value), sizeof(Value) / sizeof(Scalar)};
  }
}

/// Like what `get` gives for each of `count` rows, with `stand_for(column)` in place of each number
/// that differs among them.
template <class Get, class StandFor>
auto pick_among(int count, const Get& get, const StandFor& stand_for) {
  std::vector<decltype(get(0))> rows;
  rows.reserve(count);
  for (int row = 0; row < count; ++row) rows.push_back(get(row));
  auto picked = rows[0];
  Vector column(count);
  for (size_t k = 0; k < numbers_of(picked).size(); ++k) {
    for (int row = 0; row < count; ++row) column[row] = numbers_of(rows[row])[k];
    if (!std::ranges::all_of(column, [&](const Scalar& x) { return x.is(column[0]); }))
      numbers_of(picked)[k] = stand_for(column);
  }
  return picked;
}

struct Lane {
  Team* team;
  int count;
  int index = 0;  ///< With a team it has none, and stands for every lane.

  /// get(lane)
  template <class Get>
  auto pick(const Get& get) const {
    if (team == nullptr) return get(index);
    return pick_among(count, get, [&](const Vector& column) { return team->term(column); });
  }

  template <class Value>
  Value of(const std::vector<Value>& values) const {
    return pick([&](int lane) { return values[lane]; });
  }

  /// One in the lanes that pass, and zero in the others.
  template <class Test>
  Scalar where(const Test& test) const {
    return pick([&](int lane) { return Scalar(test(lane) ? 1 : 0); });
  }
};

/// What `work` gives in each of `count` lanes.
template <class Work>
auto spread(Team* team, size_t count, const Work& work) {
  const int lanes = static_cast<int>(count);
  std::vector<decltype(work(Lane{}))> results;
  if (team == nullptr || lanes < 2) {
    for (int lane = 0; lane < lanes; ++lane) results.push_back(work(Lane{nullptr, lanes, lane}));
    return results;
  }
  team->begin(lanes);
  results.assign(lanes, work(Lane{team, lanes}));
  for (int lane = 0; lane < lanes; ++lane) {
    for (Scalar& number : numbers_of(results[lane])) number = team->yield(number, lane);
  }
  return results;
}

}  // namespace kinescope::trace
