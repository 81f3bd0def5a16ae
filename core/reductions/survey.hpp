#pragma once

#include <cstdint>
#include <optional>

#include <meltemi/core/fields/field.hpp>

// Like the other reductions, every rank must make these.
namespace meltemi {

/// One stored number of a field.
struct FieldIndex {
  int level = 0;      ///< From the bottom.
  int node = 0;       ///< In its element.
  int component = 0;  ///< Of a vector or struct.
  int element = 0;    ///< In the whole grid.
};

namespace impl {

template <class Real>
struct Surveyed {
  const GridData<Real>& grid;
  Strided<Real> numbers;
  Extents extents;
  int components;

  template <class Value, class Space>
  explicit Surveyed(const Field<Value, Space>& field)
      : grid(data_of(field.space().grid())),
        numbers(to_read(field).strided()),
        extents(field.space().extents()),
        components(components_of<Value>) {}

  [[nodiscard]] std::uint64_t hash() const;
  [[nodiscard]] std::optional<FieldIndex> first_not_finite() const;
  [[nodiscard]] double largest_magnitude() const;
};

}  // namespace impl

/// A hash of all of a field's bits and their places; independent of threads, tiling and ranks.
/// Waits for the device.
template <class Value, class Space>
std::uint64_t hash_of(const Field<Value, Space>& field) {
  return impl::Surveyed<typename Space::Real>(field).hash();
}

/// The first NaN or infinity in storage order. Waits for the device.
template <class Value, class Space>
std::optional<FieldIndex> first_not_finite(const Field<Value, Space>& field) {
  return impl::Surveyed<typename Space::Real>(field).first_not_finite();
}

/// The greatest absolute value of any stored number; NaN if any is. Waits for the device.
template <class Value, class Space>
double largest_magnitude(const Field<Value, Space>& field) {
  return impl::Surveyed<typename Space::Real>(field).largest_magnitude();
}

}  // namespace meltemi
