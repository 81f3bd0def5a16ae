#include <meltemi/models/atmosphere/dynamics/horizontal_terms.hpp>
#include <meltemi/models/atmosphere/dynamics/hyperdiffusion.hpp>

namespace meltemi::atmosphere::impl {
namespace {

template <class Grid>
struct FirstLaplacians {
  Laplacians<Grid> laplacians;
  State<Grid> y;
  Thermodynamics<Grid> thermo;

  MELTEMI_INLINE void operator()(const auto& element) const {
    const auto& air = thermo.air;
    const auto rho = element[y.rho];
    const auto T = virtual_temperature(element);
    const auto departures = departures_of(air, rho, T);
    auto warmth = departures.T_excess;
    if (thermo.is_moist()) {
      warmth = warmth + (thermo.diffused_temperature - T);
      element.store(laplacians.water, laplacian(y.water * reciprocal(rho)));
    }
    element.store(laplacians.static_energy, laplacian(air.cp * warmth + departures.phi_excess));
    store_laplacians_of_wind(element, laplacians, y, element[y.u], element[along_levels(y)]);
  }

  MELTEMI_INLINE auto virtual_temperature(const auto& element) const {
    if constexpr (!over_terrain<Grid>) {
      if (thermo.virtual_temperature.empty()) return element[thermo.air.temperature(y)];
    }
    return element[thermo.virtual_temperature];
  }
};

}  // namespace

template <class Grid>
void set_laplacians(const Laplacians<Grid>& laplacians, const State<Grid>& y,
                    const Thermodynamics<Grid>& thermo) {
  for_each_element("first Laplacians", y.rho.space().grid(), FirstLaplacians<Grid>{laplacians, y, thermo});
}

#define MELTEMI_INSTANTIATE(Grid) \
  template void set_laplacians(const Laplacians<Grid>&, const State<Grid>&, const Thermodynamics<Grid>&);
MELTEMI_ELEMENT_GRIDS(MELTEMI_INSTANTIATE)

}  // namespace meltemi::atmosphere::impl
