#include <meltemi/models/atmosphere/physics/column_air.hpp>
#include <meltemi/models/atmosphere/physics/turbulence/tke.hpp>
#include <meltemi/operators/vertical/scan.hpp>

namespace meltemi::atmosphere::impl {
namespace {

template <class Real>
struct PlumeParameters {
  Real area, dry_entrainment, cloud_entrainment, cloud_base_flux, cloud_decay;
};

template <class Real>
struct Updraft {
  Real area, speed, condensate;
  Real retained;  ///< The share of its excess over the cell that it keeps, on the way from the cell below.
};

/// A steady plume from the surface layer, after Soares et al. (2004) and Siebesma et al. (2007). It has no
/// memory.
template <class Real>
struct Plume {
  Water<Real> water;
  Real g, dt;

  /// The plume in one cell.
  struct Parcel {
    Real static_energy, water, speed_squared;
    Equilibrium<Real> state;
    Real retained;
  };

  [[nodiscard]] MELTEMI_INLINE Real static_energy(const AirCell<Real>& cell) const {
    return water.enthalpy(cell.temperature, cell.water(), cell.liquid, cell.ice) + cell.geopotential;
  }

  /// Calls visit(k, parcel, is_in_cloud) in each cell that it reaches, until that returns false. It gives the
  /// height of the cloud base, or else of its top.
  template <class Visit>
  MELTEMI_INLINE Real rise(const AirCells<Real>& cells, const SurfaceLayer<Real>& ground,
                           const PlumeParameters<Real>& p, Real depth, const Visit& visit) const {
    const AirCell<Real> lowest = cells[0];
    const Real friction = ground.friction_velocity;
    const Real spread =
        Real(1.3) * cbrt(friction * friction * friction + Real(0.6) * ground.buoyancy_flux * lowest.height);
    const Real heat_flux = ground.heat_flux + water.vapor_enthalpy(lowest.temperature) * ground.water_flux;
    Parcel parcel{
        static_energy(lowest) + heat_flux / spread, lowest.water() + ground.water_flux / spread, 0, {}, 0};
    Real base = -1, z = 0;
    for (int k = 0; k < cells.size(); ++k) {
      const AirCell<Real> cell = cells[k];
      const Real distance = k == 0 ? cell.thickness : cell.height - z;
      const Real entrainment =
          base >= 0 ? p.cloud_entrainment
                    : p.dry_entrainment *
                          (1 / cell.height + 1 / (max(depth - cell.height, Real(0)) + cell.thickness));
      if (k > 0) {
        parcel.retained = exp(-entrainment * distance);
        parcel.static_energy += (1 - parcel.retained) * (static_energy(cell) - parcel.static_energy);
        parcel.water += (1 - parcel.retained) * (cell.water() - parcel.water);
      }
      parcel.state = water.adjust_at_pressure(parcel.static_energy - cell.geopotential, cell.pressure,
                                              max(parcel.water, Real(0)));
      const Real lighter = parcel.state.temperature *
                           water.virtual_factor(parcel.water, parcel.state.condensate) /
                           (cell.temperature * water.virtual_factor(cell.water(), cell.liquid + cell.ice));
      const Real driven = parcel.speed_squared + 2 * g * (lighter - 1) * distance;
      if (!(driven > 0))
        return base >= 0
                   ? base
                   : z + distance * parcel.speed_squared / max(parcel.speed_squared - driven, Real(1e-20));
      parcel.speed_squared = driven / (1 + 2 * entrainment * distance);
      z = cell.height;
      if (base < 0 && parcel.state.condensate > 0 && cell.cloud_fraction < Real(0.5)) base = z;
      if (!visit(k, parcel, base >= 0)) break;
    }
    return base >= 0 ? base : z;
  }

  MELTEMI_OUT_OF_LINE void operator()(Out<Real> energy_rate, Out<Real> water_rate, Out<Real> mass_flux,
                                      Out<Real, Updraft<Real>> updraft, AirCells<Real> cells,
                                      const SurfaceLayer<Real>& ground,
                                      const PlumeParameters<Real>& p) const {
    for (int k = 0; k < cells.size(); ++k) {
      energy_rate[k] = water_rate[k] = mass_flux[k] = 0;
      updraft.set(k, {});
    }
    if (!(ground.buoyancy_flux > 0)) return;
    // Its entrainment depends on the depth that it reaches.
    const auto to_cloud_base = [](int /*k*/, const Parcel& /*parcel*/, bool is_in_cloud) {
      return !is_in_cloud;
    };
    Real depth = rise(cells, ground, p, Real(1e6), to_cloud_base);
    depth = (depth + rise(cells, ground, p, depth, to_cloud_base)) / 2;

    Parcel below{};
    Real flux = 0;  // m/s
    bool was_in_cloud = false;
    rise(cells, ground, p, depth, [&](int k, const Parcel& parcel, bool is_in_cloud) {
      const AirCell<Real> cell = cells[k];
      const Real speed = sqrt(parcel.speed_squared);
      if (k > 0) {
        const AirCell<Real> lower = cells[k - 1];
        // In a step, the air that sinks out of a cell and that which is entrained must not empty it.
        const Real most = min(lower.mass, cell.mass) / (dt * (2 - parcel.retained));
        const Real mass = mass_flux[k] = min(flux / lower.thickness * lower.mass, most);
        const Real of_water = mass * (below.water - cell.water());
        const Real of_energy = mass * (below.static_energy - static_energy(cell)) +
                               of_water * (static_energy(cell) - water.vaporization * cell.water());
        water_rate[k - 1] -= of_water / lower.volume();
        water_rate[k] += of_water / cell.volume();
        energy_rate[k - 1] -= of_energy / lower.volume();
        energy_rate[k] += of_energy / cell.volume();
      }
      if (was_in_cloud) {
        flux *= exp(-p.cloud_decay * (cell.height - cells[k - 1].height));
      } else {
        flux = p.area * speed;
        if (is_in_cloud) flux = min(flux, p.cloud_base_flux * cbrt(ground.buoyancy_flux * depth));
      }
      updraft.set(k, {min(flux / speed, Real(0.2)), speed, parcel.state.condensate, parcel.retained});
      below = parcel;
      was_in_cloud = is_in_cloud;
      return true;
    });
  }
};

/// The plume's cloud takes the place of its share of the cell's.
template <class Real>
struct WithPlume {
  Water<Real> water;

  template <class Number>
  MELTEMI_INLINE Cloud<Number> operator()(const Cloud<Number>& cloud, const Updraft<Number>& updraft,
                                          const Number& T) const {
    const Number area = where(updraft.condensate > Real(0), updraft.area, Number(0));
    const Number liquid = water.liquid_fraction(T) * updraft.condensate;
    return {cloud.fraction + area * (Real(1) - cloud.fraction), cloud.liquid + area * (liquid - cloud.liquid),
            cloud.ice + area * (updraft.condensate - liquid - cloud.ice)};
  }
};

struct Entrain {
  template <class Real>
  MELTEMI_INLINE Real operator()(Real from_below, Real around, Real retained) const {
    return around + retained * (from_below - around);
  }
};

/// The wind and the passive species, which the plume only entrains.
template <class Grid>
struct Lifting {
  using Real = typename Grid::Real;
  State<Grid> dy, y;
  Real lifts_wind;                   ///< 1 or 0.
  MemberConstants<Real> is_passive;  ///< The same for each species; empty if none is.
  CenterField<Real, Grid> retained;
  FaceField<Real, Grid> mass_flux;

  /// Per volume, of a value per mass.
  MELTEMI_INLINE auto rate_of(const auto& column, const auto& value) const {
    const auto around = column[value];
    const auto above = to_faces(around, extrapolate()) + 0.5 * component<0>(grad_z(around, extrapolate()));
    return convergence(column[mass_flux * (scan_up(Entrain{}, 0, around, retained) - above)]);
  }

  MELTEMI_INLINE void operator()(const auto& column) const {
    const auto eastward = rate_of(column, component<0>(local(y.u)));
    const auto northward = rate_of(column, component<1>(local(y.u)));
    column.store(dy.u, dy.u + lifts_wind * horizontal(covariant(east_north(eastward, northward))) / y.rho);
    column.for_each_member(is_passive, [&] {
      column.store(dy.tracers, dy.tracers + is_passive * rate_of(column, y.tracers / y.rho));
    });
  }
};

template <class Grid>
void set_up(Setup<Grid>& setup) {
  using Real = typename Grid::Real;
  const Grid& grid = setup.grid;
  const Settings& settings = setup.settings;
  const auto energy = setup.field(grid.centers(), "energy from the plume");
  const auto water = setup.field(grid.centers(), "water from the plume");
  setup.slots.sources.push_back(
      {.energy = energy, .water = settings.moisture ? water : CenterField<Real, Grid>()});
  const auto mass_flux = setup.field(grid.faces(), "mass flux of the plume");
  const auto updraft = setup.template field<Updraft<Real>>(grid.centers(), "updraft");
  const Plume<Real> plume{Water<Real>(settings.constants), Real(settings.constants.gravity),
                          Real(driver::seconds(settings.dt))};
  const auto parameters = setup.template parameters<PlumeParameters>(
      "plume_area", "plume_dry_entrainment", "plume_cloud_entrainment", "plume_cloud_base_flux",
      "plume_cloud_decay");

  setup.update([=](const Air<Grid>& air) {
    for_each_column("plume", air.y.rho.space().grid(), plume, energy, water, mass_flux, updraft,
                    air_cells(air), or_zero(air.slots.surface_layer), read_only(parameters));
    if (const auto& cloud = air.slots.cloud; !cloud.empty())
      assign(cloud, packwise(WithPlume<Real>{plume.water}, cloud, updraft, air.thermo.temperature));
  });
  std::vector<double> flags;
  for (const Species& species : settings.species) flags.push_back(species.is_passive ? 1 : 0);
  setup.tendency(
      [=, retained = updraft.member(&Updraft<Real>::retained),
       lifts_wind = Real(settings.has(Role::has_own_friction) ? 0 : 1),
       is_passive = std::ranges::count(flags, 1) > 0 ? per_member(grid, flags) : MemberConstants<Real>()](
          const State<Grid>& dy, const Air<Grid>& air) {
        for_each_column("lifting by the plume", air.y.rho.space().grid(),
                        Lifting<Grid>{dy, air.y, lifts_wind, is_passive, retained, mass_flux});
      },
      {.mass = true, .energy = true, .species = true});
  setup.output("arup", updraft.member(&Updraft<Real>::area));
  setup.output("waup", updraft.member(&Updraft<Real>::speed));
}

}  // namespace

Process eddy_diffusion_with_plume() {
  using namespace driver::rules;
  Process process = tke_diffusion("eddy diffusion with a plume", "tke_plume");
  process.parameters.insert(
      process.parameters.end(),
      {{"plume_area", 0.1, between(0, 0.2), "1", "Share of the area that the plume has below cloud base"},
       {"plume_dry_entrainment", 0.4, non_negative, "1",
        "Its entrainment there, times the distance to the ground or to that base"},
       {"plume_cloud_entrainment", 1.5e-3, non_negative, "m-1", "Its entrainment above"},
       {"plume_cloud_base_flux", 0.04, non_negative, "1",
        "The most mass flux at cloud base, over the density and the convective velocity"},
       {"plume_cloud_decay", 8e-4, non_negative, "m-1", "How fast that flux falls with height"}});
  process.fields.insert(
      process.fields.end(),
      {derived("energy from the plume", On::centers), derived("water from the plume", On::centers),
       derived("mass flux of the plume", On::faces), derived("updraft", On::centers, 4)});
  process.variables.insert(process.variables.end(),
                           {{{"arup", "Share of the area in the plume", "", "1"}, On::centers},
                            {{"waup", "Upward wind in the plume", "", "m s-1"}, On::centers}});
  process.set_up = [diffusion = process.set_up]<class Grid>(Setup<Grid>& setup) {
    diffusion.template on<Grid>()(setup);
    set_up(setup);
  };
  return process;
}

}  // namespace meltemi::atmosphere::impl
