# The peers that bench/peers/build compiles against.
channels:
  - conda-forge
dependencies:
  - python=3.11
  - pinocchio=3.9
  - eigen
  - numpy
  - pyyaml
  - pip
  - pip:
      - grid-rbd==0.6.0
