#pragma once

#include <map>

#include "kernels/trace/program.hpp"

// A sheet fills outputs that are too wide to write out, such as n³ second derivatives. Its work is
// recorded once, for any one of its parts, and splits into two programs. The head finds an item's
// terms, which are all that does not depend on the part. The tail runs once for each part.

namespace kinescope::trace {

struct SheetProgram {
  /// Terms and constants lie in words of four numbers. Records' words are side by side.
  static constexpr int word = 4;

  /// A number that differs from part to part: at `index` + `word` × the part's key.
  struct Pick {
    enum Source { of_terms, of_constants, key_itself };
    Source source;
    int key;
    int index = 0;
  };

  /// Where a result of the tail goes in an item's row: at `offset` + the lane's place.
  struct Store {
    int output;
    size_t offset;
  };

  Program head;
  /// Its inputs are the terms, and then the picks. Its outputs are the sheet's, and each of its
  /// results has a store.
  Program tail;
  std::vector<Pick> picks;
  std::vector<Store> stores;
  std::vector<size_t> first_stores;  ///< For each section and the end.
  int records = 0;
  std::vector<double> constants;
  std::vector<std::vector<int>> keys;  ///< Each for each part.
  std::vector<int> places;             ///< For each lane.
  std::vector<int> first_parts;        ///< For each lane and the end. A lane adds its parts up.

  size_t term_count() const { return head.outputs[0].width(); }
  size_t sections() const { return first_stores.size() - 1; }
  size_t lanes() const { return places.size(); }
  size_t parts() const { return first_parts.back(); }
  size_t index_of(const Pick& pick, size_t part) const {
    return pick.index + word * keys[pick.key][part];
  }
  /// Of a pick that is not a term.
  double constant_of(const Pick& pick, size_t part) const {
    return pick.source == Pick::key_itself ? keys[pick.key][part] : constants[index_of(pick, part)];
  }
  /// Whether its constants make all its entries zero, whatever the terms.
  bool is_blank(size_t lane) const;
};

class Sheet {
 public:
  /// Says which record each part reads.
  using Key = int;

  /// The function must have all its inputs, and no outputs. `places` has one for each part, and
  /// neighbours with the same place make a lane. There are at most 256 records.
  Sheet(Function& function, int records, std::vector<int> places)
      : function_(function), records_(records), places_(std::move(places)) {}

  /// From record_of(part).
  template <class RecordOf>
  Key key(const RecordOf& record_of) {
    std::vector<int> records(places_.size());
    for (size_t part = 0; part < records.size(); ++part) records[part] = record_of(part);
    return add_key(records);
  }
  int record_of(Key key, size_t part) const { return keys_[key][part]; }

  /// get(the part's record)
  template <class Get>
  auto pick(Key key, const Get& get) {
    return pick_among(records_, get, [&](const Vector& column) { return pick_one(key, column); });
  }

  /// One in the parts that pass, and zero in the others.
  template <class Test>
  Scalar where(const Test& test) {
    return flag(key(test));
  }

  int add_output(const Port& port);
  /// What is put from here on may, on a GPU, be the work of other threads. Call it before the
  /// first.
  void begin_section() { first_stores_.push_back(stores_.size()); }
  /// A GPU writes them in this order, each as soon as it can.
  void put(int output, size_t offset, const Scalar& value);

  /// Call it once. It gives the function its terms as an output.
  SheetProgram split(const std::function<Program(const Function&)>& lower);

 private:
  /// A key, and the node of each record. With no nodes it is the key itself.
  using Choice = std::pair<Key, std::vector<int>>;

  Key add_key(const std::vector<int>& records);
  Scalar pick_one(Key key, const Vector& column);
  Scalar flag(Key key);
  Scalar input_for(const Choice& choice);

  Function& function_;
  int records_;
  std::vector<int> places_;
  std::vector<std::vector<int>> keys_;
  std::map<Choice, Scalar> inputs_;
  std::map<int, const Choice*> choices_;  ///< By the position of the input that stands for each.
  std::vector<Port> outputs_;
  std::vector<SheetProgram::Store> stores_;
  std::vector<size_t> first_stores_;
  std::vector<int> results_;
};

}  // namespace kinescope::trace
