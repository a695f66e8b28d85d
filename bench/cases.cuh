// What each benchmark runs: its kernel, launch shape and data.
#pragma once

#include <algorithm>
#include <cstring>
#include <random>
#include <vector>

#include "kernels.cuh"
#include "unseen.h"
#include "unseen2.h"
#include "unseen3.h"

enum class Element { Float, Double, Unsigned };

struct Array {
  Element element;
  size_t count;

  size_t bytes() const { return count * (element == Element::Double ? 8 : 4); }
};

// A kernel's arguments are its inputs, its output and `n`.
struct Case {
  const char* name;
  const void* kernel;
  dim3 grid;
  dim3 block;
  std::vector<Array> inputs;
  Array output;
  int n;
};

inline std::vector<char> random_contents(const Array& array, std::mt19937& random) {
  std::vector<char> bytes(array.bytes());
  const auto fill = [&](auto next) {
    for (size_t i = 0; i < array.count; i++) {
      const auto value = next();
      std::memcpy(&bytes[i * sizeof value], &value, sizeof value);
    }
  };
  const auto fraction = [&] { return static_cast<double>(random() >> 8) / (1 << 24); };
  if (array.element == Element::Float) fill([&] { return static_cast<float>(fraction()); });
  if (array.element == Element::Double) fill(fraction);
  if (array.element == Element::Unsigned) fill([&] { return static_cast<unsigned>(random()); });
  return bytes;
}

inline Array floats(size_t count) { return {Element::Float, count}; }
inline Array doubles(size_t count) { return {Element::Double, count}; }
inline Array words(size_t count) { return {Element::Unsigned, count}; }

template <class Kernel>
Case line(const char* name, Kernel* kernel, int n, std::vector<Array> in, Array out) {
  return {name, reinterpret_cast<const void*>(kernel), dim3(n / kBlock), dim3(kBlock), in, out, n};
}

template <class Kernel>
Case square(const char* name, Kernel* kernel, int n, std::vector<Array> in, Array out) {
  const dim3 grid(n / kTile, n / kTile);
  return {name, reinterpret_cast<const void*>(kernel), grid, dim3(kTile, kTile), in, out, n};
}

// `shrink`, a power of two, divides the side of every square, and its square every length.
inline std::vector<Case> main_cases(int shrink) {
  const int million = (1 << 20) / shrink / shrink;
  const int small = std::max(512 / shrink, 4 * kTile), large = 2048 / shrink;
  const int bodies = std::max(4096 / shrink, kBlock);
  const Array long_vector = floats(16 * million);
  const Array matrix = floats(small * small);
  const Array image = floats(large * large);
  Case strided_histogram =
      line("histogram", histogram, 16 * million, {words(16 * million)}, words(kBlock));
  strided_histogram.grid = million / 1024;
  Case strided_scale = line("grid_stride", grid_stride, 16 * million, {long_vector}, long_vector);
  strided_scale.grid = million / 1024;
  return {
      line("saxpy", saxpy, 16 * million, {long_vector, long_vector}, long_vector),
      square("matmul_naive", matmul_naive, small, {matrix, matrix}, matrix),
      square("matmul_tiled", matmul_tiled, small, {matrix, matrix}, matrix),
      line("reduction", reduction, 16 * million, {long_vector}, floats(16 * million / kBlock)),
      square("transpose", transpose, large, {image}, image),
      square("stencil", stencil, large, {image}, image),
      strided_histogram,
      strided_scale,
      square("mandelbrot", mandelbrot, large / 2, {}, words(million)),
      line("gather", gather, million, {words(8 * million), floats(1 << 16)}, floats(million)),
      line("transcendental", transcendental, 2 * million, {floats(2 * million)},
           floats(2 * million)),
      line("gcd", gcd, million, {words(million), words(million)}, words(million)),
      line("nbody_double", nbody_double, bodies, {doubles(bodies), doubles(bodies)},
           doubles(bodies)),
      line("scan", scan, 4 * million, {words(4 * million)}, words(4 * million)),
      square("convolution", convolution, large, {image, floats(25)}, image),
  };
}

inline std::vector<Case> light_cases(int shrink) {
  const int million = (1 << 20) / shrink / shrink, some = 4 * million, many = 16 * million;
  return {
      line("invert", invert, many, {words(some)}, words(some)),
      line("grayscale", grayscale, many, {words(3 * some)}, floats(many)),
      line("scale4", scale4, some, {floats(many)}, floats(many)),
      line("reversal", reversal, many, {floats(many)}, floats(many)),
      line("hashing", hashing, many, {words(many)}, words(many)),
      line("sigmoid", sigmoid, some, {floats(some)}, floats(some)),
      line("sorting_step", sorting_step, some, {words(some)}, words(some)),
      line("sparse_product", sparse_product, million, {words(many), floats(many)}, floats(million)),
  };
}

inline Case on_grid(Case test, dim3 grid) {
  test.grid = grid;
  return test;
}

inline std::vector<Case> unseen_cases() {
  const int million = 1 << 20, pooled = 56 * 56 * 1024;
  const Array vector = floats(4 * million), matrix = floats(512 * 512);
  const Array cube = doubles(32 * 256 * 256);
  return {
      on_grid(line("softmax_rows", softmax_rows, 0, {vector}, vector), 4096),
      line("matrix_vector", matrix_vector, 2048, {vector, floats(2048)}, floats(2048)),
      on_grid(square("register_tiles", register_tiles, 512, {matrix, matrix}, matrix), {8, 8}),
      line("bitonic_block", bitonic_block, million, {words(million)}, words(million)),
      line("nearest_centre", nearest_centre, million, {vector, floats(128)}, words(million)),
      square("game_of_life", game_of_life, 2048, {words(million)}, words(million)),
      line("random_walk", random_walk, million / 2, {words(million)}, words(million / 2)),
      line("binary_search", binary_search, million, {words(million), words(4096)}, words(million)),
      square("heat_3d", heat_3d, 256, {cube}, cube),
      square("median_of_nine", median_of_nine, 1024, {floats(million)}, floats(million)),
      line("option_prices", option_prices, 4 * million, {vector, vector}, vector),
      line("max_pool", max_pool, pooled, {floats(4 * pooled)}, floats(pooled)),
      square("bilinear_turn", bilinear_turn, 2048, {vector}, vector),
      on_grid(line("count_matches", count_matches, 8 * million, {words(8 * million)}, words(33)),
              256),
      line("tiled_bodies", tiled_bodies, 8192, {floats(3 * 8192)}, floats(8192)),
  };
}

inline std::vector<Case> unseen2_cases() {
  const int million = 1 << 20, many = 4 * million;
  const Array vector = floats(many), rows = floats(3 * million), keys = words(million);
  return {
      on_grid(line("layer_norm", layer_norm, 0, {rows, floats(768)}, rows), 4096),
      square("sobel_bytes", sobel_bytes, 2048, {keys}, keys),
      square("shortest_paths", shortest_paths, 2048, {vector}, vector),
      line("edit_distance", edit_distance, million, {keys, keys}, keys),
      line("digit_counts", digit_counts, many, {words(many)}, words(many / 16)),
      square("ray_spheres", ray_spheres, 1024, {floats(96)}, floats(million)),
      line("butterflies", butterflies, million, {vector}, vector),
      line("embedding", embedding, 3 * million, {words(8192), floats(4096 * 384)}, rows),
      line("adam_step", adam_step, many, {vector, vector, vector}, vector),
      line("filter_with_halo", filter_with_halo, many, {vector, floats(31)}, vector),
      line("image_to_columns", image_to_columns, million, {floats(million)}, floats(9 * million)),
      line("collatz", collatz, million / 4, {}, words(million / 4)),
      line("checksums", checksums, million, {words(many)}, keys),
      line("particles_in_cells", particles_in_cells, many, {vector, vector}, words(1 << 16)),
      line("column_sums", column_sums, 8192, {floats(8 * million)}, floats(8192)),
  };
}

inline std::vector<Case> unseen3_cases() {
  const int million = 1 << 20, many = 4 * million, outputs = 62 * 62 * 64;
  const Array vector = floats(many), keys = words(million), bodies = floats(6 * million);
  const Array heads = floats(1024 * 64);
  return {
      square("plain_transpose", plain_transpose, 2048, {vector}, vector),
      line("move_bodies", move_bodies, million, {bodies}, bodies),
      line("modular_powers", modular_powers, million / 2, {keys}, keys),
      line("largest_by_key", largest_by_key, many, {words(many), words(many)}, words(4096)),
      line("follow_links", follow_links, million, {keys}, keys),
      line("permute", permute, many, {vector}, vector),
      line("tree_walk", tree_walk, million, {vector, floats(512)}, floats(million)),
      line("newton_roots", newton_roots, million, {doubles(million)}, doubles(million)),
      line("brighten", brighten, many, {words(3 * million)}, words(3 * million)),
      square("red_black_step", red_black_step, 2048, {vector}, vector),
      square("attention_scores", attention_scores, 1024, {heads, heads}, floats(million)),
      line("conv_layer", conv_layer, outputs, {floats(8 * 64 * 64), floats(64 * 72)},
           floats(outputs)),
      line("find_pattern", find_pattern, many, {words(million + 2)}, words(1)),
      line("block_ranks", block_ranks, million / 4, {floats(million)}, keys),
      line("gelu", gelu, many, {vector}, vector),
  };
}
