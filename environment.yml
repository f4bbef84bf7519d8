# Everything that building, running and testing Kinescope needs. ./run and ./test install it.
channels:
  - conda-forge
dependencies:
  # Toolchain
  - gxx_linux-64=14
  - cmake=4
  - ninja=1
  - ccache=4
  - pkg-config=0.29
  # CUDA. Kernels are compiled at run time, by NVRTC.
  - cuda-version=13.0
  - cuda-crt-dev_linux-64
  - cuda-cudart-dev
  - cuda-nvrtc-dev
  - cuda-nvtx-dev
  - cuda-profiler-api
  # These are loaded on first use.
  - libcublas-dev
  - libcusolver-dev
  - libcusparse-dev
  - libcudss=0.7
  # CPU back end
  - xbyak=7
  - xsimd=14
  - tbb-devel=2023
  - embree=4
  - eigen=5
  # Robots and files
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
  # Interface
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
  # Tests
  - catch2=3
  - cuda-nvcc-impl  # Builds the example on a generated header.
  - libcurand-dev  # The reference for random bits.
  # xacro, which is not on conda-forge
  - python=3.12
  - pyyaml=6
  - pip
  - pip:
      - xacro==2.1.1
