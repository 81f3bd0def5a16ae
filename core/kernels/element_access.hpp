#pragma once

#include <meltemi/core/broadcast/local.hpp>
#include <meltemi/core/kernels/mappings.hpp>

namespace meltemi::impl {

/// What a fused element kernel is given: one thread's share of one element.
template <class RealT, class GridShape, class Mapping>
class Element {
 public:
  using Real = RealT;

  /// Evaluates a field or an expression once; the result stays in registers.
  template <class X>
  MELTEMI_INLINE decltype(auto) operator[](const X& x) const {
    return as_local<half_of<OperandTraits<X>::position>>(*this, x);
  }

  /// Stores a local, an expression or a constant in a field.
  template <Stores F, class X>
  MELTEMI_INLINE void store(const F& field, const X& x) const {
    using Operands = Agreement<F, X>;
    MELTEMI_REQUIRE_AGREEMENT(Operands);
    store_through(for_storing(access_of(field)), x);
  }

  /// Calls body() once for each member of the bundle. In it, every bundle stands for that member of its own.
  template <class Space, class Body>
  MELTEMI_INLINE void for_each_member(const FieldBundle<Space>& bundle, const Body& body) const {
    for_members(bundle.size(), body);
  }

  // The rest is for operators and the launch.
  using Lanes = LanesFor<Real, GridShape>;
  static constexpr int capacity = Mapping::capacity;
  static constexpr bool rehearsing = std::is_same_v<Mapping, Rehearsal>;

  MELTEMI_INLINE Element(const Tables<Real>& grid, const Mapping& mapping, int v, int h, bool stores = true)
      : grid_(&grid), mapping_(mapping), v_(v), h_(h), stores_(stores) {}

  [[nodiscard]] MELTEMI_INLINE const Mapping& mapping() const { return mapping_; }

  template <int Half>
  [[nodiscard]] MELTEMI_INLINE Point<Lanes, GridShape, Half> point(int n) const {
    return {grid_, v_, mapping_.node(n), h_, mapping_.nodes(), 0, member_};
  }

  template <class Function>
  MELTEMI_INLINE void for_each_node(const Function& function) const {
    mapping_.for_each_node(function);
  }

  template <class E>
  MELTEMI_INLINE void note_read([[maybe_unused]] const E& expression) const {
    if constexpr (rehearsing) {
      KOKKOS_IF_ON_HOST((mapping_.inspector->read_expression(expression);))
    }
  }

  MELTEMI_INLINE void note_derivative([[maybe_unused]] bool of_weak_result) const {
    if constexpr (rehearsing) {
      KOKKOS_IF_ON_HOST((if (of_weak_result) throw InputError(MELTEMI_NEEDS_DSS);
                         mapping_.inspector->note_traits(trait::curvature);))
    }
  }

  MELTEMI_INLINE void note_vector_on_surface([[maybe_unused]] bool has_vertical) const {
    if constexpr (rehearsing && !GridShape::cut) {
      KOKKOS_IF_ON_HOST((mapping_.inspector->note_vector_on_surface(has_vertical);))
    }
  }

  template <class Body>
  MELTEMI_INLINE void for_members(int count, const Body& body) const {
    if constexpr (rehearsing) {
      KOKKOS_IF_ON_HOST((if (count == 0) return; mapping_.inspector->set_members(count); body();
                         mapping_.inspector->set_members(0);))
    } else {
      MELTEMI_NO_UNROLL
      for (member_ = 0; member_ < count; ++member_) body();
      member_ = 0;
    }
  }

  template <class Access, class X>
  MELTEMI_INLINE void store_through(const Access& target, const X& x) const {
    constexpr Position position = CommonPosition<Access::position, OperandTraits<X>::position>::value;
    static_assert(position == Access::position, "Values with levels do not fit in a field on a surface.");
    constexpr int half = half_of<position>;
    const auto& values = as_local<half>(*this, x);
    if constexpr (rehearsing) {
      KOKKOS_IF_ON_HOST((mapping_.inspector->write(target.use());))
    }
    const int levels = stores_ ? Access::levels_from(point<half>(0)) : 0;
    if (levels >= width_of<Lanes>) {
      for_each_node([&](int n) { target.template store<true>(point<half>(n), values.nodes[n]); });
    } else if (levels > 0) {
      for_each_node([&](int n) { target.store(point<half>(n), values.nodes[n]); });
    }
  }

 private:
  const Tables<Real>* grid_;
  Mapping mapping_;
  int v_;
  int h_;
  bool stores_;
  mutable int member_ = 0;
};

}  // namespace meltemi::impl
