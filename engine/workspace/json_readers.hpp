#pragma once

#include "engine/motion/workspace.hpp"
#include "engine/workspace/json_field.hpp"

// Readers for JsonField::read.
namespace kinescope::json_readers {

inline void skip(const JsonField& /*field*/) {}

/// Stores what one of JsonField's functions gives. An optional also takes null.
template <class Value, class Get, class... Arguments>
JsonField::Reader into(Value& value, Get get, Arguments... arguments) {
  return [=, &value](const JsonField& field) {
    if constexpr (requires { value.reset(); }) {
      if (field.is_null()) return value.reset();
    }
    value = std::invoke(get, field, arguments...);
  };
}

template <class Value>
JsonField::Reader number(Value& value, double low, double high) {
  return into(value, &JsonField::number, low, high);
}

inline JsonField::Reader flag(bool& value) { return into(value, &JsonField::flag); }

template <class Value, class Values>
JsonField::Reader choice(Value& value, const Values& values) {
  return into(value, &JsonField::choice<Values>, values);
}

}  // namespace kinescope::json_readers
