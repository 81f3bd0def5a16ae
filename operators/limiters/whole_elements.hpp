#pragma once

#include <meltemi/core/geometry/metric.hpp>
#include <meltemi/core/kernels/assign.hpp>

// For kernels in which one thread holds all nodes of an element on a level.
namespace meltemi::impl {

/// Of term(n) over the nodes, up to a factor that the element's nodes share.
template <int Half, class Element, class Term>
MELTEMI_INLINE auto element_integral(const Element& element, const Term& term) {
  typename Element::Lanes sum(0);
  element.for_each_node([&](int n) {
    const auto node = element.template point<Half>(n);
    sum = sum + node[SurfaceTerm::weight] * area_factor(node) * term(n);
  });
  return sum;
}

template <class Space, class Kernel>
void launch_on_whole_elements(const Space& space, const Label& label, const Inspector& inspector,
                              const Kernel& kernel) {
  const auto grid = kernel_grid(space);
  const int levels = padded_levels(space.extents().levels);
  if (grid.tables.nodes == WholeTunedElement::capacity) {
    launch_whole_elements<WholeTunedElement>(grid, label, levels, inspector.read_ahead(), kernel);
  } else {
    launch_whole_elements<WholeElement<typename Space::Real>>(grid, label, levels, inspector.read_ahead(),
                                                              kernel);
  }
}

}  // namespace meltemi::impl
