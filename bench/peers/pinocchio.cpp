// Times Pinocchio's inverse dynamics on one core. Usage: pinocchio URDF BATCH. Prints JSON.
#include <pinocchio/algorithm/rnea.hpp>
#include <pinocchio/parsers/urdf.hpp>

#include <algorithm>
#include <chrono>
#include <iostream>

int main(int, char** argv) {
  pinocchio::Model model;
  pinocchio::urdf::buildModel(argv[1], model);
  pinocchio::Data data(model);
  const int batch = std::stoi(argv[2]);
  const Eigen::MatrixXd q = Eigen::MatrixXd::Random(model.nq, batch);
  const Eigen::MatrixXd v = Eigen::MatrixXd::Random(model.nv, batch);
  const Eigen::MatrixXd a = Eigen::MatrixXd::Random(model.nv, batch);
  Eigen::MatrixXd tau(model.nv, batch);

  std::vector<std::chrono::duration<double, std::micro>> times(301);
  for (auto& time : times) {
    const auto start = std::chrono::steady_clock::now();
    for (int i = 0; i < batch; ++i) {
      tau.col(i) = pinocchio::rnea(model, data, q.col(i), v.col(i), a.col(i));
    }
    time = std::chrono::steady_clock::now() - start;
  }
  std::ranges::sort(times);

  const Eigen::IOFormat list(Eigen::FullPrecision, Eigen::DontAlignCols, "", ", ", "", "", "[",
                             "]");
  std::cout << R"({"kernel_us": )" << times[times.size() / 2].count() << R"(, "q": )"
            << q.col(0).format(list) << R"(, "v": )" << v.col(0).format(list) << R"(, "a": )"
            << a.col(0).format(list) << R"(, "tau": )" << tau.col(0).format(list) << "}\n";
}
