// The steps that build a roadmap, each for one item. Both devices compile them.

/// Each milestone is joined to so many of those before it, as if they had come one at a time.
constexpr int edges_each = 8;
/// Distances are taken for so many milestones together.
constexpr int milestone_block = 16;

struct Survey {
  int width;         ///< Of a configuration.
  int probes_each;   ///< Along an edge.
  int first, count;  ///< The items of this launch.
  const float* box;  ///< Its lower side, then its upper.
  /// Blocks, each with a row for every coordinate.
  const float* milestones;
  /// For each milestone. It has itself in place of one that is missing, or that it cannot see.
  int* neighbours;
  float* trials;          ///< This launch's configurations to test, row by row.
  const float* collides;  ///< For each of those.
};

inline int place_of(int width, int milestone, int k) {
  return (milestone / milestone_block * width + k) * milestone_block + milestone % milestone_block;
}

/// An item is one coordinate of a sample.
inline void draw_sample(const Survey& survey, int item) {
  const int k = item % survey.width;
  const float share = random_share(unsigned(survey.first + item) * 0x9E3779B9U + 1);
  survey.trials[item] = survey.box[k] + share * (survey.box[survey.width + k] - survey.box[k]);
}

/// An item is a milestone. Its neighbours come nearest first.
inline void find_neighbours(const Survey& survey, int item) {
  const int own = survey.first + item;
  float least[edges_each];
  int nearest[edges_each];
  for (int rank = 0; rank < edges_each; ++rank) least[rank] = 3e38F, nearest[rank] = own;

  for (int first = 0; first < own; first += milestone_block) {
    float sums[milestone_block] = {};
    for (int k = 0; k < survey.width; ++k) {
      const float* row = survey.milestones + place_of(survey.width, first, k);
      const float value = survey.milestones[place_of(survey.width, own, k)];
      for (int j = 0; j < milestone_block; ++j) sums[j] += (row[j] - value) * (row[j] - value);
    }
    int nearer = 0;
    for (const float sum : sums) nearer += sum < least[edges_each - 1] ? 1 : 0;
    if (nearer == 0) continue;
    for (int j = 0; j < milestone_block; ++j) {
      if (first + j >= own || !(sums[j] < least[edges_each - 1])) continue;
      // Every index is a constant once this is unrolled, so a GPU keeps the list in registers.
      float sum = sums[j];
      int which = first + j;
      for (int rank = 0; rank < edges_each; ++rank) {
        const float kept_sum = least[rank];
        const int kept = nearest[rank];
        const bool is_nearer = sum < kept_sum;
        least[rank] = is_nearer ? sum : kept_sum;
        nearest[rank] = is_nearer ? which : kept;
        sum = is_nearer ? kept_sum : sum;
        which = is_nearer ? kept : which;
      }
    }
  }
  for (int rank = 0; rank < edges_each; ++rank)
    survey.neighbours[own * edges_each + rank] = nearest[rank];
}

/// An item is a probe, and `first` is an edge.
inline void place_probe(const Survey& survey, int item) {
  const int edge = survey.first + item / survey.probes_each;
  const float share = float(1 + item % survey.probes_each) / float(survey.probes_each + 1);
  for (int k = 0; k < survey.width; ++k) {
    const float from = survey.milestones[place_of(survey.width, edge / edges_each, k)];
    const float to = survey.milestones[place_of(survey.width, survey.neighbours[edge], k)];
    survey.trials[item * survey.width + k] = from + share * (to - from);
  }
}

/// An item is an edge.
inline void judge_edge(const Survey& survey, int item) {
  const int edge = survey.first + item;
  for (int probe = 0; probe < survey.probes_each; ++probe) {
    if (survey.collides[item * survey.probes_each + probe] != 0)
      survey.neighbours[edge] = edge / edges_each;
  }
}
