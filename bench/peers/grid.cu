// Times GRiD's operations at their best launch shapes, as `kinescope bench` times ours.
// Usage: grid-ROBOT BATCH. Prints JSON, with the first sample so that results can be checked.
#include <cuda_runtime.h>

#include <algorithm>
#include <chrono>
#include <cstdio>
#include <functional>
#include <random>
#include <tuple>
#include <vector>

// Its host functions wait after each launch, which a graph cannot hold and we do not charge it for.
#define cudaDeviceSynchronize() cudaSuccess
#include "grid.cuh"

namespace {

using namespace grid;

constexpr int row = NUM_JOINTS;  // It pads velocities to the width of q.
constexpr int n = NUM_VEL;
constexpr auto euler = IntegratorType::SEMI_IMPLICIT_EULER;
constexpr float g = -9.81F;
constexpr float dt = 0.001F;
const cudaStream_t stream = cudaStreamPerThread;

struct Operation {
  const char* name;
  int inputs;  ///< How many of q, v and a or tau.
  const float* output;
  int output_width;
  std::function<void(dim3 blocks, dim3 threads)> launch;
};

__global__ void empty() {}

template <class Work>
double median_us(int rounds, Work work) {
  std::vector<double> times(rounds);
  for (double& time : times) {
    const auto start = std::chrono::steady_clock::now();
    work();
    time =
        std::chrono::duration<double, std::micro>(std::chrono::steady_clock::now() - start).count();
  }
  std::ranges::sort(times);
  return times[times.size() / 2];
}

template <class Launch>
double replayed_us(int rounds, int launches, Launch launch) {
  cudaGraph_t graph = nullptr;
  cudaGraphExec_t replay = nullptr;
  gpuErrchk(cudaStreamBeginCapture(stream, cudaStreamCaptureModeRelaxed));
  for (int i = 0; i < launches; ++i) launch();
  gpuErrchk(cudaStreamEndCapture(stream, &graph));
  gpuErrchk(cudaGraphInstantiate(&replay, graph, 0));
  return median_us(rounds,
                   [&] {
                     gpuErrchk(cudaGraphLaunch(replay, stream));
                     gpuErrchk(cudaStreamSynchronize(stream));
                   }) /
         launches;
}

void print_row(const char* name, const float* values, int count) {
  std::printf("\"%s\": [%.9g", name, values[0]);
  for (int k = 1; k < count; ++k) std::printf(", %.9g", values[k]);
  std::printf("]");
}

// The arguments in brackets are template arguments, and the rest come before the batch.
#define TYPES(...) <float __VA_OPT__(, ) __VA_ARGS__>
#define LAUNCH(name, types, ...)                                                           \
  [=](dim3 blocks, dim3 threads) {                                                         \
    name##_compute_only TYPES types(data, model, __VA_ARGS__ __VA_OPT__(, ) batch, blocks, \
                                    threads);                                              \
  }

#if ORDER == 2
constexpr auto step_hessian = grid_plant::plant_step_hessian_kernel<float, euler>;
const size_t step_hessian_bytes = grid_plant::INTEGRATOR_HESSIAN_DYNAMIC_SHARED_MEM_BYTES<float>();

void allow_shared_memory() {
  init_grid_kernel_attr_end_effector_pose_hessian<float>();
  init_grid_kernel_attr_forward_dynamics_parameter_gradient<float>();
  ALLOW_IDSVA_SO<float>();
  init_grid_kernel_attr_fdsva_so<float>();
  gpuErrchk(cudaFuncSetAttribute(step_hessian, cudaFuncAttributeMaxDynamicSharedMemorySize,
                                 step_hessian_bytes));
}

/// Under our names.
std::vector<Operation> operations(gridData<float>* data, int batch) {
  const auto* model = init_robotModel<float>();
  constexpr int cube = n * n * n;
  // It has no host function for the step's, whose arrays the caller keeps.
  float* steps = nullptr;
  unsigned char* spare = nullptr;
  gpuErrchk(cudaMalloc(&steps, sizeof(float) * 18 * cube * batch));
  gpuErrchk(cudaMalloc(
      &spare, grid_plant::PLANT_HESSIAN_WORKSPACE_BYTES_PER_TIMESTEP<float>() * batch + 1));
  const auto launch_step = [=](dim3 blocks, dim3 threads) {
    const float* x = data->d_q_qd_u;
    step_hessian<<<blocks, grid_host_clamp_threads((const void*)step_hessian, threads),
                   step_hessian_bytes>>>(steps, spare, x, x + 2 * row, 3 * row, 3 * row, model, g,
                                         dt, batch);
  };
  return {
      {"pose-hessian", 1, data->d_end_effector_pose_hessian, 6 * n * n * NUM_EES,
       LAUNCH(end_effector_pose_hessian, ())},
      {"forward-dynamics-parameter-gradient", 3, data->d_dqdd_dpi, 10 * n * NUM_BODIES,
       LAUNCH(forward_dynamics_parameter_gradient, (), g)},
      {"inverse-dynamics-hessian", 3, data->d_idsva_so, 4 * cube, LAUNCH(idsva_so, (), g)},
      {"forward-dynamics-hessian", 3, data->d_df2, 4 * cube, LAUNCH(fdsva_so, (), g)},
      {"step-hessian", 3, steps, 18 * cube, launch_step},
  };
}
#else
void allow_shared_memory() {
  for (const auto allow :
       {init_grid_kernel_attr_inverse_dynamics<float>, init_grid_kernel_attr_minv<float>,
        init_grid_kernel_attr_forward_dynamics<float>, init_grid_kernel_attr_aba<float>,
        init_grid_kernel_attr_crba<float>, init_grid_kernel_attr_end_effector_pose<float>,
        init_grid_kernel_attr_inverse_dynamics_regressor<float>,
        init_grid_kernel_attr_generalized_gravity<float>,
        init_grid_kernel_attr_nonlinear_effects<float>,
        init_grid_kernel_attr_coriolis_matrix<float>, init_grid_kernel_attr_energy<float>,
        init_grid_kernel_attr_osc_inertia<float>, init_grid_kernel_attr_frame_jacobian<float>,
        init_grid_kernel_attr_frame_jacobian_dot<float>,
        init_grid_kernel_attr_cmm_time_variation<float>,
        init_grid_kernel_attr_inverse_dynamics_gradient<float>,
        init_grid_kernel_attr_forward_dynamics_gradient<float>}) {
    allow();
  }
  // Its own functions for these would compile all six integrators.
  constexpr auto size = cudaFuncAttributeMaxDynamicSharedMemorySize;
  gpuErrchk(cudaFuncSetAttribute(integrator_kernel<float, euler>, size,
                                 INTEGRATOR_DYNAMIC_SHARED_MEM_BYTES<float>()));
  gpuErrchk(cudaFuncSetAttribute(integrator_gradient_kernel<float, euler>, size,
                                 INTEGRATOR_DU_DYNAMIC_SHARED_MEM_BYTES<float>()));
}

/// Under our names. Where it has two ways, both are listed.
std::vector<Operation> operations(gridData<float>* data, int batch) {
  const auto* model = init_robotModel<float>();
  return {
      {"pose", 1, data->d_end_effector_pose, 6 * NUM_EES, LAUNCH(end_effector_pose, ())},
      {"jacobian", 1, data->d_frame_jacobian, 6 * n, LAUNCH(frame_jacobian, ())},
      {"jacobian-rate", 2, data->d_frame_jacobian_dot, 6 * n, LAUNCH(frame_jacobian_dot, ())},
      {"inverse-dynamics", 3, data->d_c, row, LAUNCH(inverse_dynamics, (true), g)},
      {"forward-dynamics", 3, data->d_qdd, row, LAUNCH(forward_dynamics, (), g)},
      {"forward-dynamics", 3, data->d_qdd, row, LAUNCH(aba, (), g)},
      {"gravity", 1, data->d_c, n, LAUNCH(generalized_gravity, (), g)},
      {"nonlinear-effects", 2, data->d_c, n, LAUNCH(nonlinear_effects, (), g)},
      {"mass-matrix", 1, data->d_M, n * n, LAUNCH(crba, (), g)},
      {"mass-matrix-inverse", 1, data->d_Minv, n * n, LAUNCH(minv, ())},
      {"coriolis", 2, data->d_coriolis, n * n, LAUNCH(coriolis_matrix, (), g)},
      {"energy", 2, data->d_energy, 3, LAUNCH(energy, (), g)},
      {"centroidal", 2, data->d_cmm_time_variation, 6 * n, LAUNCH(cmm_time_variation, ())},
      {"operational-inertia", 1, data->d_osc_inertia, 36, LAUNCH(osc_inertia, ())},
      {"regressor", 3, data->d_Y, 10 * n * NUM_BODIES, LAUNCH(inverse_dynamics_regressor, (), g)},
      {"inverse-dynamics-gradient", 3, data->d_dc_du, 2 * n * n,
       LAUNCH(inverse_dynamics_gradient, (true), g)},
      {"forward-dynamics-gradient", 3, data->d_df_du, 2 * n * n,
       LAUNCH(forward_dynamics_gradient, (), g)},
      {"step", 3, data->d_x_kp1, row + n, LAUNCH(integrator, (euler), g, dt)},
      {"step-gradient", 3, data->d_dAB, 6 * n * n, LAUNCH(integrator_gradient, (euler), g, dt)},
  };
}
#endif

/// Rows of q, v and a or tau, each `row` wide, and its three other arrangements of them.
void fill_inputs(gridData<float>& data, int batch) {
  float* inputs = data.h_q_qd_u;
  std::mt19937 random;
  std::generate_n(inputs, 3 * row * batch,
                  [&] { return std::uniform_real_distribution(-1.F, 1.F)(random); });
  for (float* q = inputs; row > n && q < inputs + 3 * row * batch; q += 3 * row) {
    const float length = std::hypot(std::hypot(q[3], q[4]), std::hypot(q[5], q[6]));
    for (int k = 3; k < 7; ++k) q[k] /= length;
  }
  const auto copy = [&](float* to, int first, int count) {
    gpuErrchk(cudaMemcpy2D(to, 4 * count * row, inputs + first * row, 12 * row, 4 * count * row,
                           batch, cudaMemcpyDefault));
  };
  copy(data.d_q_qd_u, 0, 3);
  copy(data.d_q_qd, 0, 2);
  copy(data.d_q, 0, 1);
  copy(data.d_qdd, 2, 1);
}

void measure(const Operation& operation, gridData<float>& data, int batch) {
  fill_inputs(data, batch);
  const int launches = std::clamp(20'000 / batch, 1, ORDER == 2 ? 2 : 40);
  std::tuple best{1e30, 0};
  for (const int threads : {32, 64, 96, 128, 192, 256, 352, 512}) {
    if (threads > MAX_PERF_LEVEL_THREADS) continue;
    const double time = replayed_us(2, launches, [&] { operation.launch(batch, threads); });
    best = std::min(best, {time, threads});
  }
  const auto launch = [&] { operation.launch(batch, std::get<1>(best)); };
  const bool is_slow = std::get<0>(best) > 1000;
  const int rounds = is_slow || batch > 10'000 ? 3 : 9;
  const double kernel_us = replayed_us(rounds, is_slow || batch > 1024 ? launches : 100, launch);

  // One copy each way of only what it needs, which is fewer than its own host functions make.
  const size_t given = size_t{4} * operation.inputs * row * batch;
  // Large batches are not compared with their copies.
  const size_t taken = size_t{4} * operation.output_width * (batch > 1024 ? 1 : batch);
  float* results = nullptr;
  gpuErrchk(cudaMallocHost(&results, taken));
  const double round_us = median_us(rounds, [&] {
    for (int i = 0; i < launches; ++i) {
      cudaMemcpyAsync(data.d_q_qd_u, data.h_q_qd_u, given, cudaMemcpyDefault, stream);
      launch();
      cudaMemcpyAsync(results, operation.output, taken, cudaMemcpyDefault, stream);
      gpuErrchk(cudaStreamSynchronize(stream));
    }
  });
  std::printf(R"({"kernel": "%s", "kernel_us": %g, "with_copies_us": %g, )", operation.name,
              kernel_us, round_us / launches);
  print_row("output", results, std::min(operation.output_width, n * n * n));
  std::printf("}");
  cudaFreeHost(results);
}

}  // namespace

int main(int, char** argv) {
  const int batch = std::atoi(argv[1]);
  allow_shared_memory();
  gridData<float>* data = init_gridData<float>(batch);

  const char* separator = R"({"operations": [)";
  for (const Operation& operation : operations(data, batch)) {
    std::printf("%s", std::exchange(separator, ", "));
    measure(operation, *data, batch);
  }
  const auto launch_empty = [&] { empty<<<1, 32, 0, stream>>>(); };
  const double empty_call_us = median_us(301, [&] {
    launch_empty();
    gpuErrchk(cudaStreamSynchronize(stream));
  });
  std::printf(R"(], "empty_us": %g, "empty_call_us": %g, )", replayed_us(9, 1000, launch_empty),
              empty_call_us);
  print_row("q", data->h_q_qd_u, row);
  std::printf(", ");
  print_row("v", data->h_q_qd_u + row, n);
  std::printf(", ");
  print_row("third", data->h_q_qd_u + 2 * row, n);
  std::puts("}");
}
