#include <meltemi/models/atmosphere/domain/wavenumbers.hpp>
#include <meltemi/models/atmosphere/process/setup.hpp>
#include <meltemi/models/driver/config/key_rows.hpp>

namespace meltemi::atmosphere::impl {
namespace {

/// For dry air on flat ground, with free slip and no flux of heat at both ends.
template <class Grid>
void add_vertical_viscosity(const State<Grid>& dy, const State<Grid>& y, const Thermodynamics<Grid>& thermo,
                            double nu) {
  const auto mixed = [&](const auto& x) {
    return nu * div_z(face_density(y.rho) * grad_z(x, extrapolate()));
  };
  assign(dy.u, dy.u + make_vector<Covariant12>(mixed(component<0>(y.u)), mixed(component<1>(y.u))) / y.rho);
  assign(dy.energy, dy.energy + mixed(thermo.air.static_energy(thermo.temperature)));
  assign(dy.tracers, dy.tracers + mixed(y.tracers / y.rho));
  assign(dy.w, dy.w + nu * covariant(upward(div_z(grad_z(component<0>(local(y.w))), set_divergence(0)))));
}

template <class Grid>
void set_up(Setup<Grid>& setup) {
  const double nu = setup.config.real("viscosity");
  if constexpr (Grid::GridShape::has_nodes) {
    const auto column = setup.grid.column();
    Damping<Grid>& damping = setup.slots.damping;
    damping.horizontal_viscosity =
        evaluate(column.centers(), nu + or_zero(damping.horizontal_viscosity), "viscosity");
    damping.horizontal_viscosity_on_faces =
        evaluate(column.faces(), nu + or_zero(damping.horizontal_viscosity_on_faces), "viscosity");
  }
  setup.tendency([nu](const State<Grid>& dy,
                      const Air<Grid>& air) { add_vertical_viscosity(dy, air.y, air.thermo, nu); },
                 {.mass = true, .energy = true, .species = true});
}

void check(driver::Config& config, const Settings& settings) {
  if (settings.domain.is_sphere() || settings.domain.has_terrain()) {
    config.reject("viscosity", "needs a column, or a box or a plane with flat ground");
  } else if (settings.moisture) {
    config.reject("viscosity", "needs dry air; vert_diff and viscous_sponge mix water");
  }
}

std::vector<DampingRate> damping(const driver::Config& config, const Settings& settings) {
  const std::vector<double> faces = settings.domain.levels().faces();
  const double laplacian = greatest_laplacian(settings.domain) + 4 / std::pow(faces[1] - faces[0], 2);
  return {
      {settings.constants.ratio_of_heat_capacities() * config.real("viscosity") * laplacian, "viscosity"}};
}

}  // namespace

Process constant_viscosity() {
  using namespace driver::impl::key_rows;
  return {
      .name = "the constant viscosity",
      .switches =
          {
              // clang-format off
        built("viscosity", "0", "B", non_negative, "Constant diffusivity of momentum, heat and tracers in all directions, m²/s"),
              // clang-format on
          },
      .roles = {Role::diffuses_along_levels},
      .is_on = [](const driver::Config& config,
                  const Settings& /*settings*/) { return config.real("viscosity") > 0; },
      .check = check,
      .damping = damping,
      .set_up = SetUp::of<ExtrudedGrid<float>, ExtrudedGrid<double>, ColumnGrid<float>, ColumnGrid<double>>(
          [](auto& setup) { set_up(setup); })};
}

}  // namespace meltemi::atmosphere::impl
