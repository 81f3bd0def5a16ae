#include <meltemi/models/atmosphere/physics/turbulence/keys.hpp>
#include <meltemi/models/atmosphere/physics/turbulence/tke.hpp>
#include <meltemi/models/atmosphere/physics/turbulence/tke_closure.hpp>
#include <meltemi/models/atmosphere/process/setup.hpp>
#include <meltemi/models/driver/config/key_rows.hpp>
#include <meltemi/operators/matrix/solve.hpp>

namespace meltemi::atmosphere::impl {
namespace {

/// All zeros on the ground and the lid.
template <class Number>
struct Face {
  Number is_inner, buoyancy, at_jump, wind_diffusivity, heat_diffusivity;
};

/// The energy of the eddies changes by gain − decay · energy.
template <class Number>
struct Budget {
  Number mixing_length, gain, decay;
};

template <class Real>
struct Eddies {
  Water<Real> water;
  Real g, grid_length;
  bool blends_lengths;

  MELTEMI_OUT_OF_LINE Face<Real> operator()(const ClosureParameters<Real>& p,
                                            const SurfaceLayer<Real>& ground, Real lowest_energy, Real z,
                                            Real energy, Real shear, const MoistAir<Real>& mean,
                                            const Jumps<Real>& across) const {
    if (across.height == 0) return {};
    const Real buoyancy = buoyancy_gradient(water, g, mean, across);
    const Real jump = max(buoyancy * across.height, Real(0));
    const Gradients<Real> local{shear, buoyancy, buoyancy + jump * jump / (p.stability * energy)};
    const auto K = Closure<Real>{p, ground, lowest_energy, grid_length, blends_lengths}.diffusivities(
        z, across.height, energy, local);
    return {1, buoyancy, local.at_jump, K.wind, K.heat};
  }

  MELTEMI_OUT_OF_LINE Budget<Real> operator()(const ClosureParameters<Real>& p,
                                              const SurfaceLayer<Real>& ground, Real lowest_energy, Real z,
                                              Real energy, Real shear, Real thickness,
                                              const Face<Real>& lower, const Face<Real>& upper) const {
    const Face<Real> below = lower.is_inner > 0 ? lower : upper, above = upper.is_inner > 0 ? upper : lower;
    const Gradients<Real> local{shear, (below.buoyancy + above.buoyancy) / 2,
                                max(below.at_jump, above.at_jump)};
    const Real length = Closure<Real>{p, ground, lowest_energy, grid_length, blends_lengths}
                            .lengths(z, thickness, energy, local)
                            .mixing;
    const Real work = (lower.heat_diffusivity * lower.buoyancy + upper.heat_diffusivity * upper.buoyancy) / 2;
    const Real friction = ground.friction_velocity;
    const Real from_ground =
        (1 - lower.is_inner) * p.surface_source * friction * friction * friction / thickness;
    return {length,
            (lower.wind_diffusivity + upper.wind_diffusivity) / 2 * shear + max(-work, Real(0)) + from_ground,
            p.dissipation() * sqrt(energy) / length + max(work, Real(0)) / energy};
  }
};

/// Gives the conductances, and the rate of a backward Euler step of the turbulent kinetic energy.
template <class Grid>
struct Turbulence {
  using Real = typename Grid::Real;
  Mixing<Grid> mixing;
  CenterField<Real, Grid> rate, mixing_length;
  Eddies<Real> eddies;
  ParameterSet<ClosureParameters, Grid> parameters;
  Real dt;
  State<Grid> y;
  CenterField<Real, Grid> amount, T, condensate;
  CenterField<Cloud<Real>, Grid> cloud;
  SurfaceField<SurfaceLayer<Real>, Grid> layer;
  SurfaceField<Real, Grid> ground;

  MELTEMI_INLINE void operator()(const auto& column) const {
    const auto gather = []<class Number>(const Number& rho, const Number& temperature, const Number& vapor,
                                         const Cloud<Number>& held) {
      return MoistAir<Number>{rho,         temperature, vapor + held.liquid + held.ice,
                              held.liquid, held.ice,    held.fraction};
    };
    const auto jumps = []<class Number>(const Number& first, const auto&... others) {
      return Jumps<Number>{first, others...};
    };
    const auto mean = [](const auto& x) { return to_faces(x, extrapolate()); };
    const auto across = [](const auto& x) { return component<0>(grad_z(x, extrapolate())); };

    const auto air = column[packwise(gather, y.rho, T, humidity(y) - or_zero(condensate), or_zero(cloud))];
    const auto wind = mean(column[horizontal(local(y.u))]);
    const auto shear = column[norm_squared(face_above(wind) - face_below(wind)) / power<2>(thickness())];
    const auto energy = column[max(amount / y.rho, Real(Closure<Real>::least_energy))];
    const auto cell = members(air);
    const auto faces =
        column[pointwise(eddies, parameters, or_zero(layer), at_bottom(energy), height() - ground,
                         mean(energy), mean(shear), mean(air),
                         packwise(jumps, interior(at_faces(thickness())), across(cell.temperature),
                                  across(cell.water), across(cell.liquid), across(cell.ice)))];
    const auto wind_conductance = column[mean(y.rho) * members(faces).wind_diffusivity];
    column.store(mixing.wind_conductance, wind_conductance);
    column.store(mixing.conductance, mean(y.rho) * members(faces).heat_diffusivity);

    const auto budget =
        members(column[pointwise(eddies, parameters, or_zero(layer), at_bottom(energy), height() - ground,
                                 energy, shear, thickness(), face_below(faces), face_above(faces))]);
    column.store(mixing_length, budget.mixing_length);
    const auto x = center_unknown();
    const auto next = column[solve(y.rho * ((1 + dt * budget.decay) * x - dt * budget.gain) -
                                   dt * diffusion(wind_conductance, x) - max(amount, 0))];
    column.store(rate, (y.rho * next - amount) / dt);
  }
};

template <class Grid>
void set_up(Setup<Grid>& setup) {
  using Real = typename Grid::Real;
  const Grid& grid = setup.grid;
  const Mixing<Grid> mixing{setup.field(grid.faces(), "conductance"), true,
                            setup.field(grid.faces(), "conductance of the wind")};
  setup.slots.mixing = mixing;
  const auto rate = setup.field(grid.centers(), "rate of turbulent energy");
  const auto length = setup.field(grid.centers(), "mixing length");
  const int tke = setup.species("tke");
  const Settings& settings = setup.settings;
  const Eddies<Real> eddies{Water<Real>(settings.constants), Real(settings.constants.gravity),
                            Real(std::min(settings.domain.node_spacing(), 1e9)),
                            setup.config.text("edmfx_scale_blending") == "SmoothMinimum"};
  const auto parameters = setup.template parameters<ClosureParameters>(
      "mixing_length_eddy_viscosity_coefficient", "mixing_length_static_stab_coeff", "mixing_length_Ri_crit",
      "EDMF_interface_entr_efficiency", "tke_surface_flux_coefficient", "mixing_length_unstable_minimum");

  setup.update([=, dt = Real(driver::seconds(settings.dt))](const Air<Grid>& air) {
    for_each_column("turbulence", air.y.rho.space().grid(),
                    Turbulence<Grid>{mixing, rate, length, eddies, parameters, dt, air.y, air.y.tracers[tke],
                                     air.thermo.temperature, air.thermo.condensate, air.slots.cloud,
                                     air.slots.surface_layer, air.slots.ground.height});
  });
  setup.tendency([=](const State<Grid>& dy,
                     const Air<Grid>& /*air*/) { assign(dy.tracers[tke], dy.tracers[tke] + rate); },
                 {.mass = true, .energy = true, .species = true});

  setup.output("lmix", length);
  for (const auto& named :
       std::array{std::pair("edt", mixing.conductance), std::pair("evu", mixing.wind_conductance)}) {
    setup.output_profile(named.first, [conductance = named.second](const auto& values, const Air<Grid>& air) {
      assign(values, to_centers(conductance) / air.y.rho);
    });
  }
}

void check(driver::Config& config, Settings& settings) {
  if (!config.flag("edmfx_sgs_diffusive_flux"))
    config.reject("edmfx_sgs_diffusive_flux",
                  "would leave the eddies nothing to do; for no turbulence, set turbconv: ~");
  if (!config.flag("implicit_diffusion"))
    config.no_effect("implicit_diffusion", "turbconv always mixes implicitly");
  if (settings.moisture) settings.moisture->diffuses_moist_energy = true;
}

/// It is stable at any step, but diffusivities that are held for too long lag behind a thin boundary layer.
/// In a column, where steps are cheap, that limits the automatic one.
std::vector<DampingRate> damping(const driver::Config& /*config*/, const Settings& settings) {
  if (!settings.domain.is_column()) return {};
  const std::vector<double> faces = settings.domain.levels().faces();
  constexpr double eddy_speed = 0.4;  // m/s
  return {{eddy_speed / (faces[1] - faces[0])}};
}

}  // namespace

Process tke_diffusion(const char* name, const char* choice) {
  using namespace driver::impl::key_rows;
  return {
      .name = name,
      .when = {"turbconv", choice},
      .switches =
          {
              // clang-format off
        built("turbconv", "~", "C", partly_built("~", "prognostic_edmfx diagnostic_edmfx"), "Turbulence: eddy diffusion alone, or with a plume"),
              // clang-format on
          },
      .keys =
          {
              // clang-format off
        implicit_diffusion_key(),
        built("edmfx_sgs_diffusive_flux", "true", "C", flag, "Let eddies mix the air; it must be true"),
        built("edmfx_scale_blending", "SmoothMinimum", "C", driver::rules::choice("SmoothMinimum HardMinimum"), "How the least of the mixing lengths is taken"),
              // clang-format on
          },
      .parameters = {{"mixing_length_eddy_viscosity_coefficient", 0.14, positive, "1",
                      "Viscosity over the mixing length and the root of the energy"},
                     {"mixing_length_static_stab_coeff", 0.4, positive, "1",
                      "Share of that energy that lifts air against its stability"},
                     {"mixing_length_Ri_crit", 0.25, positive, "1",
                      "Critical Richardson number, which sets the dissipation"},
                     {"mixing_length_unstable_minimum", 30, non_negative, "m",
                      "Least length at which production and dissipation balance in unstable air"},
                     {"EDMF_interface_entr_efficiency", 0.4, non_negative, "1",
                      "Efficiency of entrainment at an inversion that lies within a cell"},
                     {"tke_surface_flux_coefficient", 2.5, non_negative, "1",
                      "Flux of that energy from the ground, over the cube of the friction velocity"}},
      .species = {{.variable = {"tke", "Turbulent kinetic energy", "specific_turbulent_kinetic_energy_of_air",
                                "m2 s-2"},
                   .is_mixed = false,
                   .is_passive = false}},
      .fields = {derived("conductance", On::faces), derived("conductance of the wind", On::faces),
                 derived("rate of turbulent energy", On::centers), derived("mixing length", On::centers)},
      .variables = {{{"lmix", "Mixing length", "", "m"}, On::centers},
                    {{"edt", "Eddy diffusivity of heat", "atmosphere_heat_diffusivity", "m2 s-1"},
                     On::centers},
                    {{"evu", "Eddy viscosity", "atmosphere_momentum_diffusivity", "m2 s-1"}, On::centers}},
      .roles = {Role::acts_implicitly, Role::mixes_vertically, Role::reads_clouds},
      .check = check,
      .damping = damping,
      .set_up = [](auto& setup) { set_up(setup); }};
}

Process eddy_diffusion() { return tke_diffusion("eddy diffusion", "edonly_edmfx"); }

}  // namespace meltemi::atmosphere::impl
