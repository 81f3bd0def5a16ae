#pragma once

#include <Kokkos_Core.hpp>

#include <meltemi/core/fields/bundle.hpp>
#include <meltemi/layouts/storage/foreign.hpp>

// Fields and other people's code. A bundle's members count as components.
namespace meltemi {
namespace impl {

template <Stores F>
Numbers<typename F::Real> numbers_in(const F& field) {
  if constexpr (is_bundle<F>) {
    return numbers_of(field);
  } else {
    return numbers_of(to_read(field));
  }
}

}  // namespace impl

/// A field's numbers on the device, by level, node, component and element.
template <class Real>
using KokkosView = Kokkos::View<Real****, Kokkos::LayoutStride, Kokkos::MemoryUnmanaged>;

/// This rank's numbers of a field, a view or a bundle, without a copy. It does not keep them alive.
template <impl::Stores F>
KokkosView<typename F::Real> kokkos_view(const F& field) {
  const auto numbers = impl::numbers_in(field);
  access_of(field).record->contents->expose();
  const auto& [levels, nodes, elements] = numbers.extents;
  const auto& strided = numbers.strided;
  // A stride of zero is not valid, even along an axis of one.
  const std::size_t element_stride =
      std::max<std::size_t>(strided.element_bytes / sizeof(typename F::Real),
                            std::size_t{1} * strided.component_stride * numbers.components);
  return KokkosView<typename F::Real>(
      strided.data, Kokkos::LayoutStride(levels, 1, nodes, strided.node_stride, numbers.components,
                                         strided.component_stride, elements, element_stride));
}

/// How a field lies in memory. Component f at a point is number
///   first + v + node · node_stride + f · component_stride + h · element_stride.
struct StorageLayout {
  std::size_t size;   ///< In numbers. Those that hold no value are the library's: padding, and halos.
  std::size_t first;  ///< Like the strides, in numbers.
  std::size_t node_stride;
  std::size_t component_stride;
  std::size_t element_stride;
};

/// What field_over() needs on this rank.
template <class Value = void, class Grid, Position P>
StorageLayout storage_layout(const Space<Grid, P>& space) {
  using Real = typename Grid::Real;
  constexpr int components = impl::components_of<std::conditional_t<std::is_void_v<Value>, Real, Value>>;
  const Extents extents = space.extents();
  const std::size_t column = impl::padded_levels(extents.levels);
  return {impl::Numbers<Real>::size_for(extents, components, data_of(space.grid()).stored_elements),
          impl::guard_numbers, column, column * extents.nodes, column * extents.nodes * components};
}

/// A field in the caller's memory, which lies on the device and must outlive the field. It keeps the values
/// that are there.
template <class Value = void, class Grid, Position P>
auto field_over(const Space<Grid, P>& space, std::span<typename Grid::Real> memory,
                const std::string& name = "unnamed field") {
  using Real = typename Grid::Real;
  using Result = decltype(make_field<Value>(space));
  if (const std::size_t size = storage_layout<Value>(space).size; memory.size() < size) {
    throw InputError("'" + name + "' needs " + std::to_string(size) + " numbers, but its memory has " +
                     std::to_string(memory.size()) + ". Lay it out as storage_layout() says.");
  }
  const Result field(space,
                     typename Result::Layout(impl::Numbers<Real>::over(
                         memory.data(), space.extents(), impl::components_of<typename Result::Value>,
                         data_of(space.grid()).stored_elements)),
                     name);
  access_of(field).record->contents->expose();
  return field;
}

/// Copies this rank's values of a field, a view or a bundle to a (column, level) array.
template <impl::Stores F>
void copy_to_fortran(const F& field, std::span<typename F::Real> array, const FortranLayout& layout = {}) {
  const auto numbers = impl::numbers_in(field);
  impl::before_read(access_of(field).use());
  impl::copy_to_fortran(field.space().grid().context(), numbers, array, layout);
}

/// The inverse of copy_to_fortran().
template <impl::Stores F>
void copy_from_fortran(const F& field, std::span<const typename F::Real> array,
                       const FortranLayout& layout = {}) {
  const auto numbers = impl::numbers_in(field);
  impl::before_write(access_of(field).use());
  impl::copy_from_fortran(field.space().grid().context(), numbers, array, layout);
}

}  // namespace meltemi
