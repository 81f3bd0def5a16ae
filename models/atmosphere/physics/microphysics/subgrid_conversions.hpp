#pragma once

#include <meltemi/models/atmosphere/physics/microphysics/transfers.hpp>
#include <meltemi/models/atmosphere/thermodynamics/subgrid.hpp>

namespace meltemi::atmosphere::impl {

/// The hydrometeors of a cell after a step's conversions, averaged over its unresolved humidity and
/// temperature.
template <class Real>
struct SubgridConversions {
  OneMoment<Real> scheme;
  Subgrid<Real> subgrid;
  Real dt;
  int substeps;

  template <class Number>
  MELTEMI_OUT_OF_LINE Hydrometeors<Number> operator()(const ConversionParameters<Number>& p,
                                                      const Number& rho, const Number& T, const Number& total,
                                                      const Spread<Number>& spread, const Number& liquid,
                                                      const Number& ice, const Number& rain,
                                                      const Number& snow) const {
    const Hydrometeors<Number> q = within_bounds<Number>({liquid, ice, rain, snow}, total);
    const Number coldest = max(T - Real(3) * spread.temperature, Real(100));
    const Number least_saturation =
        scheme.water.saturation(coldest, rho, where(coldest < scheme.freezing, Number(0), Number(1)));
    if (!anywhere(q.liquid + q.ice + q.rain + q.snow > Real(0) ||
                  total + Real(3) * spread.humidity > least_saturation))
      return q;
    if (!anywhere(spread.humidity > Real(1e-9) || spread.temperature > Real(1e-4)))
      return converted(p, rho, T, total, q);

    // Each node has cloud where its excess over saturation lies above a level that keeps the mean.
    Number excess[Subgrid<Real>::most_nodes];
    Real shares[Subgrid<Real>::most_nodes];
    Number least_excess(1);
    int nodes = 0;
    subgrid.for_each_node(scheme.water, T, total, spread,
                          [&](Real share, const Number& T_here, const Number& q_here) {
                            shares[nodes] = share;
                            excess[nodes] = q_here - scheme.water.saturation(T_here, rho);
                            least_excess = min(least_excess, excess[nodes++]);
                          });
    const Number cloud = q.liquid + q.ice;
    Number level = least_excess - cloud;
    Number mean = cloud;
    // Newton's method, which drops a node in each turn until it is exact.
    for (int turn = 0; turn <= nodes; ++turn) {
      Number cover(0);
      mean = Number(0);
      for (int k = 0; k < nodes; ++k) {
        mean = mean + shares[k] * max(excess[k] - level, Real(0));
        cover = cover + where(excess[k] > level, Number(shares[k]), Number(0));
      }
      const auto is_open = mean - cloud > Real(1e-3) * cloud + Real(1e-9);
      if (turn == nodes || !anywhere(is_open)) break;
      level = where(is_open, level + (mean - cloud) / cover, level);
    }

    Hydrometeors<Number> sum{};
    int node = 0;
    subgrid.for_each_node(
        scheme.water, T, total, spread, [&](Real share, const Number& T_here, const Number& q_here) {
          const Number weight =
              where(mean > Real(1e-20), max(excess[node++] - level, Real(0)) / mean, Number(1));
          const Hydrometeors<Number> next =
              converted(p, rho, T_here, q_here, {weight * q.liquid, weight * q.ice, q.rain, q.snow});
          sum = {sum.liquid + share * next.liquid, sum.ice + share * next.ice, sum.rain + share * next.rain,
                 sum.snow + share * next.snow};
        });
    return within_bounds(sum, total);
  }

 private:
  /// Traces that are too small to act become vapour.
  template <class Number>
  MELTEMI_INLINE static Hydrometeors<Number> within_bounds(const Hydrometeors<Number>& q,
                                                           const Number& total) {
    const auto kept = [](const Number& amount) { return where(amount > Real(1e-14), amount, Number(0)); };
    const Number sum = kept(q.liquid) + kept(q.ice) + kept(q.rain) + kept(q.snow);
    const Number share = where(sum > total, total / sum, Number(1));
    return {share * kept(q.liquid), share * kept(q.ice), share * kept(q.rain), share * kept(q.snow)};
  }

  template <class Number>
  MELTEMI_OUT_OF_LINE Hydrometeors<Number> converted(const ConversionParameters<Number>& p, const Number& rho,
                                                     Number T, const Number& total,
                                                     Hydrometeors<Number> q) const {
    const Water<Real>& water = scheme.water;
    const Real span = dt / Real(substeps);
    for (int substep = 0; substep < substeps; ++substep) {
      const Hydrometeors<Number> next = scheme.step(scheme.transfers(p, rho, T, total, q, span), T, q, span);
      const Number frozen = (next.ice + next.snow) - (q.ice + q.snow),
                   liquid = (next.liquid + next.rain) - (q.liquid + q.rain);
      T = T + (water.vaporization * (liquid + frozen) + water.fusion * frozen) *
                  (1 / (water.cv_dry + water.R_dry));
      q = next;
    }
    return q;
  }
};

}  // namespace meltemi::atmosphere::impl
