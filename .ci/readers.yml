# The readers that .ci/other-readers opens exports with.
channels:
  - conda-forge
dependencies:
  - python=3.12
  - numpy=2
  - scipy=1
  - pandas=3
  - pyyaml=6
  - pillow=12
  - plyfile=1
  - rosbags=0.11
  - pip
  - pip:  # conda-forge lacks these.
      - mcap>=1.6,<2
      - mcap-ros2-support>=0.6,<1
      - pypcd4>=1.4,<2
