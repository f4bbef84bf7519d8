// A search as the kernels read it. The host fills these in, and both devices compile them.

struct QuestRecord {
  WorldRecord<float> world;
  const float* corners;  ///< Rows: the box's lower and upper sides, the start, and each goal.
  int is_plain;  ///< Whether the robot is spheres, and the scene is primitives. A check is then
                 ///< quick.
  int goal_count;
  unsigned seed;
  float domain;  ///< How far off a sample may be that draws a node which has been blocked.
};

/// One search for a quest. Several may race, and the one that needs the fewest checks wins.
struct Racer {
  int node_counts[2];  ///< Of the start's tree and of the goals'.
  int point_count;     ///< Of its path, once it has one.
  int bridge[2];       ///< The node of each tree at which that path joins them.
  int first_count;     ///< Of that path before it was shortened.
  int is_delivered;
  unsigned checks;
  unsigned draws;
  int attempts;       ///< At a shortcut.
  int is_done;        ///< With the present stage, or with its trees full.
  int is_exacting;    ///< Whether probes look inside the links' hulls, which is slow.
  int failed_proofs;  ///< Each makes probes finer.
  int is_eager;       ///< Whether each shortcut is proved as it is taken.
};

constexpr int most_points = 256;
constexpr int most_spans = 1024;
constexpr int most_racers = 256;
/// Nodes lie in blocks, each with a row for every coordinate and for these.
constexpr int block_nodes = 32;
enum NodeRow { parent_row, domain_row, node_rows };

/// Where things lie in a racer's memory, in floats.
struct RacerLayout {
  int width;     ///< Of a configuration.
  int capacity;  ///< Of a tree.

  constexpr int tree(int which) const { return which * capacity * (width + node_rows); }
  constexpr int in_tree(int node, int row) const {
    return node / block_nodes * block_nodes * (width + node_rows) + row * block_nodes +
           node % block_nodes;
  }
  constexpr int spans() const { return tree(2); }
  constexpr int path(int which) const {
    return spans() + 3 * (most_spans + block_nodes) + which * most_points * width;
  }
  constexpr int point(int which) const { return path(2) + which * width; }
  constexpr int size() const { return (point(4) + block_nodes) / block_nodes * block_nodes; }
};

/// After a search a path is handed over: as it is, shortened, or only if it can be proved.
enum class Stage { search, collect, shorten, prove };

/// Racers that a launch takes a little further.
struct Heat {
  const QuestRecord* quests;
  Racer* racers;
  float* memory;
  /// For each quest, the least of checks * `most_racers` + racer among those that have a path.
  unsigned* finishes;
  float* paths;  ///< Each winner's goes here, where the host can read it.
  int quest_count, racers_each;
  RacerLayout layout;
  Stage stage;
  unsigned horizon;  ///< A racer pauses once it has made so many checks.
  int is_trial;      ///< Whether the ends may be blocked, and a racer soon gives up.
  unsigned round;    ///< It changes the random numbers.
  float resolution;  ///< Points a radian, or zero to prove every point.
};

constexpr unsigned no_finish = ~0U;
