#include <xsimd/xsimd.hpp>

#include "kernels/lanes/tile.hpp"

namespace kinescope::lanes {
namespace {

using Instructions = xsimd::fma3<xsimd::avx2>;

namespace f32 {
using Real = float;
#include "kernels/lanes/vector_queries.hpp"
}  // namespace f32

namespace f64 {
using Real = double;
#include "kernels/lanes/vector_queries.hpp"
}  // namespace f64

}  // namespace

void run_avx2(Query query, const Tile<float>& tile) { f32::run(query, tile); }
void run_avx2(Query query, const Tile<double>& tile) { f64::run(query, tile); }

}  // namespace kinescope::lanes
