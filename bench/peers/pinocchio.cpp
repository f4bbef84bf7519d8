// Times Pinocchio on one core. Usage: pinocchio URDF BATCH [--floating].
// Prints JSON, with the first sample so that results can be checked.
#include <pinocchio/algorithm/aba-derivatives.hpp>
#include <pinocchio/algorithm/aba.hpp>
#include <pinocchio/algorithm/centroidal.hpp>
#include <pinocchio/algorithm/crba.hpp>
#include <pinocchio/algorithm/energy.hpp>
#include <pinocchio/algorithm/joint-configuration.hpp>
#include <pinocchio/algorithm/kinematics-derivatives.hpp>
#include <pinocchio/algorithm/regressor.hpp>
#include <pinocchio/algorithm/rnea-derivatives.hpp>
#include <pinocchio/algorithm/rnea-second-order-derivatives.hpp>
#include <pinocchio/algorithm/rnea.hpp>
#include <pinocchio/parsers/urdf.hpp>

#include <algorithm>
#include <chrono>
#include <iostream>

namespace pin = pinocchio;

int main(int argc, char** argv) {
  pin::Model model;
  argc > 3 ? pin::urdf::buildModel(argv[1], pin::JointModelFreeFlyer(), model)
           : pin::urdf::buildModel(argv[1], model);
  pin::Data data(model);
  const int batch = std::stoi(argv[2]);
  Eigen::MatrixXd qs = Eigen::MatrixXd::Random(model.nq, batch);
  for (int i = 0; i < batch; ++i) pin::normalize(model, qs.col(i));
  const Eigen::MatrixXd vs = Eigen::MatrixXd::Random(model.nv, batch);
  const Eigen::MatrixXd thirds = Eigen::MatrixXd::Random(model.nv, batch);
  const Eigen::IOFormat list(Eigen::FullPrecision, Eigen::DontAlignCols, "", ", ", "", "", "[",
                             "]");

  // Results stay in its own workspace, so it is not charged for writing a batch of them.
  const char* separator = R"({"operations": [)";
  const auto measure = [&](const char* name, const auto& result, auto compute) {
    std::vector<std::chrono::duration<double, std::micro>> times(21);
    for (auto& time : times) {
      const auto start = std::chrono::steady_clock::now();
      for (int i = batch - 1; i >= 0; --i) compute(qs.col(i), vs.col(i), thirds.col(i));
      time = std::chrono::steady_clock::now() - start;
    }
    std::ranges::sort(times);
    std::cout << std::exchange(separator, ", ") << R"({"kernel": ")" << name
              << R"(", "kernel_us": )" << times[times.size() / 2].count() << R"(, "output": )"
              << Eigen::MatrixXd(result).reshaped().format(list) << "}";
  };
#define CALL(function, ...) \
  [&](const auto& q, const auto& v, const auto& x) { pin::function(model, data, __VA_ARGS__); }
#if ORDER == 2
  // Its four tensors, each with its first index running fastest.
  const int n = model.nv;
  Eigen::VectorXd all = Eigen::VectorXd::Zero(4 * n * n * n);
  const auto tensor = [&](int k) {
    return Eigen::TensorMap<Eigen::Tensor<double, 3>>(&all[k * n * n * n], n, n, n);
  };
  measure(
      "inverse-dynamics-hessian", all,
      CALL(ComputeRNEASecondOrderDerivatives, q, v, x, tensor(0), tensor(1), tensor(2), tensor(3)));
  pin::Data::Tensor3x of_pose(6, n, n);
  of_pose.setZero();
  measure("pose-hessian", Eigen::Map<Eigen::VectorXd>(of_pose.data(), of_pose.size()),
          [&](const auto& q, const auto&, const auto&) {
            pin::computeJointKinematicHessians(model, data, q);
            pin::getJointKinematicHessian(model, data, model.njoints - 1, pin::LOCAL_WORLD_ALIGNED,
                                          of_pose);
          });
#else
  measure("inverse-dynamics", data.tau, CALL(rnea, q, v, x));
  measure("forward-dynamics", data.ddq, CALL(aba, q, v, x, pin::Convention::WORLD));
  measure("forward-dynamics", data.ddq, CALL(aba, q, v, x, pin::Convention::LOCAL));
  measure("gravity", data.g, CALL(computeGeneralizedGravity, q));
  measure("nonlinear-effects", data.nle, CALL(nonLinearEffects, q, v));
  measure("mass-matrix", data.M, CALL(crba, q, pin::Convention::WORLD));
  measure("mass-matrix", data.M, CALL(crba, q, pin::Convention::LOCAL));
  measure("mass-matrix-inverse", data.Minv, CALL(computeMinverse, q));
  measure("coriolis", data.C, CALL(computeCoriolisMatrix, q, v));
  measure("centroidal", data.dAg, CALL(dccrba, q, v));
  measure("regressor", data.jointTorqueRegressor, CALL(computeJointTorqueRegressor, q, v, x));
  measure("inverse-dynamics-gradient", data.dtau_dq, CALL(computeRNEADerivatives, q, v, x));
  measure("forward-dynamics-gradient", data.ddq_dq, CALL(computeABADerivatives, q, v, x));
#endif

  std::cout << R"(], "q": )" << qs.col(0).format(list) << R"(, "v": )" << vs.col(0).format(list)
            << R"(, "third": )" << thirds.col(0).format(list) << "}\n";
}
