#pragma once

#include <library_types.h>

#include <complex>
#include <memory>

#include "support/bits.h"

// Matrices whose type is known only at run time, so that a routine is written and compiled once.
namespace warplab::libraries {

using Type = cudaDataType;
using Complex = std::complex<double>;

// 0 for a type that has no arithmetic here.
u32 size_of(Type type);
bool is_complex(Type type);
bool is_double(Type type);
Type real_part_of(Type type);
// The widest type of its kind, real or complex.
inline Type widened(Type type) { return is_complex(type) ? CUDA_C_64F : CUDA_R_64F; }

// Steps count elements, and may be 0 or negative. A vector has one column.
struct View {
  std::byte* data = nullptr;
  Type type = CUDA_R_64F;
  i64 rows = 1;
  i64 columns = 1;
  i64 row_step = 1;
  i64 column_step = 0;
  // Elements are conjugated on their way out and in.
  bool conjugated = false;

  std::byte* at(i64 row, i64 column) const {
    return data + (row * row_step + column * column_step) * size_of(type);
  }
  View block(i64 row, i64 column, i64 height, i64 width) const {
    return {at(row, column), type, height, width, row_step, column_step, conjugated};
  }
  View column(i64 index) const { return block(0, index, rows, 1); }
  View some_rows(i64 first, i64 count) const { return block(first, 0, count, columns); }
  View transposed() const { return {data, type, columns, rows, column_step, row_step, conjugated}; }
  View conjugate(bool wanted = true) const {
    View changed = *this;
    changed.conjugated ^= wanted && is_complex(type);
    return changed;
  }
  View upside_down() const {
    return {at(rows - 1, 0), type, rows, columns, -row_step, column_step, conjugated};
  }
  bool empty() const { return rows <= 0 || columns <= 0; }

  Complex get(i64 row = 0, i64 column = 0) const;
  void set(Complex value, i64 row = 0, i64 column = 0) const;

  // Its first column. Doubles are for a real view only.
  void load(double* values) const;
  void load(Complex* values) const;
  void store(const double* values) const;
  void store(const Complex* values) const;
};

// A view of its own memory, by columns and without gaps.
class Matrix : public View {
 public:
  // Of zeros.
  Matrix(Type element, i64 height, i64 width = 1);
  Matrix(Type element, const View& source);

  template <class T>
  T* elements() const {
    return reinterpret_cast<T*>(data);
  }

 private:
  std::unique_ptr<std::byte[]> memory_;
};

// One addend of combine(). Without data it is left out, NaNs and all.
struct Term {
  Complex factor = 1;
  View view;
};

// As BLAS has it for beta: with a factor of 0, the view is not read.
inline Term unless_zero(Complex factor, const View& view) {
  return factor == 0.0 ? Term{} : Term{factor, view};
}

// `to` becomes their sum, rounded once. A term may be `to` itself.
void combine(const View& to, const Term& first, const Term& second = {});
// Converts between types, and keeps every bit within one.
void assign(const View& to, const View& from);
void swap_contents(const View& a, const View& b);

// Calls `body` with a value of double or of Complex.
template <class Body>
auto with_number(bool complex, Body body) {
  return complex ? body(Complex{}) : body(0.0);
}

}  // namespace warplab::libraries
