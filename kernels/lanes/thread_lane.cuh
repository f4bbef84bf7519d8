// A GPU's thread as one lane.

using Number = Real;
using Mask = bool;
constexpr int lane_count = 1;
constexpr int row_stride = 1;

inline Real load_lanes(const Real* row) { return *row; }
inline void store_lanes(Real* row, Real value) { *row = value; }
