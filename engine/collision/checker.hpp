#pragma once

#include <map>
#include <span>

#include "kernels/collision/world.hpp"
#include "kernels/runtime/registry.hpp"

namespace kinescope {

/// Places in a world's parts. The first is carried.
using PartPair = std::array<int, 2>;

struct Nearest {
  double clearance = open_space;  ///< Negative is the depth of an overlap.
  std::optional<PartPair> parts;  ///< None if nothing is checked.
  std::array<glm::dvec3, 2> points{};
  std::vector<double> gradient{};  ///< By each velocity coordinate.
};

/// A motion that is not free.
struct Obstruction {
  size_t motion = 0;
  double share = 0;                 ///< Of that one, up to which it is free.
  std::optional<PartPair> parts{};  ///< None if the check gave up, as it does on huge motions.
};

/// Asks the collision kernels about a few configurations of one robot, on the CPU in f64.
class Checker {
 public:
  /// Call it before the others, and again for another mounting or world.
  void follow(Tree tree, std::shared_ptr<const World> world);
  void follow(std::shared_ptr<const World> world);
  const std::shared_ptr<const World>& world() const { return world_; }
  /// These two follow a copy of the world that has fewer pairs.
  void stop_checking(const PartPair& pair);
  void check_only(const PartPair& pair);

  // Each takes rows of q.
  std::vector<Nearest> nearest(std::span<const double> q);
  /// For each row, a pair that touches.
  std::vector<std::optional<PartPair>> verdicts(std::span<const double> q);
  /// Along straight lines from each row to the next.
  std::optional<Obstruction> first_obstruction(std::span<const double> q);

  static constexpr size_t most_contacts = 64;
  /// The checked pairs that touch at one configuration.
  std::vector<PartPair> contacts(std::span<const double> q);
  /// Those too that are so near that no motion from there is free.
  std::vector<PartPair> grazes(std::span<const double> q);

 private:
  struct Prepared {
    std::unique_ptr<Kernel> kernel;
    bool is_current = false;
  };

  /// Its outputs.
  std::vector<std::vector<double>> run(const char* name, std::span<const void* const> inputs,
                                       size_t count);
  /// Takes pairs out of the world until `find` gives none, and then puts them back.
  std::vector<PartPair> collect(const std::function<std::optional<PartPair>()>& find);
  size_t rows_in(std::span<const double> q) const;

  Tree tree_;
  std::shared_ptr<const World> world_;
  std::map<std::string, Prepared> kernels_;
};

}  // namespace kinescope
