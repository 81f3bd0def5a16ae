#include <meltemi/models/atmosphere/physics/turbulence/tke.hpp>
#include <meltemi/models/atmosphere/physics/turbulence/tke_closure.hpp>
#include <meltemi/models/driver/config/key_rows.hpp>

namespace meltemi::atmosphere::impl {
namespace {

/// Gives the conductances, and the rate of a backward Euler step of the turbulent kinetic energy.
template <class Real>
struct TurbulentColumn {
  Water<Real> water;
  Real g, dt, grid_length;
  bool blends_lengths;

  MELTEMI_OUT_OF_LINE void operator()(Out<Real> heat_conductance, Out<Real> wind_conductance, Out<Real> rate,
                                      Out<Real> mixing_length, AirColumn<Real> cells, In<Real> tke,
                                      In<Real> shear, const SurfaceLayer<Real>& ground,
                                      const ClosureParameters<Real>& p, Out<Real> passed_down) const {
    const int top = cells.size() - 1;
    const auto energy_of = [&](int k) { return max(tke[k], Real(Closure<Real>::least_energy)); };
    const Closure<Real> closure{p, ground, energy_of(0), grid_length, blends_lengths};
    struct Face {
      Gradients<Real> local;
      typename Closure<Real>::Diffusivities K;
      Real exchange;  // of the energy, in kg/(m² s)
    };
    const auto face_above = [&](int k) {
      const AirCell<Real> below = cells[k], above = cells[k + 1];
      const Real distance = above.height - below.height, energy = (energy_of(k) + energy_of(k + 1)) / 2;
      const Real buoyancy = buoyancy_gradient(water, g, below, above);
      const Real jump = max(buoyancy * distance, Real(0));
      const Gradients<Real> local{(shear[k] + shear[k + 1]) / 2, buoyancy,
                                  buoyancy + jump * jump / (p.stability * energy)};
      const auto K = closure.diffusivities(below.height + below.thickness / 2, distance, energy, local);
      const Real density = (below.density + above.density) / 2;
      heat_conductance[k + 1] = density * K.heat;
      wind_conductance[k + 1] = density * K.wind;
      return Face{local, K, density * K.wind / distance};
    };

    // The elimination goes up with the faces; `rate` holds its right-hand side meanwhile.
    Face lower{};
    for (int k = 0; k <= top; ++k) {
      const AirCell<Real> cell = cells[k];
      const Face upper = k < top ? face_above(k) : Face{lower.local, {}, 0};
      if (k == 0) lower.local = upper.local;
      const Real energy = energy_of(k), mass = cell.density * cell.thickness;
      const Gradients<Real> local{shear[k], (lower.local.buoyancy + upper.local.buoyancy) / 2,
                                  max(lower.local.at_jump, upper.local.at_jump)};
      mixing_length[k] = closure.lengths(cell.height, cell.thickness, energy, local).mixing;

      const Real work = (lower.K.heat * lower.local.buoyancy + upper.K.heat * upper.local.buoyancy) / 2;
      Real gain = (lower.K.wind + upper.K.wind) / 2 * shear[k] + max(-work, Real(0));
      const Real friction = ground.friction_velocity;
      if (k == 0) gain += p.surface_source * friction * friction * friction / cell.thickness;
      const Real decay = p.dissipation() * sqrt(energy) / mixing_length[k] + max(work, Real(0)) / energy;

      const Real from_below = k > 0 ? lower.exchange * (1 - passed_down[k - 1]) : 0;
      const Real pivot = mass * (1 / dt + decay) + upper.exchange + from_below;
      passed_down[k] = upper.exchange / pivot;
      rate[k] =
          (mass * (max(tke[k], Real(0)) / dt + gain) + (k > 0 ? lower.exchange * rate[k - 1] : 0)) / pivot;
      lower = upper;
    }
    Real above = 0;
    for (int k = top; k >= 0; --k) {
      above = rate[k] + passed_down[k] * above;
      rate[k] = cells[k].density * (above - tke[k]) / dt;
    }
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
  const TurbulentColumn<Real> column{Water<Real>(settings.constants), Real(settings.constants.gravity),
                                     Real(driver::seconds(settings.dt)),
                                     Real(std::min(settings.domain.node_spacing(), 1e9)),
                                     setup.config.text("edmfx_scale_blending") == "SmoothMinimum"};
  const auto parameters = setup.template parameters<ClosureParameters>(
      "mixing_length_eddy_viscosity_coefficient", "mixing_length_static_stab_coeff", "mixing_length_Ri_crit",
      "EDMF_interface_entr_efficiency", "tke_surface_flux_coefficient", "mixing_length_unstable_minimum");

  setup.update([=](const Air<Grid>& air) {
    const auto wind = to_faces(horizontal(local(air.y.u)), extrapolate());
    const auto change = face_above(wind) - face_below(wind);
    for_each_column("turbulence", air.y.rho.space().grid(), column, mixing.conductance,
                    mixing.wind_conductance, rate, length, air_cells(air), air.y.tracers[tke] / air.y.rho,
                    norm_squared(change) / power<2>(thickness()), or_zero(air.slots.surface_layer),
                    read_only(parameters), scratch());
  });
  setup.tendency([=](const State<Grid>& dy,
                     const Air<Grid>& /*air*/) { assign(dy.tracers[tke], dy.tracers[tke] + rate); },
                 {.mass = true, .energy = true, .species = true});

  setup.output("lmix", length);
  for (const auto& named : {std::pair{"edt", mixing.conductance}, {"evu", mixing.wind_conductance}}) {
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
        built("implicit_diffusion", "true", "B", flag, "Step that mixing implicitly"),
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
