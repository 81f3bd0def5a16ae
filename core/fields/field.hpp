#pragma once

#include <string>

#include <meltemi/core/fields/access.hpp>
#include <meltemi/core/spaces/grids.hpp>
#include <meltemi/core/values/arithmetic.hpp>
#include <meltemi/layouts/errors.hpp>
#include <meltemi/layouts/storage/array.hpp>
#include <meltemi/layouts/storage/host_shared.hpp>

namespace meltemi {
namespace impl {

/// The part of a Field that kernels use.
template <class Value, class Space>
class FieldHandle {
 public:
  FieldHandle() = default;
  FieldHandle(const Strided<typename Space::Real>& strided, const FieldRecord* record)
      : access_{strided, record} {}

  MELTEMI_INLINE friend const FieldAccess<Value, Space>& access_of(const FieldHandle& field) {
    return field.access_;
  }

 private:
  FieldAccess<Value, Space> access_;
};

}  // namespace impl

/// A value at each point of a space. A Field is a handle: its copies and views share its values, and `const`
/// protects the handle only. Kernels hold fields by value.
template <class ValueT, class SpaceT>
class Field : public impl::FieldHandle<ValueT, SpaceT> {
 public:
  using Value = ValueT;               ///< A number, a vector or a plain struct.
  using Space = SpaceT;               ///< The type of space().
  using Real = typename Space::Real;  ///< float or double.
  using Layout = Array<Value, Space::has_levels, Space::has_nodes>;  ///< The type of array().
  static_assert(impl::MadeOf<Value, Real>,
                "A field holds numbers, vectors or plain structs, all in the precision of its grid.");

  /// An empty field, to be replaced later.
  Field() = default;
  /// Allocates zeros. The name appears in error messages and profiles.
  explicit Field(const Space& space, const std::string& name = "unnamed field")
      : Field(space, Layout(name, space.extents(), impl::StoredElements{data_of(space.grid()).room}), name) {}

  /// Whether it has no space yet. The other members then throw InputError.
  [[nodiscard]] MELTEMI_INLINE bool empty() const { return access_of(*this).record == nullptr; }
  /// Where its values lie.
  [[nodiscard]] const Space& space() const { return details().space; }
  /// As given when it was made; a view has the name of its field.
  [[nodiscard]] const std::string& name() const { return details().record->name; }
  /// This rank's values on the device.
  [[nodiscard]] const Layout& array() const { return details().array; }

  /// A copy of this rank's share on the host, in the order v, node, h.
  [[nodiscard]] std::vector<Value> values() const { return array().values(); }
  /// The inverse of values().
  void set_values(std::span<const Value> values) const { array().set_values(values); }

  /// A view of one level, as a field on the surface.
  [[nodiscard]] auto level(int v) const { return view(space().grid().surface(), array().level(v)); }
  /// A view of one column of this rank.
  [[nodiscard]] auto column(int node, int h) const {
    return view(meltemi::Space<ColumnGrid<Real>, Space::position>(space().grid().column()),
                array().column(node, h));
  }
  /// A view of one number of each value.
  [[nodiscard]] auto component(int f) const { return view(space(), array().component(f)); }
  /// A view of one member of each struct.
  template <class Member, std::same_as<Value> Struct>
  [[nodiscard]] auto member(Member Struct::* which) const {
    return view(space(), array().member(which));
  }

 private:
  template <class, class>
  friend class Field;

  struct Details {
    Space space;
    Layout array;
    std::shared_ptr<const impl::FieldRecord> record;
  };
  struct Root {
    impl::FieldRecord record;
    Space space;
  };

  explicit Field(Details details)
      : impl::FieldHandle<Value, Space>(details.array.strided(), details.record.get()),
        details_(std::make_shared<const Details>(std::move(details))) {}
  Field(const Space& space, const Layout& array, const std::string& name)
      : Field(Details{space, array, new_record(space, array, name)}) {}

  static std::shared_ptr<const impl::FieldRecord> new_record(const Space& space, const Layout& array,
                                                             const std::string& name) {
    const auto& grid = data_of(space.grid());
    const auto root = std::make_shared<const Root>(
        Root{{name, &grid.identity, &grid, array.strided().data,
              array.strided().component_stride * sizeof(Real), impl::components_of<Value>},
             space});
    return {root, &root->record};
  }

  template <class ViewSpace, class ViewValue, bool Levels, bool Nodes>
  [[nodiscard]] auto view(const ViewSpace& space, const Array<ViewValue, Levels, Nodes>& array) const {
    using View = Field<ViewValue, ViewSpace>;
    return View(typename View::Details{space, array, details().record});
  }

  [[nodiscard]] const Details& details() const {
    if (empty()) throw InputError("This field is empty. Construct it from a space first.");
    return *details_.get();
  }

  impl::HostShared<Details> details_;
};

/// A field on the cell centres of a grid.
template <class Value, class Grid>
using CenterField = Field<Value, CenterSpace<Grid>>;
/// A field on its faces.
template <class Value, class Grid>
using FaceField = Field<Value, FaceSpace<Grid>>;
/// A field on its surface.
template <class Value, class Grid>
using SurfaceField = Field<Value, SurfaceSpace<Grid>>;

/// Allocates a field of zeros; by default of numbers in the grid's precision.
template <class Value = void, class Grid, Position P>
auto make_field(const Space<Grid, P>& space, const std::string& name = "unnamed field") {
  return Field<std::conditional_t<std::is_void_v<Value>, typename Grid::Real, Value>, Space<Grid, P>>(space,
                                                                                                      name);
}

namespace impl {
template <class T>
inline constexpr bool is_field = false;
template <class Value, class Space>
inline constexpr bool is_field<Field<Value, Space>> = true;
}  // namespace impl

}  // namespace meltemi
