#pragma once

#include <meltemi/models/radiation/ozone.hpp>
#include <meltemi/models/radiation/rrtmgp.hpp>
#include <meltemi/models/radiation/spectrum.hpp>

// What all terms need to know of a layer.
namespace meltemi::radiation::impl {

using meltemi::impl::Site;

/// A cell of a table, and the weight of its upper node. Beyond the table that weight extrapolates.
template <class Real>
struct Cell {
  int node;
  Real weight;
};

template <class Real>
MELTEMI_INLINE Cell<Real> cell_at(Real position, int nodes) {
  // A NaN gets the first cell, and stays in the weight.
  const int node = position >= 1 ? (position < Real(nodes - 2) ? static_cast<int>(position) : nodes - 2) : 0;
  return {node, position - Real(node)};
}

template <class Real>
MELTEMI_INLINE Cell<Real> cell_on(const Axis<Real>& axis, int nodes, Real value) {
  return cell_at((value - axis.first) * axis.per_unit, nodes);
}

template <class Real>
MELTEMI_INLINE Cell<Real> cell_within(const Axis<Real>& axis, int nodes, Real value) {
  return cell_at(min(max((value - axis.first) * axis.per_unit, Real(0)), Real(nodes - 1)), nodes);
}

template <class Real>
struct LayerState {
  Real fractions[gas_count];  ///< Per mole of dry air.
  Real dry_moles;             ///< Per cm².
  Real density;               ///< hPa/K
  Real dry_share;             ///< Of all moles.
  int region;
  Cell<Real> temperature, pressure;
  Cell<Real> planck_below, planck_above;
  Real cloud_fraction, liquid_path, ice_path;
  Cell<Real> liquid_radius, ice_radius;
};

inline int layers_above(Above above) {
  return above == Above::standard_air ? 12 : (above == Above::nothing ? 0 : 1);
}

/// The cells of the grid, and then the layers above its lid.
template <class Real>
struct Profiles {
  ColumnArray<Real> layers, faces;
  Amount<Real> gases[gas_count];
  Axes<Real> axes;
  int cells, extra_layers;
  bool with_clouds;
  Real dry_weight, water_weight;  ///< Pa for a mole on each cm².

  MELTEMI_INLINE void find(LayerState<Real>& state, Site site, int k) const {
    const int cell = k < cells ? k : cells - 1;
    MELTEMI_NO_UNROLL
    for (int gas = 0; gas < gas_count; ++gas) {
      const Amount<Real>& amount = gases[gas];
      state.fractions[gas] = amount.field.empty() ? amount.factor : max(amount.field(site, cell), Real(0));
    }
    auto layer = layers.template get<Layer<Real>>(site, cell);
    auto below = faces.template get<Interface<Real>>(site, cell);
    auto above = faces.template get<Interface<Real>>(site, cell + 1);
    if (k >= cells) {
      const Interface<Real> lid = above;
      below = face_above(lid, k - cells);
      above = face_above(lid, k - cells + 1);
      layer = {(below.pressure + above.pressure) / 2, (below.temperature + above.temperature) / 2};
      state.fractions[ozone_number] = standard_ozone<Real>(layer.pressure);
      Real& water = state.fractions[water_number];
      if (extra_layers > 1)
        water = max(water * pow(layer.pressure / lid.pressure, Real(3.5)), min(water, Real(4e-6)));
    }

    const Real water = state.fractions[water_number];
    state.dry_moles = max(below.pressure - above.pressure, Real(0)) / (dry_weight + water_weight * water);
    state.density = Real(0.01) * layer.pressure / layer.temperature;
    state.dry_share = 1 / (1 + water);
    state.region = layer.pressure > axes.tropopause ? 0 : 1;
    state.temperature = cell_within(axes.temperature, temperature_nodes, layer.temperature);
    state.pressure =
        cell_on(axes.log_pressure, pressure_nodes, log(max(layer.pressure, axes.least_pressure / 2)));
    state.planck_below = cell_within(axes.planck, planck_nodes, below.temperature);
    state.planck_above = cell_within(axes.planck, planck_nodes, above.temperature);
    state.cloud_fraction = with_clouds ? min(layer.cloud_fraction, Real(1)) : 0;
    state.liquid_path = max(layer.liquid_path, Real(0));
    state.ice_path = max(layer.ice_path, Real(0));
    state.liquid_radius = cell_within(axes.liquid_radius, liquid_nodes, layer.liquid_radius);
    state.ice_radius = cell_within(axes.ice_radius, ice_nodes, layer.ice_radius);
  }

 private:
  /// All but the last are evenly spaced in ln p, up to 3 hPa. They cool by 6.5 K a kilometre, down to 210 K.
  [[nodiscard]] MELTEMI_INLINE Interface<Real> face_above(const Interface<Real>& lid, int count) const {
    if (count == 0) return lid;
    const Real coldest = extra_layers > 1 ? min(lid.temperature, Real(210)) : lid.temperature;
    if (count == extra_layers) return {min(axes.least_pressure, lid.pressure), coldest};
    const Real ratio = pow(min(300 / lid.pressure, Real(1)), Real(count) / Real(extra_layers - 1));
    return {ratio * lid.pressure, max(lid.temperature * pow(ratio, Real(0.19)), coldest)};
  }
};

}  // namespace meltemi::radiation::impl
