#pragma once

#include <string>
#include <vector>

#include <meltemi/core/fields/field.hpp>
#include <meltemi/layouts/storage/buffer.hpp>

namespace meltemi {

/// Fields of numbers on one space, as many as are asked for at run time: tracers, species, size bins. In an
/// expression it stands for each of its members in turn, all in one launch. Like a Field it is a handle.
template <class SpaceT>
class FieldBundle : public impl::Handle<impl::FieldAccess<typename SpaceT::Real, SpaceT, true>> {
  using Handle = impl::Handle<impl::FieldAccess<typename SpaceT::Real, SpaceT, true>>;

 public:
  using Space = SpaceT;                ///< The type of space().
  using Real = typename Space::Real;   ///< float or double.
  using Value = Real;                  ///< Of each member.
  using Member = Field<Value, Space>;  ///< What [] gives.

  /// A bundle without members.
  FieldBundle() = default;
  /// Allocates zeros, for one member of each name. `name` is that of the whole.
  [[gnu::noinline]] FieldBundle(const Space& space, const std::vector<std::string>& member_names,
                                const std::string& name) {
    if (member_names.empty()) return;
    const auto numbers = impl::Numbers<Real>::allocate(
        name, space.extents(), static_cast<int>(member_names.size()), data_of(space.grid()).stored_elements);
    *this = FieldBundle(*new Details(space, member_names, name, numbers));
  }
  /// The same for members that are called "name 0", "name 1" and so on.
  FieldBundle(const Space& space, int count, const std::string& name = "unnamed bundle")
      : FieldBundle(space, impl::numbered(name, count), name) {}

  /// The count of members.
  [[nodiscard]] MELTEMI_INLINE int size() const { return size_; }
  /// Whether there are none. It then has no space or name either.
  [[nodiscard]] MELTEMI_INLINE bool empty() const { return size_ == 0; }
  /// Where the values of each member lie.
  [[nodiscard]] const Space& space() const { return details().members.front().space(); }
  /// Of the whole.
  [[nodiscard]] const std::string& name() const { return details().record.name; }

  /// A view of one member. Kernels may take it too.
  MELTEMI_INLINE Member operator[](int index) const {
    KOKKOS_IF_ON_HOST((if (!impl::is_compiled_into_kernel()) {
      impl::check_index("member", index, size_);
      if (!impl::thread_runs_kernel) return details().members[index];
    }))
    impl::FieldAccess<Value, Space> member{access_of(*this).strided, access_of(*this).record};
    member.strided.data += index * member.strided.component_stride;
    return Member(member);
  }

  /// The library's.
  friend const impl::Numbers<Real>& numbers_of(const FieldBundle& bundle) { return bundle.details().numbers; }

 private:
  struct Details final : impl::Recorded {
    [[gnu::noinline]] Details(const Space& space, const std::vector<std::string>& member_names,
                              const std::string& name, const impl::Numbers<Real>& its_numbers)
        : Recorded(name, data_of(space.grid()), its_numbers),
          numbers(its_numbers),
          members(member_names.size()) {
      impl::Recorded of_member(record);
      for (int k = 0; k < numbers.components; ++k) {
        of_member.record.name = member_names[k];
        members[k] = Member(space, typename Member::Layout(numbers.some_components(k, 1)), of_member.record);
      }
    }
    [[gnu::cold]] ~Details() override = default;
    impl::Numbers<Real> numbers;
    std::vector<Member> members;
  };

  explicit FieldBundle(const Details& details)
      : Handle({details.numbers.strided, &details.record}, &details), size_(details.numbers.components) {}

  [[nodiscard]] const Details& details() const {
    if (owned_by(*this) == nullptr) throw InputError("This bundle has no members.");
    return static_cast<const Details&>(*owned_by(*this));
  }

  int size_ = 0;
};

/// A bundle on the cell centres of a grid.
template <class Grid>
using CenterBundle = FieldBundle<CenterSpace<Grid>>;
/// A bundle on its faces.
template <class Grid>
using FaceBundle = FieldBundle<FaceSpace<Grid>>;
/// A bundle on its surface.
template <class Grid>
using SurfaceBundle = FieldBundle<SurfaceSpace<Grid>>;
/// One number for each member of other bundles, which broadcasts against them on any grid.
template <class Real>
using MemberConstants = SurfaceBundle<ColumnGrid<Real>>;

/// A new bundle of zeros with as many members; `suffix` is added to each name.
template <class Space>
FieldBundle<Space> zeros_like(const FieldBundle<Space>& bundle, const std::string& suffix = "") {
  if (bundle.empty()) return {};
  std::vector<std::string> names;
  for (int k = 0; k < bundle.size(); ++k) names.push_back(bundle[k].name() + suffix);
  return {bundle.space(), names, bundle.name() + suffix};
}

/// Replaces those numbers.
template <class Real>
void set_constants(const MemberConstants<Real>& constants, const std::vector<double>& values) {
  const std::vector<Real> rounded(values.begin(), values.end());
  if (std::ssize(values) != constants.size()) {
    throw InputError("Expected " + std::to_string(constants.size()) + " values, but got " +
                     std::to_string(values.size()) + ".");
  }
  if (constants.empty()) return;
  if (constants.space().extents().points() != 1) throw InputError("Make constants with per_member().");
  impl::before_write(access_of(constants).use());
  constants.space().grid().context().wait();
  impl::copy_to_device(numbers_of(constants).strided.data, rounded.data(), sizeof(Real) * rounded.size());
}

/// One number for each member, such as a fall speed or a molar mass.
template <class Grid>
auto per_member(const Grid& grid, const std::vector<double>& values) {
  using Real = typename Grid::Real;
  const ColumnGrid<Real> point(grid.context(), Levels::uniform(1, 1));
  const MemberConstants<Real> constants(point.surface(), static_cast<int>(values.size()), "constants");
  set_constants<Real>(constants, values);
  return constants;
}

namespace impl {

template <class T>
inline constexpr bool is_bundle = false;
template <class Space>
inline constexpr bool is_bundle<FieldBundle<Space>> = true;

/// Zero for a single field.
template <class F>
MELTEMI_INLINE int members_of([[maybe_unused]] const F& field) {
  if constexpr (is_bundle<F>) {
    return field.size();
  } else {
    return 0;
  }
}

}  // namespace impl
}  // namespace meltemi
