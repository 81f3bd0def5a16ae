#pragma once

#include <limits>

#include <meltemi/core/comm/halo_exchange.hpp>
#include <meltemi/core/topology/neighbours.hpp>
#include <meltemi/layouts/storage/buffer.hpp>
#include <meltemi/operators/limiters/whole_elements.hpp>

namespace meltemi {
namespace impl {

/// The least and the greatest mixing ratio of each element on each level.
template <class Real>
struct ElementRanges {
  Strided<Real> ranges;
  const Neighbours* neighbours;

  template <class P>
  [[nodiscard]] MELTEMI_INLINE Real* address(const P& p, int h, int end) const {
    return ranges.address(h, p.v + (2 * p.member + end) * ranges.component_stride,
                          width_of<typename P::Lanes>);
  }
};

/// Runs a kernel for each member of an assignment's target.
template <class A, class Kernel>
struct ForAllMembers {
  A assignment;
  Kernel kernel;

  template <class Element>
  MELTEMI_INLINE void operator()(const Element& element) const {
    assignment.for_all_members(element, [&] { kernel(element, assignment.target, assignment.source); });
  }
};

template <int Half, class Real>
struct FindRanges {
  ElementRanges<Real> elements;

  template <class Element, class Access, class E>
  MELTEMI_INLINE void operator()(const Element& element, const Access& /*tracer*/, const E& ratio) const {
    const auto p = element.template point<Half>(0);
    auto least = ratio.at(p);
    auto greatest = least;
    element.for_each_node([&](int n) {
      const auto value = ratio.at(element.template point<Half>(n));
      least = math::min(least, value);
      greatest = math::max(greatest, value);
    });
    store_lanes(elements.address(p, p.h, 0), least, elements.ranges.component_stride - p.v);
    store_lanes(elements.address(p, p.h, 1), greatest, elements.ranges.component_stride - p.v);
  }
};

template <int Half, class Real>
struct ClipAndRedistribute {
  static constexpr Real rounding = std::numeric_limits<Real>::epsilon();
  ElementRanges<Real> elements;
  bool on_border;  ///< Which elements it takes.

  template <class Element, class Access, class Density>
  MELTEMI_INLINE void operator()(const Element& element, const Access& tracer, const Density& density) const {
    using Lanes = typename Element::Lanes;
    using math::max, math::min;
    const auto p = element.template point<Half>(0);
    if (elements.neighbours[p.h].on_border != on_border) return;
    const auto rho = element[density];
    auto amount = element[make_expression(tracer)];
    const auto sum_of = [&](const auto& term) { return element_integral<Half>(element, term); };

    // No redistribution can change the mean, so the bounds must include it.
    const Lanes mass = sum_of([&](int n) { return amount.nodes[n]; });
    Lanes least = mass / sum_of([&](int n) { return rho.nodes[n]; });
    Lanes greatest = least;
    const auto include = [&](int h) {
      least = min(least, load_lanes<Lanes>(elements.address(p, h, 0)));
      greatest = max(greatest, load_lanes<Lanes>(elements.address(p, h, 1)));
    };
    include(p.h);
    for (const int h : elements.neighbours[p.h].element) include(h);

    // A level that has settled is left alone, so that it does not depend on the others in its pack.
    auto unsettled = first_lanes<Lanes>((Half == nowhere ? 1 : p.grid->cells + 1 - Half) - p.v);
    MELTEMI_NO_UNROLL
    for (int sweep = 0; sweep < p.nodes; ++sweep) {
      const Lanes removed = sum_of([&](int n) {
        const Lanes before = amount.nodes[n];
        const Lanes clipped = min(max(before, least * rho.nodes[n]), greatest * rho.nodes[n]);
        amount.nodes[n] = select(unsettled, clipped, before);
        return before - amount.nodes[n];
      });
      unsettled = unsettled && math::abs(removed) > rounding * math::abs(mass);
      if (!any_of(unsettled)) break;

      const Lanes bound = select(removed > Lanes(0), greatest, least);
      const auto open = [&](int n) {
        return select(amount.nodes[n] == bound * rho.nodes[n], Lanes(0), rho.nodes[n]);
      };
      const Lanes room = sum_of(open);
      unsettled = unsettled && room > Lanes(0);
      const Lanes increment = select(unsettled, removed / room, Lanes(0));
      element.for_each_node([&](int n) { amount.nodes[n] = amount.nodes[n] + increment * open(n); });
    }
    element.store_through(tracer, amount);
  }
};

}  // namespace impl

/// The quasi-monotone limiter of Guba, Taylor and St-Cyr. Within each element and level it moves tracer mass
/// so as to bring the mixing ratio within its earlier range, there and in the neighbouring elements.
template <class Space>
class QuasiMonotoneLimiter {
  static_assert(Space::has_nodes, "This limiter needs spectral elements. In a column, see limit_zalesak().");
  using Real = typename Space::Real;

 public:
  /// Allocates what apply() needs for any tracer on this space, or any bundle of up to so many members.
  explicit QuasiMonotoneLimiter(const Space& space, int members = 1)
      : QuasiMonotoneLimiter(space, std::max(members, 1), halo_around(data_of(space.grid()))) {}

  /// Limits `tracer`, which is `density` times a mixing ratio, to the range of the mixing ratio `before`.
  /// Call it before the DSS, on every rank. The density must be positive.
  template <impl::Stores Tracer, class Density, class Before>
  void apply(const Tracer& tracer, const Density& density, const Before& before) const {
    note_range(tracer, before);
    apply(tracer, density);
  }

  /// The first half of that, for a tracer that is then advanced in place.
  template <impl::Stores Tracer, class Before>
  void note_range(const Tracer& tracer, const Before& before) const {
    using namespace impl;
    if (!has_work(tracer)) return;
    const auto bounding = make_assignment(tracer, before);
    Inspector inspector(tracer.name(), data_of(space_.grid()).identity, Space::has_levels);
    inspector.set_members(bounding.members);
    inspector.read_expression(bounding.source);
    launch_on_whole_elements(
        space_, {"tracer range", {}, inspector.bytes()}, inspector,
        ForAllMembers<decltype(bounding), FindRanges<half, Real>>{bounding, {element_ranges()}});
    *noted_members_ = std::max(bounding.members, 1);
  }

  /// The second half: it limits to the range that was noted last.
  template <impl::Stores Tracer, class Density>
  void apply(const Tracer& tracer, const Density& density) const {
    using namespace impl;
    if (!has_work(tracer)) return;
    const auto weighting = make_assignment(tracer, density);
    if (*noted_members_ != std::max(weighting.members, 1))
      throw InputError("Call note_range() for '" + tracer.name() + "' before apply().");
    Inspector inspector(tracer.name(), data_of(space_.grid()).identity, Space::has_levels);
    inspector.set_members(weighting.members);
    inspector.read(weighting.target.use());
    inspector.set_members(0);
    weighting.show_to(inspector);
    inspector.refuse_overwritten_input();
    const auto limit = [&](const Label& label, bool on_border) {
      launch_on_whole_elements(space_, label, inspector,
                               ForAllMembers<decltype(weighting), ClipAndRedistribute<half, Real>>{
                                   weighting, {element_ranges(), on_border}});
    };
    if (exchange_) {
      exchange_->clear();
      exchange_->add(ranges_.strided, space_.extents().levels, 2 * *noted_members_);
      exchange_->start();
    }
    limit({"limiter", {}, inspector.bytes()}, false);
    if (!exchange_) return;
    exchange_->finish();
    limit({"limiter at the border"}, true);
  }

 private:
  static constexpr int half = impl::half_of<Space::position>;

  [[nodiscard]] impl::ElementRanges<Real> element_ranges() const {
    return {ranges_.strided, neighbours_.get()};
  }

  template <class Tracer>
  [[nodiscard]] bool has_work(const Tracer& tracer) const {
    static_assert(
        std::is_same_v<typename Tracer::Value, Real> && std::is_same_v<typename Tracer::Space, Space>,
        "Give the limiter a field of numbers, or a bundle, on its own space.");
    if (impl::is_bundle<Tracer> && tracer.empty()) return false;
    if (2 * impl::members_of(tracer) > ranges_.components) {
      throw InputError("'" + tracer.name() + "' has " + std::to_string(impl::members_of(tracer)) +
                       " members. Give that count to the limiter's constructor.");
    }
    return true;
  }

  static impl::Halo halo_around(const impl::GridData<Real>& grid) {
    return impl::halo_of_elements(*grid.mesh, grid.ranks.size(), grid.ranks.rank());
  }

  QuasiMonotoneLimiter(const Space& space, int members, const impl::Halo& halo)
      : space_(space),
        ranges_(impl::Numbers<Real>::allocate("limiter bounds", {space.extents().levels, 1, halo.share.count},
                                              2 * members, std::max(1, halo.stored_elements()))),
        neighbours_(impl::upload<impl::Neighbours>(
            "neighbours", impl::find_neighbours(*data_of(space.grid()).mesh, halo))) {
    if (data_of(space.grid()).ranks.size() == 1) return;
    exchange_ = std::make_shared<impl::HaloExchange<Real>>(space.grid().context(), halo);
  }

  Space space_;
  impl::Numbers<Real> ranges_;
  std::shared_ptr<int> noted_members_ = std::make_shared<int>(0);  // Copies share it, as they do the ranges.
  std::shared_ptr<const impl::Neighbours> neighbours_;
  std::shared_ptr<impl::HaloExchange<Real>> exchange_;  // Null on one rank.
};

}  // namespace meltemi
