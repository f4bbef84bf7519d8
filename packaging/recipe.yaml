# packaging/build-package builds this. Its versions are those of environment.yml, as .ci/lint checks.
package:
  name: kinescope
  version: 0.1.0

source:
  path: ..

build:
  script:
    - unset CXXFLAGS CPPFLAGS LDFLAGS PIP_NO_INDEX
    - $PREFIX/bin/python -m pip install --no-deps xacro==2.1.1
    - >-
      cmake -S . -B build -G Ninja -DCMAKE_BUILD_TYPE=Release -DBUILD_TESTING=OFF
      -DCMAKE_PREFIX_PATH=$PREFIX -DCMAKE_INSTALL_PREFIX=$PREFIX
    - cmake --build build --target install --parallel $CPU_COUNT

requirements:
  build:
    - gxx_linux-64=14
    - cmake=4
    - ninja=1
    - pkg-config=0.29
    - sysroot_linux-64 2.34.*
  host:
    - cuda-version=13.0
    - cuda-crt-dev_linux-64
    - cuda-cudart-dev
    - cuda-nvrtc-dev
    - cuda-nvtx-dev
    - cuda-profiler-api
    - libcublas-dev
    - libcusolver-dev
    - libcusparse-dev
    - libcudss=0.7
    - xbyak=7
    - xsimd=14
    - tbb-devel=2023
    - embree=4
    - eigen=5
    - urdfdom=5
    - assimp=6
    - pugixml=1.15
    - meshoptimizer=1.0
    - yaml-cpp=0.8
    - nlohmann_json=3.12
    - yaml=0.2
    - rapidjson=1.1
    - libzip=1
    - zlib=1.3
    - zstd=1.5
    - libpng=1.6
    - libjpeg-turbo=3
    - xxhash=0.8
    - example-robot-data=4.4
    - cli11=2
    - glm=1.0
    - imgui=1.92.3
    - implot=0.17
    - glfw=3
    - epoxy=1.5
    - libegl-devel=1.7
    - libgl-devel=1.7
    - mesalib=26
    - font-ttf-ubuntu=0.83
    - python=3.12
    - pyyaml=6
    - pip
  # Most libraries add themselves, at the versions that were built against.
  run:
    - __glibc >=2.34
    - ${{ pin_compatible("console_bridge", upper_bound="x.x") }}
    - ${{ pin_compatible("cuda-version", upper_bound="x") }}
    - ${{ pin_compatible("libcudss", upper_bound="x.x") }}
    - ${{ pin_compatible("example-robot-data", upper_bound="x.x") }}
    - ${{ pin_compatible("meshoptimizer", upper_bound="x.x") }}
    - font-ttf-ubuntu
    - python
    - pyyaml
  ignore_run_exports:
    from_package: [cuda-nvtx-dev, glm]

tests:
  - script:
      - kinescope trajectory panda --group arm --to 0.5,-0.3,0,-2,0,2,0.8 -o move.csv
      - kinescope screenshot -o demo.png

about:
  summary: A workbench for robot dynamics, planning and sensing, on CUDA or the CPU
  license: Apache-2.0
  license_file: [LICENSE, third_party/README.md, third_party/licences/]
