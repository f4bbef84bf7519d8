# What the scoreboard runs in, with the peers that it calls from Python.
channels:
  - conda-forge
dependencies:
  - python=3.12
  - numpy=2
  - pyyaml=6
  - matplotlib-base=3
  - xdotool
  - cuda-version=13.0
  - libnpp
  - eigen=3.4  # To build VAMP.
  - pip
  - pip:
      - torch==2.11.0
      - manipulapy==1.4.2
      - numba-cuda[cu13]
