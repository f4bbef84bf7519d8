# The linters that .ci/lint runs.
channels:
  - conda-forge
dependencies:
  - clang-tools=22
  - clang=22  # Holds the built-in headers that clang-tidy needs.
  - python=3.12
  - ruff=0
  - mypy=1
  - numpy=2
