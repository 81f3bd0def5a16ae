#pragma once

#include <memory>
#include <span>
#include <string>
#include <vector>

#include <meltemi/layouts/launch/context.hpp>
#include <meltemi/layouts/storage/strided.hpp>
#include <meltemi/layouts/storage/value.hpp>

namespace meltemi {
namespace impl {

/// The elements to store, if that is more than the extents have. Given this, the extents may have none.
struct StoredElements {
  int count = 0;
};

/// The part of an Array that does not depend on its value type.
template <class Real>
struct Numbers {
  std::shared_ptr<void> memory;
  Strided<Real> strided;
  Extents extents;
  int components = 0;

  static Numbers allocate(const std::string& name, Extents extents, int components, int stored_elements);
  /// The numbers that such an array takes, with its padding.
  static std::size_t size_for(Extents extents, int components, int stored_elements);
  /// The same in memory of that size, which it does not own.
  static Numbers over(Real* memory, Extents extents, int components, int stored_elements);
  [[nodiscard]] Numbers level(int v) const;
  [[nodiscard]] Numbers column(int node, int h) const;
  [[nodiscard]] Numbers some_components(int first, int count) const;
  void read(void* values) const;
  void write(const void* values, std::size_t count) const;
  void copy_from(const Context& context, const Numbers& source) const;
  void clear(const Context& context) const;
};

/// Throws InputError unless the index is from 0 to count - 1.
void check_index(const char* what, int index, int count);

/// Throws unless an array without levels or without nodes has one of them.
Extents checked_shape(Extents extents, bool has_levels, bool has_nodes, int stored_elements);

}  // namespace impl

/// Values on the device, stored by component: v fastest, then node, component and h. Copies and views
/// share them.
template <class Value, bool HasLevels, bool HasNodes>
class Array {
  static_assert(impl::Storable<Value>,
                "A value must be a float, a double, a vector, or a plain struct of these in one precision.");

 public:
  /// The precision of its numbers.
  using Real = impl::RealOf<Value>;

  /// Allocates zeros. The name appears in error messages. The last parameter is the library's.
  Array(const std::string& name, Extents extents, impl::StoredElements stored_elements = {})
      : numbers_(impl::Numbers<Real>::allocate(
            name, impl::checked_shape(extents, HasLevels, HasNodes, stored_elements.count),
            impl::components_of<Value>, stored_elements.count)) {}

  /// Its size.
  [[nodiscard]] const Extents& extents() const { return numbers_.extents; }
  /// For kernels of your own.
  [[nodiscard]] const Strided<Real>& strided() const { return numbers_.strided; }

  /// A view of one level.
  [[nodiscard]] auto level(int v) const
    requires HasLevels
  {
    return Array<Value, false, HasNodes>(numbers_.level(v));
  }
  /// A view of one column.
  [[nodiscard]] auto column(int node, int h) const {
    return Array<Value, HasLevels, false>(numbers_.column(node, h));
  }
  /// A view of one number of each value.
  [[nodiscard]] auto component(int f) const {
    return Array<Real, HasLevels, HasNodes>(numbers_.some_components(f, 1));
  }
  /// A view of one member of each struct.
  template <class Member, std::same_as<Value> Struct>
  [[nodiscard]] auto member(Member Struct::* which) const {
    return Array<Member, HasLevels, HasNodes>(
        numbers_.some_components(impl::first_component(which), impl::components_of<Member>));
  }

  /// A copy on the host, in the order v, node, h.
  [[nodiscard]] std::vector<Value> values() const {
    std::vector<Value> result(extents().points());
    numbers_.read(result.data());
    return result;
  }
  /// The inverse of values().
  void set_values(std::span<const Value> values) const { numbers_.write(values.data(), values.size()); }
  /// Takes the values of another array of the same extents.
  void copy_from(const Context& context, const Array& source) const {
    numbers_.copy_from(context, source.numbers_);
  }

  // The rest is the library's.
  explicit Array(impl::Numbers<Real> numbers) : numbers_(std::move(numbers)) {}
  friend const impl::Numbers<Real>& numbers_of(const Array& array) { return array.numbers_; }

 private:
  impl::Numbers<Real> numbers_;
};

/// Levels over the nodes of spectral elements.
template <class Value>
using VIJFH = Array<Value, true, true>;
/// One level of spectral elements.
template <class Value>
using IJFH = Array<Value, false, true>;
/// One column, or many independent ones.
template <class Value>
using VF = Array<Value, true, false>;

}  // namespace meltemi
