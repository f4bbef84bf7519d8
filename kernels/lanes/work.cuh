// The items that code over lanes is working on. Each device puts these before it:
//   Number, Mask, lane_count   a value and a test for each item, and how many those are
//   load_lanes, store_lanes    between a Number and a row
//   row_stride, placed_stride  between rows of inputs or outputs, and of what `place` writes
//   Placer                     runs the kernel's traced part

struct Work {
  Real* inputs;  ///< The first row is for the traced part's `sample`.
  Real* placed_rows;
  Real* outputs;
  Mask has_item;
  Placer placer;

  const Mask& is_present() const { return has_item; }
  /// Rows count through all the arrays, in their order.
  Number input(int row) const { return load_lanes(inputs + (row + 1) * row_stride); }

  void set_input(int row, const Number& value) {
    store_lanes(inputs + (row + 1) * row_stride, value);
  }

  void place(const Number& sample = zero) {
    store_lanes(inputs, sample);
    placer(inputs, placed_rows);
  }
  Number placed(int row) const { return load_lanes(placed_rows + row * placed_stride); }
  Real placed(int row, int lane) const { return placed_rows[row * placed_stride + lane]; }

  void give(int row, const Number& value) { store_lanes(outputs + row * row_stride, value); }
  void give(int row, const Triple<Number>& value) {
    give(row, value.x);
    give(row + 1, value.y);
    give(row + 2, value.z);
  }
  Number given(int row) const { return load_lanes(outputs + row * row_stride); }
};
