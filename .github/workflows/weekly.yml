# What is too dear to run on every change.
name: Weekly
on:
  schedule:
    - cron: '17 3 * * 1'
  workflow_dispatch:
permissions:
  contents: read
jobs:
  runner:
    strategy:
      fail-fast: false
      matrix:
        command:
          - make fuzz
          - make sanitize
          - sudo make fresh
          - MAMBA_EXE=$CONDA/bin/conda scripts/install-here && ~/.local/bin/warplab run examples/mandelbrot.cu
    runs-on: ubuntu-24.04
    timeout-minutes: 60
    steps:
      - uses: actions/checkout@v4
      # Ubuntu forbids the namespaces that the grader's sandbox needs.
      - run: sudo sysctl kernel.apparmor_restrict_unprivileged_userns=0
      - run: ${{ matrix.command }}
      - if: failure()
        uses: actions/upload-artifact@v4
        with:
          name: fuzzer-findings-${{ strategy.job-index }}
          path: build/corpus/*-*
          if-no-files-found: ignore
  aarch64:
    runs-on: ubuntu-24.04
    container: debian:12
    timeout-minutes: 60
    steps:
      - uses: actions/checkout@v4
      - run: apt-get update && apt-get install --yes make && make aarch64
  docker:
    runs-on: ubuntu-24.04
    timeout-minutes: 60
    steps:
      - uses: actions/checkout@v4
      - run: docker build --tag warplab .
      - run: docker run --rm --volume "$PWD/scripts:/scripts:ro" warplab /scripts/try-installed
  action:
    runs-on: ubuntu-24.04
    timeout-minutes: 30
    steps:
      - uses: actions/checkout@v4
      - uses: ./
        with:
          build: cmake -S tests/cli/projects/find_cuda -B build && cmake --build build
          arguments: -- ctest --test-dir build
