#pragma once

#include "engine/formats/joint_tables.hpp"

namespace kinescope::formats {

/// Gathers a trajectory from a JSON or YAML parser's events, and keeps nothing else. It takes the
/// arrays of an .npz, or a JointTrajectory. Its errors lack the place, which the parser knows.
class DocumentReader {
 public:
  explicit DocumentReader(const Incoming& in) : in_(in) {}

  void begin_map() { begin(true); }
  void begin_list() { begin(false); }
  void end();
  /// A key or a value.
  void scalar(std::string_view text);

  /// Adds what another reader found in the next part of the same JointTrajectory, from `line`.
  void append(const DocumentReader& later, size_t line);
  /// Throws Error, with the file's name.
  Readings finish();

 private:
  enum class Role {
    ignored,
    message,
    names,
    name,
    times,
    time,
    table,
    row,
    number,
    points,
    point,
    duration,
    seconds,
    nanoseconds,
  };

  /// A map or list that has begun.
  struct Open {
    Role role = Role::ignored;
    bool is_map = false;
    std::optional<Role> inner{};  ///< That of the next value. None while a map awaits a key.
  };

  void begin(bool is_map);
  Role take_role();
  Role role_under(Role parent, const std::string& key);
  double number(std::string_view text) const;
  void add_time(long double time);
  void add_row();
  void set_width(Field field, size_t width);

  const Incoming& in_;
  JointTables tables_;
  std::vector<Open> open_;
  std::string key_;  ///< The latest that meant something.
  Field field_ = position;
  std::vector<double> row_;
  double seconds_ = 0;  ///< These two are the open point's.
  double nanoseconds_ = 0;
  bool has_message_ = false;
};

}  // namespace kinescope::formats
