# What packaging/build-package runs.
channels:
  - conda-forge
dependencies:
  - rattler-build=0
