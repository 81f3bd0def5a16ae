#pragma once

#include <array>

#include <meltemi/core/kernels/column.hpp>

// Column code with plain loops. A CPU thread works in the fields themselves. On a GPU the threads of a team
// first copy their columns to scratch together, so that loads and stores stay coalesced.
namespace meltemi {

/// The values of one column, from the bottom up. It is a handle. `Number` is const if they can only be read.
template <class Value, class Number>
class Profile {
  using Real = std::remove_const_t<Number>;

 public:
  /// The library's.
  MELTEMI_INLINE Profile(Number* data, int size, int component_stride)
      : data_(data), size_(size), component_stride_(component_stride) {}

  /// The count of cells, or of faces; 1 on the surface.
  [[nodiscard]] MELTEMI_INLINE int size() const { return size_; }

  /// A reference to a number; a vector or a struct is a constant copy: change it with set().
  MELTEMI_INLINE std::conditional_t<std::is_arithmetic_v<Value>, Number&, const Value> operator[](
      int level) const {
    check(level);
    if constexpr (std::is_arithmetic_v<Value>) {
      return data_[level];
    } else {
      impl::InKernel<Value, Real> parts;
      MELTEMI_UNROLL
      for (int f = 0; f < impl::components_of<Value>; ++f) parts.c[f] = data_[f * component_stride_ + level];
      return impl::value_in_lane<Real>(parts, 0);
    }
  }

  /// Replaces a value of any kind.
  MELTEMI_INLINE void set(int level, const Value& value) const {
    check(level);
    const auto parts = impl::by_component(value);
    MELTEMI_UNROLL
    for (int f = 0; f < impl::components_of<Value>; ++f)
      data_[f * component_stride_ + level] = impl::part(parts, f);
  }

 private:
  MELTEMI_INLINE void check([[maybe_unused]] int level) const {
#ifdef MELTEMI_BOUNDS_CHECKS
    if (level < 0 || level >= size_) Kokkos::abort("meltemi: a level outside its column");
#endif
  }

  Number* data_;
  int size_;
  int component_stride_;
};

/// One column of each member of a bundle.
template <class Number>
class Profiles {
 public:
  /// The library's.
  MELTEMI_INLINE Profiles(Number* data, int levels, int stride, int members)
      : data_(data), levels_(levels), stride_(stride), members_(members) {}

  /// The count of members.
  [[nodiscard]] MELTEMI_INLINE int size() const { return members_; }
  /// That of one member.
  MELTEMI_INLINE Profile<std::remove_const_t<Number>, Number> operator[](int member) const {
#ifdef MELTEMI_BOUNDS_CHECKS
    if (member < 0 || member >= members_) Kokkos::abort("meltemi: a member outside its bundle");
#endif
    return {data_ + member * stride_, levels_, 0};
  }

 private:
  Number* data_;
  int levels_;
  int stride_;
  int members_;
};

namespace impl {

template <class F>
struct ReadOnly {
  F field;
};

/// Where the columns of one argument lie while the function runs.
template <class Value, class Number, Position P, bool Many>
struct OpenColumns {
  Strided<std::remove_const_t<Number>> field;  ///< If there is no scratch.
  Number* scratch;
  int stride;
  int members;
  bool has_nodes = false;

  template <class Column>
  [[nodiscard]] MELTEMI_INLINE auto at(const Column& column, int index) const {
    const auto p = column.template point<typename Column::Real, half_of<P>>(0, index);
    Number* const data = scratch != nullptr
                             ? scratch + p.scratch_offset
                             : field.address(p.h, has_nodes ? p.node * field.node_stride : 0, 0);
    const int levels = P == Position::none ? 1 : p.levels();
    if constexpr (Many) {
      return Profiles<Number>(data, levels, stride, members);
    } else {
      return Profile<Value, Number>(data, levels, stride);
    }
  }
};

/// A field or a bundle.
template <class Access, bool Writable>
struct StoredArgument {
  using Real = typename Access::Real;
  using Value = typename Access::Value;
  static constexpr Position position = Access::position;
  static constexpr bool many = (Access::traits & trait::bundle) != 0;
  Access access;
  int members;

  template <class Column>
  MELTEMI_INLINE auto open(const Column& column, [[maybe_unused]] bool staged) const {
    OpenColumns<Value, std::conditional_t<Writable, Real, const Real>, position, many> columns{
        access.strided, nullptr, access.strided.component_stride, members, Access::has_nodes};
    column.note_use(access, members, false);
    if constexpr (position != Position::none) {
      if (!staged) return columns;
      const auto kept = column.template reserve<Value, position>(many ? members : Access::components);
      for_each_copy(column, kept, [&](const auto& copy) { column.store(copy, make_expression(access)); });
      columns.scratch = kept.data;
      columns.stride = kept.slot_size;
    }
    return columns;
  }

  template <class Column, class Open>
  MELTEMI_INLINE void close([[maybe_unused]] const Column& column, [[maybe_unused]] const Open& columns,
                            [[maybe_unused]] bool staged) const {
    if constexpr (Writable) column.note_use(access, members, true);
    if constexpr (Writable && position != Position::none) {
      if (!staged) return;
      for_each_copy(column, Kept<Value, Real, position>{columns.scratch, columns.stride},
                    [&](const auto& copy) { column.store_through(access, copy); });
    }
  }

 private:
  template <class Column, class Copy, class Function>
  MELTEMI_INLINE void for_each_copy(const Column& column, const Copy& first, const Function& function) const {
    if constexpr (many) {
      column.for_members(members, [&] {
        function(make_expression(Copy{first.data + column.member() * first.slot_size, first.slot_size}));
      });
    } else {
      function(make_expression(first));
    }
  }
};

/// An argument that is never written back.
struct Input {
  template <class Column, class Open>
  MELTEMI_INLINE void close(const Column& /*column*/, const Open& /*columns*/, bool /*staged*/) const {}
};

template <class E>
struct ValueOfColumn {
  E expression;

  template <class Column>
  [[nodiscard]] MELTEMI_INLINE auto at(const Column& column, int index) const {
    using Real = typename Column::Real;
    return value_in_lane<Real>(expression.at(column.template point<Real, nowhere>(0, index)), 0);
  }
};

template <class E>
struct ExpressionArgument : Input {
  E expression;

  template <class Column>
  MELTEMI_INLINE auto open(const Column& column, bool /*staged*/) const {
    if constexpr (E::position == Position::none) {
      const auto ready = column.resolved(expression);
      column.note_read(ready);
      return ValueOfColumn<std::remove_const_t<decltype(ready)>>{ready};
    } else {
      const auto kept = column[expression].op;
      return OpenColumns<typename decltype(kept)::Value, const typename Column::Real, E::position, false>{
          {}, kept.data, kept.slot_size, 0};
    }
  }
};

template <bool Many>
struct ScratchArgument : Input {
  int count;

  template <class Column>
  MELTEMI_INLINE auto open(const Column& column, bool /*staged*/) const {
    using Real = typename Column::Real;
    const auto first = column.template reserve<Real, Position::face>(count);
    for (auto slot = first; slot.slot < first.slot + count; ++slot.slot, slot.data += slot.slot_size)
      column.store(make_expression(slot), 0);
    return OpenColumns<Real, Real, Position::face, Many>{{}, first.data, first.slot_size, count};
  }
};

template <bool Writable, class GridShape, class F>
auto stored_argument(const F& field) {
  static_assert(!Writable || F::Space::has_nodes == GridShape::has_nodes,
                "All columns share this field. Pass it as read_only(field).");
  const auto& access = for_storing(access_of(field));
  return StoredArgument<std::remove_cvref_t<decltype(access)>, Writable>{access, members_of(field)};
}

template <class Real, class GridShape, class X>
auto column_argument(const X& x) {
  if constexpr (Stores<X>) {
    return stored_argument<true, GridShape>(x);
  } else {
    static_assert(
        is_expression<X>,
        "Pass fields, bundles, expressions, read_only() or scratch(). Constants belong in the function.");
    static_assert(!holds<trait::bundle, X>, "Assign this expression to a bundle first, and pass that.");
    return ExpressionArgument<ExpressionOf<Real, X>>{{}, x};
  }
}

template <class Real, class GridShape, class F>
auto column_argument(const ReadOnly<F>& input) {
  if constexpr (is_bundle<F> || (F::Space::has_levels && F::Space::has_nodes == GridShape::has_nodes)) {
    return stored_argument<false, GridShape>(input.field);
  } else {
    return column_argument<Real, GridShape>(as_expression<Real>(input.field));
  }
}

template <class Real, class GridShape, bool Many>
auto column_argument(const ScratchArgument<Many>& scratch) {
  return scratch;
}

template <class Function, class... Arguments>
struct PlainColumns {
  Function function;
  Tuple<Arguments...> arguments;
  bool staged;

  template <class Column>
  MELTEMI_INLINE void operator()(const Column& column) const {
    arguments.unpack([&](const Arguments&... argument) {
      // Braces fix the order, which must be that of the rehearsal.
      const Tuple<decltype(argument.open(column, staged))...> opened{argument.open(column, staged)...};
      opened.unpack([&](const auto&... columns) {
        column.each_column([&](int index) { function(columns.at(column, index)...); });
        (argument.close(column, columns, staged), ...);
      });
    });
  }
};

struct DirectUse {
  FieldUse use;
  bool written = false;
};

template <class Argument>
DirectUse direct_use(const Argument& /*argument*/) {
  return {};
}

template <class Access, bool Writable>
DirectUse direct_use(const StoredArgument<Access, Writable>& argument) {
  return {argument.access.use(), Writable};
}

/// Two names for the same values would see each other's changes on a CPU, but not on a GPU.
inline void refuse_aliases(std::string_view name, std::span<const DirectUse> uses) {
  for (const DirectUse& a : uses) {
    for (const DirectUse& b : uses) {
      if (&a == &b || !a.written || a.use.record == nullptr || b.use.record == nullptr) continue;
      if (overlap(a.use, b.use)) {
        throw InputError(
            in_quotes(name) + " is given '" + a.use.record->name +
            "' twice, and may change it. For its old values, pass an expression such as 1 * field.");
      }
    }
  }
}

}  // namespace impl

/// A field or a bundle that column code only reads. A GPU then need not write it back.
template <impl::Stores F>
impl::ReadOnly<F> read_only(const F& field) {
  return {field};
}

/// A Profile of zeros for column code to work in, with a number for each face.
inline impl::ScratchArgument<false> scratch() { return {{}, 1}; }

/// So many of those, as Profiles.
inline impl::ScratchArgument<true> scratch(int count) {
  if (count < 0) throw InputError("There cannot be " + std::to_string(count) + " columns of scratch.");
  return {{}, count};
}

/// Calls function(profiles...) once for each column of a grid, in one launch. It may branch, loop and return
/// on the data. For each argument it gets:
///   a field       a Profile that it may change; on the surface that has the one value [0];
///   a bundle      Profiles that it may change;
///   an expression a Profile of its values before the call, or the plain value if it has no levels;
///   read_only(x)  the same for a field, or constant Profiles for a bundle;
///   scratch()     zeros.
template <class Grid, class Function, class... Arguments>
  requires(sizeof...(Arguments) > 0)
void for_each_column(std::string_view name, const Grid& grid, const Function& function,
                     const Arguments&... arguments) {
  [&]<class... Bound>(const Bound&... bound) {
    impl::refuse_aliases(name, std::array{impl::direct_use(bound)...});
    const bool staged = grid.context().limits().threads_span_levels;
    impl::run_column_kernel(
        {name}, impl::kernel_grid(grid),
        impl::PlainColumns<Function, Bound...>{function, impl::Tuple<Bound...>(bound...), staged});
  }(impl::column_argument<typename Grid::Real, typename Grid::GridShape>(arguments)...);
}

}  // namespace meltemi
