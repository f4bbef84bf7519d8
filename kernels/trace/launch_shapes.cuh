// How a launch shares out its items. The app's host code and generated headers both compile it.

inline size_t enough(size_t work, size_t each) {
  return std::max<size_t>((work + each - 1) / each, 1);
}

/// The teams that a GPU has room for.
struct Teams {
  size_t multiprocessors = 1;
  size_t at_once = 1;
  size_t most_items = 1;

  /// The smallest teams that need no more waves than the largest would.
  size_t items_for(size_t count) const {
    const size_t items = enough(count, at_once * enough(count, at_once * most_items));
    // Past two to a multiprocessor, teams slow each other's serial work more than they gain.
    return std::max(items, std::min(enough(count, 2 * multiprocessors), most_items));
  }
};

struct SharedRoom {
  size_t in_all;    ///< Of a multiprocessor.
  size_t reserved;  ///< What the driver takes for each block.
  size_t a_block;
};

/// A multiprocessor's shared memory is split among the `fitting` blocks that its registers allow,
/// or among `grid` if that is fewer and not zero.
inline Teams teams_for(size_t multiprocessors, const SharedRoom& shared, int fitting, int grid,
                       int threads, size_t bytes_an_item) {
  const size_t blocks = std::max(grid > 0 ? std::min(grid, fitting) : fitting, 1);
  const size_t room = std::min(shared.in_all / blocks - shared.reserved, shared.a_block);
  return {multiprocessors, blocks * multiprocessors,
          std::clamp<size_t>(room / bytes_an_item, 1, threads)};
}

/// A job is one section of a few items' sheets, and takes a block that many `turns`. While
/// multiprocessors would idle, blocks share a job.
inline size_t sheet_blocks(size_t multiprocessors, size_t jobs, size_t turns, int threads) {
  const size_t wanted = enough(multiprocessors * 1024 / threads, jobs);
  return jobs * enough(turns, enough(turns, wanted));
}
