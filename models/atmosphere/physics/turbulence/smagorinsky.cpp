#include <meltemi/models/atmosphere/domain/wavenumbers.hpp>
#include <meltemi/models/atmosphere/dynamics/scalar_diffusion.hpp>
#include <meltemi/models/atmosphere/process/setup.hpp>
#include <meltemi/models/atmosphere/state/vertical_slope.hpp>
#include <meltemi/models/driver/config/key_rows.hpp>
#include <meltemi/operators/dss/dss.hpp>
#include <meltemi/operators/spectral/spectral.hpp>

namespace meltemi::atmosphere::impl {
namespace {

MELTEMI_INLINE auto eastward(const auto& y) { return component<0>(local(y.u)); }
MELTEMI_INLINE auto northward(const auto& y) { return component<1>(local(y.u)); }
MELTEMI_INLINE auto upward_wind(const auto& y) { return component<0>(local(y.w)); }

/// In m²/s; and the rates of strain that they come from.
template <class Number>
struct Eddies {
  Number horizontal, vertical, horizontal_strain, vertical_strain;
};

template <class Grid>
struct EddyViscosity {
  using Real = typename Grid::Real;
  [[maybe_unused]] static constexpr bool untuned = true;  // The launch reads it.
  CenterField<Eddies<Real>, Grid> eddies;
  State<Grid> y;
  Thermodynamics<Grid> thermo;
  Real constant, prandtl, spacing, most;
  bool is_isotropic;

  MELTEMI_INLINE void operator()(const auto& element) const {
    const auto of_u = element[local(grad(eastward(y)))];
    const auto of_v = element[local(grad(northward(y)))];
    const auto of_w = element[local(grad(to_centers(upward_wind(y))))];
    const auto on_centers = [&](const auto& x) {
      return element[to_centers(extend_interior(vertical_slope(x)))];
    };
    const auto along = 2 * power<2>(component<0>(of_u)) + 2 * power<2>(component<1>(of_v)) +
                       power<2>(component<1>(of_u) + component<0>(of_v));
    const auto across = element[2 * power<2>(across_cell(upward_wind(y)) / thickness())] +
                        power<2>(on_centers(eastward(y)) + component<0>(of_w)) +
                        power<2>(on_centers(northward(y)) + component<1>(of_w));
    const auto& T = thermo.virtual_temperature;
    const auto buoyancy = thermo.air.g / T * (on_centers(T) + thermo.air.g / thermo.air.cp);

    const auto find = [this]<class Number>(const Number& level, const Number& all, const Number& stability,
                                           const Number& dz) {
      const Number unsuppressed = sqrt(max(all - max(stability, Real(0)) / prandtl, Real(0)));
      const Number length = constant * (is_isotropic ? cbrt(spacing * spacing * dz) : dz);
      const Number vertical = length * length * unsuppressed;
      const Number horizontal =
          is_isotropic ? vertical : constant * constant * spacing * spacing * sqrt(level);
      return Eddies<Number>{min(horizontal, most), vertical, sqrt(is_isotropic ? all : level), sqrt(all)};
    };
    element.store(eddies, packwise(find, along, along + across, buoyancy, thickness()));
  }
};

template <class Grid>
struct AlongLevels {
  using Real = typename Grid::Real;
  [[maybe_unused]] static constexpr bool untuned = true;  // The launch reads it.
  State<Grid> dy, y;
  Thermodynamics<Grid> thermo;
  CenterField<Real, Grid> viscosity;
  Real prandtl;

  MELTEMI_INLINE void operator()(const auto& element) const {
    const auto conductance = element[y.rho * viscosity];
    const auto of_u = element[local(grad(eastward(y)))];
    const auto of_v = element[local(grad(northward(y)))];
    const auto shear = component<1>(of_u) + component<0>(of_v);
    const auto force = east_north(weak_div(conductance * east_north(2 * component<0>(of_u), shear)),
                                  weak_div(conductance * east_north(shear, 2 * component<1>(of_v))));
    element.store(dy.u, dy.u + horizontal(covariant(force)) / y.rho);

    const auto tilt =
        local(grad(upward_wind(y))) + east_north(vertical_slope(eastward(y)), vertical_slope(northward(y)));
    const auto lift = weak_div(interior(to_faces(y.rho * viscosity, extrapolate())) * tilt) /
                      to_faces(y.rho, extrapolate());
    element.store(dy.w, dy.w + covariant(upward(lift)));

    add_scalar_diffusion(element, dy, conductance / prandtl,
                         grad(thermo.air.static_energy(thermo.diffused_temperature)), grad(y.water / y.rho),
                         thermo.water_enthalpy);
    element.for_each_member(y.tracers, [&] {
      element.store(dy.tracers, dy.tracers + weak_div(conductance / prandtl * grad(y.tracers / y.rho)));
    });
  }
};

/// The stresses on the levels that Slots::mixing does not have: those with w. They are explicit, so their
/// viscosity is capped.
template <class Grid>
void add_stresses_of_w(const State<Grid>& dy, const State<Grid>& y,
                       const CenterField<typename Grid::Real, Grid>& viscosity,
                       const FaceField<UV<typename Grid::Real>, Grid>& stress, double dt) {
  const auto conductance = y.rho * min(viscosity, power<2>(thickness()) / (16 * dt));
  assign(stress, interior(to_faces(conductance, extrapolate())) * local(grad(upward_wind(y))));
  assign(dy.u, dy.u + horizontal(covariant(face_above(stress) - face_below(stress))) / (y.rho * thickness()));
  const auto normal = 2 * conductance * across_cell(upward_wind(y)) / thickness();
  assign(dy.w, dy.w + covariant(upward(vertical_slope(normal) / to_faces(y.rho, extrapolate()))));
}

template <class Grid>
void set_up(Setup<Grid>& setup) {
  using Real = typename Grid::Real;
  const Grid& grid = setup.grid;
  const Settings& settings = setup.settings;
  const std::string directions = setup.config.text("smagorinsky_lilly");
  const bool is_horizontal = directions != "W", is_vertical = directions != "UV";
  const double dt = driver::seconds(settings.dt);
  const auto prandtl = Real(settings.parameters["smagorinsky_prandtl_number"]);
  const auto eddies = setup.template field<Eddies<Real>>(grid.centers(), "eddies");
  const auto horizontal = eddies.member(&Eddies<Real>::horizontal),
             vertical = eddies.member(&Eddies<Real>::vertical);
  const Mixing<Grid> mixing{setup.field(grid.faces(), "conductance"), true,
                            setup.field(grid.faces(), "conductance of the wind")};
  const auto stress = setup.template field<UV<Real>>(grid.faces(), "stress of w");
  if (is_vertical) setup.slots.mixing = mixing;

  // The horizontal fluxes are explicit.
  const double most = 0.7 * std::min<double>(prandtl, 0.7) / (dt * greatest_laplacian(settings.domain));
  setup.update([=, constant = Real(settings.constants.smagorinsky_constant),
                spacing = Real(settings.domain.node_spacing())](const Air<Grid>& air) {
    for_each_element("eddy viscosity", air.y.rho.space().grid(),
                     EddyViscosity<Grid>{eddies, air.y, air.thermo, constant, prandtl, spacing, Real(most),
                                         directions == "UVW"});
    dss(horizontal, vertical);
    if (!is_vertical) return;
    assign(mixing.wind_conductance, to_faces(air.y.rho * vertical, extrapolate()));
    assign(mixing.conductance, mixing.wind_conductance / prandtl);
  });
  setup.tendency(
      [=](const State<Grid>& dy, const Air<Grid>& air) {
        if (is_horizontal)
          for_each_element("eddy fluxes", air.y.rho.space().grid(),
                           AlongLevels<Grid>{dy, air.y, air.thermo, horizontal, prandtl});
        if (is_vertical) add_stresses_of_w<Grid>(dy, air.y, vertical, stress, dt);
      },
      {.mass = true, .energy = true, .species = true});

  for (const auto& named : {std::pair{"Dh_smag", horizontal}, {"Dv_smag", vertical}}) {
    setup.output_profile(named.first,
                         [prandtl, viscosity = named.second](const auto& values, const Air<Grid>& /*air*/) {
                           assign(values, viscosity / prandtl);
                         });
  }
  setup.output("strainh_smag", eddies.member(&Eddies<Real>::horizontal_strain));
  setup.output("strainv_smag", eddies.member(&Eddies<Real>::vertical_strain));
}

void check(driver::Config& config, Settings& settings) {
  const Domain& domain = settings.domain;
  if (domain.is_sphere() || domain.is_column() || domain.has_terrain())
    config.reject("smagorinsky_lilly", "needs a box or a plane with flat ground");
  settings.parameters.no_effect("c_smag", "");
  if (settings.moisture) settings.moisture->diffuses_moist_energy = true;
  if (config.text("smagorinsky_lilly") == "UV") return;
  if (settings.has(Role::mixes_vertically))
    config.reject("smagorinsky_lilly",
                  "mixes vertically, and so does another scheme; take UV, or turn the other off");
  settings.roles.push_back(Role::acts_implicitly);
}

}  // namespace

Process smagorinsky_lilly() {
  using namespace driver::impl::key_rows;
  return {.name = "the Smagorinsky-Lilly viscosity",
          .switches =
              {
                  // clang-format off
        built("smagorinsky_lilly", "~", "C", partly_built("~ UVW UV W UV_W", "", "false=~ true=UVW"),
              "Eddy viscosity of a large-eddy simulation: isotropic, horizontal, vertical, or each with its own length"),
                  // clang-format on
              },
          .parameters = {{"smagorinsky_prandtl_number", 0.74, positive, "1",
                          "That viscosity over the diffusivity of heat"}},
          .fields = {derived("eddies", On::centers, 4), derived("conductance", On::faces),
                     derived("conductance of the wind", On::faces), derived("stress of w", On::faces, 2)},
          .variables = {{{"Dh_smag", "Horizontal eddy diffusivity", "", "m2 s-1"}, On::centers},
                        {{"Dv_smag", "Vertical eddy diffusivity", "", "m2 s-1"}, On::centers},
                        {{"strainh_smag", "Rate of strain in the horizontal eddy diffusivity", "", "s-1"},
                         On::centers},
                        {{"strainv_smag", "Rate of strain in the vertical eddy diffusivity", "", "s-1"},
                         On::centers}},
          .is_on = [](const driver::Config& config,
                      const Settings& /*settings*/) { return !config.text("smagorinsky_lilly").empty(); },
          .check = check,
          .set_up = SetUp::of<ExtrudedGrid<float>, ExtrudedGrid<double>>([](auto& setup) { set_up(setup); })};
}

}  // namespace meltemi::atmosphere::impl
