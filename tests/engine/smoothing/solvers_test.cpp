#include <random>

#include "engine/motion/move_timer.hpp"
#include "engine/scene/scene_file.hpp"
#include "engine/smoothing/path_factors.hpp"
#include "kernels/linalg/conjugate_gradients.hpp"
#include "kernels/linalg/cudss.hpp"
#include "kernels/linalg/normal_equations.hpp"
#include "tests/support/devices.hpp"

namespace kinescope::test {
namespace {

using namespace linalg;
using Vector = std::vector<double>;
using Dense = std::vector<Vector>;

Vector fetched(const TypedBuffer<double>& buffer) {
  Vector values(buffer.size());
  buffer.copy_to(values);
  return values;
}

Vector random_vector(size_t count, unsigned seed) {
  std::mt19937 random(seed);
  Vector values(count);
  for (double& value : values) value = std::uniform_real_distribution(-1.0, 1.0)(random);
  return values;
}

/// By Gaussian elimination.
Vector dense_solve(Dense a, Vector b) {
  const size_t n = b.size();
  for (size_t i = 0; i < n; ++i) {
    for (size_t row = i + 1; row < n; ++row) {
      if (a[row][i] == 0) continue;
      const double share = a[row][i] / a[i][i];
      for (size_t k = i; k < n; ++k) a[row][k] -= share * a[i][k];
      b[row] -= share * b[i];
    }
  }
  for (size_t i = n; i-- > 0;) {
    for (size_t k = i + 1; k < n; ++k) b[i] -= a[i][k] * b[k];
    b[i] /= a[i][i];
  }
  return b;
}

/// Each block is tied to the next two, and some to far ones, by a random rank-one term.
Dense random_system(size_t blocks, size_t width, unsigned seed) {
  Dense a(blocks * width, Vector(blocks * width));
  const auto tie = [&](size_t one, size_t other) {
    const Vector row = random_vector(2 * width, ++seed);
    const auto at = [&](size_t i) { return (i < width ? one : other) * width + i % width; };
    for (size_t i = 0; i < row.size(); ++i) {
      for (size_t k = 0; k < row.size(); ++k) a[at(i)][at(k)] += row[i] * row[k];
    }
  };
  for (size_t i = 0; i < blocks; ++i) {
    for (const size_t gap : {1, 2, i % 3 == 0 ? 11 : 1}) tie(i, (i + gap) % blocks);
  }
  for (size_t i = 0; i < a.size(); ++i) a[i][i] += 0.05;
  return a;
}

void set_values(SparseMatrix& matrix, const Dense& a) {
  const SparsePattern& pattern = matrix.pattern();
  const int tile = pattern.tile;
  Vector values;
  for (int row = 0; row < pattern.rows() / tile; ++row) {
    for (int at = pattern.offsets[row]; at < pattern.offsets[row + 1]; ++at) {
      for (int i = 0; i < tile * tile; ++i)
        values.push_back(a[row * tile + i / tile][pattern.columns[at] * tile + i % tile]);
    }
  }
  matrix.values.upload(values);
}

SparseMatrix sparse_of(const Dense& a, int tile, int bandwidth, const Stream& stream) {
  SparsePattern pattern{.tile = tile};
  for (size_t row = 0; row < a.size(); row += tile) {
    for (size_t column = 0; column < a.size(); column += tile) {
      if (a[row][column] != 0) pattern.columns.push_back(column / tile);
    }
    pattern.offsets.push_back(pattern.columns.size());
  }
  SparseMatrix matrix(stream, pattern, bandwidth);
  set_values(matrix, a);
  return matrix;
}

/// On the CPU, conjugate gradients get a product of ours in place of cuSPARSE's.
std::unique_ptr<LinearSolver> solver_for(SparseSolver solver, Reordering reordering,
                                         const SparseMatrix& matrix) {
  if (!is_iterative(solver) || matrix.stream().device() == Device::cuda)
    return make_solver(solver, reordering, matrix, {});
  return std::make_unique<ConjugateGradients>(
      matrix, KernelConfig{}, [view = matrix.view()](const double* x, double* y) {
        for (int row = 0; row < view.rows; ++row) {
          y[row] = 0;
          view.along_row(row, [&](int column, int at) { y[row] += view.values[at] * x[column]; });
        }
      });
}

void check_random_systems(SparseSolver kind, Reordering reordering, Device device) {
  const Stream stream(device);
  for (const auto& [blocks, width] : {std::pair{3, 2}, {29, 1}, {37, 5}}) {
    CAPTURE(to_string(kind), to_string(reordering), blocks, width);
    Dense a = random_system(blocks, width, 1);
    SparseMatrix matrix =
        sparse_of(a, kind == SparseSolver::cg_blocks ? width : 1, 2 * width, stream);
    const auto solver = solver_for(kind, reordering, matrix);
    const Vector b = random_vector(a.size(), 2);
    const auto given = copy_on(stream, b);
    const auto x = zeros_on(stream, b.size());
    // A solver outlives a change of values, and a matrix that it has refused.
    for (const unsigned seed : {100, 5000}) {
      a = random_system(blocks, width, seed);
      set_values(matrix, a);
      REQUIRE(solver->solve(given.data(), x.data()).is_solved);
      CHECK(relative_error(fetched(x), dense_solve(a, b)) < 1e-8);
      a[2][2] = -100;
      set_values(matrix, a);
      CHECK_FALSE(solver->solve(given.data(), x.data()).is_solved);
    }
  }
}

/// Eliminating the hub of a star early would fill the whole matrix.
void check_order(SparseSolver kind, Device device) {
  constexpr int hub = 150;
  Dense a(200, Vector(200));
  for (size_t i = 0; i < a.size(); ++i) {
    a[i][hub] = a[hub][i] = 1;
    a[i][i] = 300;
  }
  const SparseMatrix matrix = sparse_of(a, 1, 1, Stream(device));
  CHECK(make_solver(kind, Reordering::natural, matrix, {})->order()[hub] == hub);
  for (const Reordering reordering : {Reordering::minimum_degree, Reordering::nested_dissection}) {
    const std::vector<int> order = make_solver(kind, reordering, matrix, {})->order();
    CAPTURE(to_string(reordering), order);
    CHECK(std::set(order.begin(), order.end()).size() == a.size());
    CHECK(std::ranges::find(order, hub) - order.begin() >= 198);
  }
}

/// A Panda that sweeps through the shelf's side and past a stop, with every kind of factor at work.
struct RealPath {
  static Workspace scenario() {
    Workspace made(load_robot("panda", {.visuals = false}));
    made.choose_group(0);
    made.scene = load_scene("shelf", *made.robot, {});
    made.move.start = {0.3, 0.3, 0, -1.6, 0, 1.9, 0.8, 0.02};
    made.move.waypoints = {{{1.3, 0.45, 0.1, -1.5, 0.2, 2, 3.1, 0.02}}};
    made.move.goal = {2.6, 0.1, 0, -1.9, 0, 1.9, 0.8, 0.02};
    made.smoothing.margin = 0.05;
    made.smoothing.weights = {2, 3, 0.5, 5};
    return made;
  }

  smoothing::Knots jittered() const {
    smoothing::Knots laid = smoothing::lay_knots(workspace, timed, 25);
    const Vector noise = random_vector(laid.q.size(), 3);
    for (size_t i = laid.positions; i + laid.positions < laid.q.size(); ++i)
      laid.q[i] += 0.01 * noise[i];
    return laid;
  }

  explicit RealPath(Device device) : factors(workspace, knots, {.device = device}) {
    factors.linearise();
  }

  Vector residuals(size_t kind) const { return fetched(factors.blocks()[kind].residuals()); }

  /// The whole of one kind's Jacobian.
  Dense jacobian(size_t kind) const {
    Vector blocks = fetched(factors.blocks()[kind].blocks());
    const FactorView view{factors.blocks()[kind].view().shape, nullptr, blocks.data()};
    const auto [rows, width, reach, is_diagonal] = view.shape;
    const int count = knots.count();
    Dense whole(count * rows, Vector(count * width));
    for (int row = 0; row < count * rows; ++row) {
      for (int column = 0; column < count * width; ++column) {
        if (std::abs(row / rows - column / width) > reach) continue;
        const double* block = view.block(row / rows, column / width);
        const int r = row % rows;
        const int j = column % width;
        whole[row][column] = !is_diagonal ? block[r * width + j] : r == j ? block[j] : 0;
      }
    }
    return whole;
  }

  Workspace workspace = scenario();
  TimedMove timed = MoveTimer(workspace, {}).time(workspace);
  smoothing::Knots knots = jittered();
  smoothing::PathFactors factors;
};

void check_real_path(std::initializer_list<SparseSolver> kinds, Device device) {
  constexpr double damping = 0.01;
  const RealPath path(device);
  const size_t unknowns = path.knots.count() * path.knots.joints.size();
  Dense a(unknowns, Vector(unknowns));
  Vector b(unknowns);
  for (size_t i = 0; i < unknowns; ++i) a[i][i] = damping;
  for (size_t kind = 0; kind < path.factors.blocks().size(); ++kind) {
    const Vector residuals = path.residuals(kind);
    for (size_t r = 0; const Vector& row : path.jacobian(kind)) {
      for (size_t i = 0; i < unknowns; ++i) {
        b[i] -= row[i] * residuals[r];
        for (size_t k = 0; row[i] != 0 && k < unknowns; ++k) a[i][k] += row[i] * row[k];
      }
      ++r;
    }
  }
  const Stream& stream = path.factors.stream();
  for (const SparseSolver kind : kinds) {
    CAPTURE(to_string(kind));
    NormalEquations equations(stream, {}, path.factors.blocks(), kind != SparseSolver::cg_blocks);
    equations.assemble();
    equations.damp(7);
    equations.damp(damping);
    const auto x = zeros_on(stream, unknowns);
    const SolveReport report = solver_for(kind, Reordering::automatic, equations.matrix())
                                   ->solve(equations.downhill().data(), x.data());
    CHECK(report.is_solved);
    CHECK(report.iterations <= 3);
    CHECK(relative_error(fetched(x), dense_solve(a, b)) < 1e-8);
  }
}

DEVICE_TEST("Sparse solvers agree with a dense solve on random block systems") {
  for (const Reordering reordering : reorderings)
    check_random_systems(SparseSolver::eigen, reordering, device);
  for (const SparseSolver kind : {SparseSolver::cg_csr, SparseSolver::cg_blocks})
    check_random_systems(kind, Reordering::automatic, device);
  check_order(SparseSolver::eigen, device);
}

DEVICE_TEST("Sparse solvers agree with a dense solve on a real path's equations") {
  check_real_path({SparseSolver::eigen, SparseSolver::cg_csr, SparseSolver::cg_blocks}, device);
}

TEST_CASE("cuDSS agrees with a dense solve, and takes its memory from our pool", "[gpu]") {
  const Device device = available(Device::cuda);
  if (const std::string why = why_unavailable(SparseSolver::cudss, device); !why.empty()) SKIP(why);
  for (const Reordering reordering : reorderings)
    check_random_systems(SparseSolver::cudss, reordering, device);
  check_real_path({SparseSolver::cudss}, device);
  check_order(SparseSolver::cudss, device);

  const Stream stream(device, {.pool = MemoryPool(0)});
  const SparseMatrix matrix = sparse_of(random_system(37, 5, 1), 1, 10, stream);
  const auto b = zeros_on(stream, 185);
  const size_t before = stream.pool().used_bytes();
  auto solver = make_solver(SparseSolver::cudss, Reordering::automatic, matrix, {});
  CHECK(solver->solve(b.data(), b.data()).is_solved);
  CHECK(stream.pool().used_bytes() > before + matrix.pattern().value_count() / 2 * sizeof(double));
  solver.reset();
  stream.synchronize();
  CHECK(stream.pool().used_bytes() == before);
}

TEST_CASE("Conjugate gradients say when they have not converged") {
  const Stream stream(Device::cpu);
  const SparseMatrix matrix = sparse_of(random_system(37, 5, 1), 1, 10, stream);
  const auto solver = solver_for(SparseSolver::cg_csr, Reordering::automatic, matrix);
  const Vector b = random_vector(185, 2);
  Vector x(b.size());
  const int needed = solver->solve(b.data(), x.data()).iterations;
  REQUIRE(needed > 5);
  dynamic_cast<ConjugateGradients&>(*solver).most_iterations = needed - 1;
  CHECK_FALSE(solver->solve(b.data(), x.data()).is_solved);
}

DEVICE_TEST("A path's Jacobian blocks match finite differences") {
  constexpr double h = 1e-5;
  RealPath path(device);
  const size_t width = path.knots.joints.size();
  std::vector<Dense> jacobians;
  for (size_t kind = 0; kind < path.factors.blocks().size(); ++kind) {
    jacobians.push_back(path.jacobian(kind));
    CHECK(std::ranges::any_of(path.residuals(kind), [](double r) { return r != 0; }));
  }
  for (size_t j = 0; j < width; ++j) {
    // One joint of every knot but the ends, each by its own amount.
    Vector way = random_vector(path.knots.count() * width, j);
    for (size_t i = 0; i < way.size(); ++i)
      way[i] *= i % width == j && i >= width && i + width < way.size() ? 1 : 0;
    const auto step = copy_on(path.factors.stream(), way);
    for (size_t kind = 0; kind < jacobians.size(); ++kind) {
      path.factors.linearise(step.data(), h);
      const Vector ahead = path.residuals(kind);
      path.factors.linearise(step.data(), -h);
      const Vector behind = path.residuals(kind);
      for (size_t r = 0; r < ahead.size(); ++r) {
        const double slope =
            std::inner_product(way.begin(), way.end(), jacobians[kind][r].begin(), 0.0);
        CAPTURE(j, kind, r, slope);
        const double tolerance = kind == smoothing::PathFactors::clearance ? 0.3 : 1e-6;
        REQUIRE(std::abs((ahead[r] - behind[r]) / (2 * h) - slope) < tolerance);
      }
    }
  }
}

TEST_CASE("NVRTC compiles the steps of smoothing, and our cuDSS is the version that we declare") {
  for (const CompileRequest& source :
       {Loops::cuda_source(smoothing::factors_text), NormalEquations::cuda_source(),
        ConjugateGradients::cuda_source()})
    CHECK(compile_to_cubin(source).find("loop_") != std::string::npos);
  if (!cuda_info().usable()) CHECK_NOTHROW(cudss());
}

}  // namespace
}  // namespace kinescope::test
