#pragma once

#include <string>

#include <meltemi/core/fields/access.hpp>
#include <meltemi/core/spaces/grids.hpp>
#include <meltemi/core/values/arithmetic.hpp>
#include <meltemi/layouts/errors.hpp>
#include <meltemi/layouts/storage/array.hpp>
#include <meltemi/layouts/storage/owner.hpp>

namespace meltemi {

template <class Value, class Space, class Whole>
class FieldView;

namespace impl {

template <class Access>
class Handle {
 public:
  Handle() = default;
  MELTEMI_INLINE Handle(const Access& access, const Counted* details) : access_(access), owner_(details) {}

  MELTEMI_INLINE friend const Access& access_of(const Handle& field) { return field.access_; }
  MELTEMI_INLINE friend const Counted* owned_by(const Handle& field) { return field.owner_.get(); }

 private:
  Access access_;
  Owner owner_;
};

/// A field, a view or a bundle.
template <class T>
concept Stores = requires(const T& field) { access_of(field); };

template <class F>
using AccessOf = std::remove_cvref_t<decltype(access_of(std::declval<const F&>()))>;

}  // namespace impl

/// A value at each point of a space. A Field is a handle: its copies and views share its values, and `const`
/// protects the handle only. Kernels hold fields by value.
template <class ValueT, class SpaceT>
class Field : public impl::Handle<impl::FieldAccess<ValueT, SpaceT>> {
  using Handle = impl::Handle<impl::FieldAccess<ValueT, SpaceT>>;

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
  [[gnu::noinline]] explicit Field(const Space& space, const std::string& name = "unnamed field")
      : Field(space,
              Layout(name, space.extents(), impl::StoredElements{data_of(space.grid()).stored_elements}),
              name) {}

  /// Whether it has no space yet. The other members then throw InputError.
  [[nodiscard]] MELTEMI_INLINE bool empty() const { return access_of(*this).record == nullptr; }
  /// Where its values lie.
  [[nodiscard]] const Space& space() const { return details().space; }
  /// As given when it was made; a view has the name of its field.
  [[nodiscard]] const std::string& name() const { return details().record.name; }
  /// This rank's values on the device.
  [[nodiscard]] const Layout& array() const {
    details().record.contents->expose();
    return details().array;
  }

  /// A copy of this rank's share on the host, in the order v, node, h.
  [[nodiscard]] std::vector<Value> values() const { return to_read(*this).values(); }
  /// The inverse of values().
  void set_values(std::span<const Value> values) const { to_write(*this).set_values(values); }

  /// A view of one level, as a field on the surface.
  [[nodiscard]] auto level(int v) const {
    impl::FieldRecord record = details().record;
    record.place.position = Space::position;
    record.place.level = v;
    return cut(view(space().grid().surface(), details().array.level(v), record));
  }
  /// A view of one column of this rank.
  [[nodiscard]] auto column(int node, int h) const {
    impl::FieldRecord record = details().record;
    const auto array = details().array.column(node, h);
    if (record.place.node < 0) {
      record.place.node = node;
      record.place.element = h;
    }
    const auto field =
        view(meltemi::Space<ColumnGrid<Real>, Space::position>(space().grid().column()), array, record);
    if constexpr (Space::has_nodes) {
      return cut(field);
    } else {
      return field;
    }
  }
  /// A view of one number of each value.
  [[nodiscard]] auto component(int f) const {
    impl::FieldRecord record = details().record;
    if (impl::follows_element_axes<Value> && f < 2) record.along_element_axis = true;
    return view(space(), details().array.component(f), record);
  }
  /// A view of one member of each struct.
  template <class Member, std::same_as<Value> Struct>
  [[nodiscard]] auto member(Member Struct::* which) const {
    return view(space(), details().array.member(which), details().record);
  }

  // The rest is the library's.
  Field(const Space& space, const Layout& array, const std::string& name)
      : Field(*new Details(space, array, name, data_of(space.grid()), numbers_of(array))) {}
  [[gnu::noinline]] Field(const Space& space, const Layout& array, const impl::FieldRecord& record)
      : Field(*new Details(space, array, record)) {}
  /// For use inside a kernel.
  MELTEMI_INLINE explicit Field(const impl::FieldAccess<Value, Space>& access) : Handle(access, nullptr) {}

  /// Unlike array(), these two say that the use ends with the next launch.
  friend const Layout& to_read(const Field& field) {
    const Layout& array = field.details().array;
    impl::before_read(access_of(field).use());
    return array;
  }
  friend const Layout& to_write(const Field& field) {
    const Layout& array = to_read(field);
    impl::before_write(access_of(field).use());
    return array;
  }

 private:
  struct Details final : impl::Recorded {
    template <class... ForRecord>
    Details(const Space& its_space, const Layout& its_array, const ForRecord&... for_record)
        : Recorded(for_record...), space(its_space), array(its_array) {}
    [[gnu::cold]] ~Details() override = default;
    Space space;
    Layout array;
  };

  explicit Field(const Details& details) : Handle({details.array.strided(), &details.record}, &details) {}

  template <class ViewSpace, class ViewValue, bool Levels, bool Nodes>
  static auto view(const ViewSpace& space, const Array<ViewValue, Levels, Nodes>& array,
                   const impl::FieldRecord& record) {
    return Field<ViewValue, ViewSpace>(space, array, record);
  }
  template <class ViewSpace>
  static auto cut(const Field<Value, ViewSpace>& field) {
    return FieldView<Value, ViewSpace, typename Space::Grid::GridShape>(field);
  }

  [[nodiscard]] const Details& details() const {
    if (owned_by(*this) == nullptr) throw InputError("This field is empty. Construct it from a space first.");
    return static_cast<const Details&>(*owned_by(*this));
  }
};

/// A level or a column of a field. It is a Field that also has the geometry of its place. Programs hold it
/// with `auto`: copied to a plain Field, it is refused wherever that geometry would matter.
template <class Value, class Space, class Whole>
class FieldView : public Field<Value, Space> {
  using Base = Field<Value, Space>;

 public:
  /// An empty one, to be replaced later.
  FieldView() = default;
  /// The library's.
  explicit FieldView(const Base& field) : Base(field), view_access_(access_of(field)) {}

  /// As those of a Field.
  [[nodiscard]] auto level(int v) const { return of_same_whole(Base::level(v)); }
  [[nodiscard]] auto column(int node, int h) const { return of_same_whole(Base::column(node, h)); }
  [[nodiscard]] auto component(int f) const { return of_same_whole(Base::component(f)); }
  template <class Member, std::same_as<Value> Struct>
  [[nodiscard]] auto member(Member Struct::* which) const {
    return of_same_whole(Base::member(which));
  }

  MELTEMI_INLINE friend const impl::ViewAccess<Value, Space, Whole>& access_of(const FieldView& view) {
    return view.view_access_;
  }

 private:
  template <class PartValue, class PartSpace>
  static auto of_same_whole(const Field<PartValue, PartSpace>& part) {
    return FieldView<PartValue, PartSpace, Whole>(part);
  }

  impl::ViewAccess<Value, Space, Whole> view_access_;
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

}  // namespace meltemi
