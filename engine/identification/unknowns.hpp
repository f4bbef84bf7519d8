#pragma once

#include "engine/identification/evidence.hpp"
#include "engine/identification/identification.hpp"

namespace kinescope::identification {

/// A number that is sought. Fits work on it divided by its scale, which is about as far as the
/// model could be wrong.
struct Unknown {
  std::string name;
  std::string unit;
  int link = 0;
  double model = 0;
  double scale = 1;
  std::optional<Extra> extra{};  ///< What a joint's parameter multiplies.
  int coordinate = 0;            ///< An offset's.

  bool is_offset() const { return extra == constant; }
};

/// Ten for each body or for the payload, then the joints', and then the logged torques' offsets.
class Unknowns {
 public:
  /// Throws Error if a payload is sought on a tool that no joint moves.
  Unknowns(const Workspace& workspace, const Evidence& evidence, bool is_payload, bool with_rotors);

  size_t size() const { return all_.size(); }
  const Unknown& operator[](size_t index) const { return all_[index]; }
  size_t body_count() const { return body_count_; }
  bool is_payload() const { return is_payload_; }
  std::vector<double> model_values() const;

  /// From the squares of a coordinate's equations, to those of the equations in the scaled changes
  /// from the model. A last row and column are for the model's own error.
  Dense reduce(const Dense& squares, size_t coordinate) const;

  /// The workspace's, with the values that differ from the model's.
  Setup setup_with(std::span<const double> values) const;

 private:
  struct Term {
    size_t column;
    size_t unknown;
    double factor;
  };

  void add_body(const std::string& name, int link, const Dense& pseudo, double mass, double length);
  void add_links(const Evidence& evidence, double least_mass, double least_length);
  void add_payload(double mass, double length);
  void add_joints(const Evidence& evidence, bool with_rotors);
  void add_offsets(const Evidence& evidence);
  void add_model();
  void set_links(Setup& setup, std::span<const double> values) const;
  void set_payload(Setup& setup, std::span<const double> values) const;

  const Workspace& workspace_;
  bool is_payload_;
  Tree tree_;  ///< With no payload.
  std::vector<Body> bodies_ = bodies_of(tree_);
  std::vector<Unknown> all_;
  size_t body_count_ = 0;
  std::vector<Term> shared_;            ///< Of every coordinate's equations.
  std::vector<std::vector<Term>> own_;  ///< Of each one's.
};

/// Adds the joints' damping and friction to rows of torques, as the simulation has them.
void add_losses(const Tree& tree, std::span<const double> v, std::span<const double> directions,
                std::span<double> tau);

}  // namespace kinescope::identification
