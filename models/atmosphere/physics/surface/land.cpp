#include <meltemi/models/atmosphere/physics/surface/carried.hpp>
#include <meltemi/models/atmosphere/physics/surface/land.hpp>
#include <meltemi/models/atmosphere/physics/surface/observed.hpp>
#include <meltemi/models/atmosphere/physics/surface/sea.hpp>
#include <meltemi/models/atmosphere/process/element_grids.hpp>
#include <meltemi/models/driver/config/key_rows.hpp>

namespace meltemi::atmosphere::impl {
namespace {

constexpr std::array solid_names = {"skin temperature", "soil temperature", "soil water", "snow"};

template <class Real>
struct StepOfColumn {
  LandPhysics<Real> physics;
  bool is_first;

  MELTEMI_OUT_OF_LINE Solid<Real> operator()(const LandParameters<Real>& p, Real skin, Real soil,
                                             Real soil_water, Real snow, Real heat, Real water,
                                             const SurfaceLayer<Real>& layer, Real is_land, Real T_ground,
                                             Real z, Real T_air) const {
    if (is_first) return physics.first(p, is_land, T_air);
    const Real slope = physics.feedback(layer, T_ground);
    if (is_land > 0)
      return physics.step_land(p, {skin, soil, soil_water, snow}, {heat, water}, slope, T_air, z);
    // At sea the soil follows the air, for a grid on which this place may be land.
    return {physics.step_ice(p, skin, heat, slope, T_ground), T_air, soil_water, 0};
  }
};

template <class Grid>
struct Land {
  using Real = typename Grid::Real;
  using Surface = SurfaceField<Real, Grid>;
  LandPhysics<Real> physics;
  ParameterSet<LandParameters, Grid> parameters;
  Surface skin, soil, soil_water, snow;
  Ground<Grid> ground;
};

template <class Grid>
struct StepOfLand {
  using Real = typename Grid::Real;
  Land<Grid> land;
  SurfaceField<Solid<Real>, Grid> next;
  Account<Grid> heat, water;
  SurfaceField<SurfaceLayer<Real>, Grid> layer;
  CenterField<Real, Grid> T;
  bool is_first, has_slab;

  MELTEMI_INLINE void operator()(const auto& column) const {
    const Ground<Grid>& ground = land.ground;
    // A slab keeps the heat of the sea.
    const auto taken = max(ground.land, Real(has_slab ? 0 : 1));
    column.store(next,
                 at_bottom(pointwise(StepOfColumn<Real>{land.physics, is_first}, land.parameters, land.skin,
                                     land.soil, land.soil_water, land.snow,
                                     taken * (heat.total + heat.remainder), water.total + water.remainder,
                                     or_zero(layer), ground.land, ground.temperature, ground.height, T)));
    column.store(land.skin, member<&Solid<Real>::skin_temperature>(next));
    column.store(land.soil, member<&Solid<Real>::soil_temperature>(next));
    column.store(land.soil_water, member<&Solid<Real>::soil_water>(next));
    column.store(land.snow, member<&Solid<Real>::snow>(next));
    column.store(heat.total, (1 - taken) * heat.total);
    column.store(heat.remainder, (1 - taken) * heat.remainder);
    column.store(water.total, 0 * taken);
    column.store(water.remainder, 0 * taken);
  }
};

template <class Real>
struct CoverOfColumn {
  LandPhysics<Real> physics;

  MELTEMI_OUT_OF_LINE Cover<Real> operator()(const LandParameters<Real>& p, Real soil_water, Real snow,
                                             Real is_land, Real ice) const {
    return physics.cover(p, {0, 0, soil_water, snow}, is_land, ice);
  }
};

template <class Grid>
struct GroundOfLand {
  using Real = typename Grid::Real;
  Land<Grid> land;
  /// The sea's temperatures at which ice begins, and is whole. With a file of ice they are equal.
  Real first_ice, all_ice;
  Real has_own_skin;  ///< 1, or 0 for the ice of a slab.

  MELTEMI_INLINE void operator()(const auto& column) const {
    const Ground<Grid>& ground = land.ground;
    if (first_ice > all_ice)
      column.store(ground.sea_ice, (first_ice - ground.sea_temperature) / (first_ice - all_ice));
    column.store(ground.sea_ice, (1 - ground.land) * min(max(ground.sea_ice, 0), 1));
    column.store(ground.cover,
                 at_bottom(at_centers(pointwise(CoverOfColumn<Real>{land.physics}, land.parameters,
                                                land.soil_water, land.snow, ground.land, ground.sea_ice))));
    const auto solid = ground.land + has_own_skin * ground.sea_ice;
    column.store(ground.temperature, solid * land.skin + (1 - solid) * ground.sea_temperature);
  }
};

template <class Grid>
void set_up(Setup<Grid>& setup) {
  using Real = typename Grid::Real;
  const Grid grid = setup.grid;
  const auto surface = grid.surface();
  const Constants& c = setup.settings.constants;
  Slots<Grid>& slots = setup.slots;
  const bool has_slab = !slots.ground_heat.total.empty();
  if (!has_slab)
    slots.ground_heat = {setup.field(surface, "heat of a step"),
                         setup.field(surface, "remainder of that heat")};
  slots.ground_water = {setup.field(surface, "water of a step"),
                        setup.field(surface, "remainder of that water")};
  slots.ground.cover = setup.template field<Cover<Real>>(surface, "cover");

  std::array<SurfaceField<Real, Grid>, solid_names.size()> solid;
  bool is_carried = true;
  for (std::size_t k = 0; k < solid.size(); ++k) {
    solid[k] = setup.field(surface, solid_names[k]);
    is_carried = carry_over(setup, solid[k], solid_names[k]) && is_carried;
  }
  const Land<Grid> land{
      {Water<Real>(c), Real(c.heat_capacity), Real(c.gravity), Real(c.freezing_temperature),
       Real(driver::seconds(setup.settings.dt))},
      setup.template parameters<LandParameters>(
          "land_skin_heat_capacity", "soil_heat_capacity", "soil_conductance", "bucket_capacity",
          "land_albedo", "snow_albedo", "land_roughness_length", "sea_ice_albedo", "sea_ice_conductance"),
      solid[0],
      solid[1],
      solid[2],
      solid[3],
      slots.ground};

  setup.update_every(setup.settings.dt, [=, next = setup.template field<Solid<Real>>(
                                                surface, "next state of the land")](const Air<Grid>& air) {
    if (air.elapsed == 0 && is_carried) return;
    for_each_column(
        "land", grid,
        StepOfLand<Grid>{land, next, air.slots.ground_heat, air.slots.ground_water, air.slots.surface_layer,
                         air.thermo.temperature, air.elapsed == 0, has_slab});
  });
  const bool has_ice_file = !has_slab && !setup.config.text("sea_ice_file").empty();
  constexpr Real freezing = LandPhysics<Real>::sea_freezing;
  const Real first_ice = has_slab || has_ice_file ? freezing : freezing + Real(0.8),
             all_ice = has_slab ? freezing - 5 : freezing;
  setup.update([=](const Air<Grid>& /*air*/) {
    for_each_column("cover of the ground", grid,
                    GroundOfLand<Grid>{land, first_ice, all_ice, Real(has_slab ? 0 : 1)});
  });

  setup.output("siconc", slots.ground.sea_ice);
  setup.output("snw", land.snow);
  setup.output_surface("mrso", [=](const auto& values, const auto& /*air*/) {
    assign(values, land.ground.land * land.soil_water);
  });
}

void check(driver::Config& config, Settings& settings) {
  Parameters& parameters = settings.parameters;
  if (config.text("land_mask_file").empty())
    parameters.no_effect({"soil_heat_capacity", "soil_conductance", "bucket_capacity", "land_albedo",
                          "snow_albedo", "land_roughness_length"},
                         "there is no land_mask_file");
  if (config.text("surface_setup") != "DefaultMoninObukhov")
    parameters.no_effect("land_roughness_length", "surface_setup is not DefaultMoninObukhov");
  if (config.text("rad").empty() || config.text("rad") == "held_suarez")
    parameters.no_effect({"land_albedo", "snow_albedo", "sea_ice_albedo"}, "there is no sunlight");
  if (has_slab_ocean(config))
    parameters.no_effect("sea_ice_conductance", "the ice of a slab ocean only reflects sunlight");
}

}  // namespace

Process land_and_ice() {
  using namespace driver::impl::key_rows;
  Process process{
      .name = "land and sea ice",
      .parameters = {{"land_skin_heat_capacity", 2e5, positive, "J m-2 K-1",
                      "Of the top of the land or the ice, which follows the day"},
                     {"soil_heat_capacity", 2.5e6, between(1e5, 1e12), "J m-2 K-1",
                      "Of the soil under it, which follows the seasons"},
                     {"soil_conductance", 8, non_negative, "W m-2 K-1", "Between the two"},
                     {"bucket_capacity", 150, positive, "kg m-2", "Water that the soil holds; more runs off"},
                     {"land_albedo", 0.2, fraction, "1", "Share of sunlight that land without snow reflects"},
                     {"snow_albedo", 0.75, fraction, "1", "That of deep snow"},
                     {"land_roughness_length", 0.3, positive, "m",
                      "Of the wind over land; that of heat and water is a tenth of it"},
                     {"sea_ice_albedo", 0.65, fraction, "1", "Share of sunlight that sea ice reflects"},
                     {"sea_ice_conductance", 1, non_negative, "W m-2 K-1", "Between its top and the sea"}},
      .fields = {derived("heat of a step", On::surface), derived("remainder of that heat", On::surface),
                 derived("water of a step", On::surface), derived("remainder of that water", On::surface),
                 derived("cover", On::surface, 4), derived("next state of the land", On::surface, 4)},
      .variables = {{{"siconc", "Concentration of sea ice", "sea_ice_area_fraction", "1"},
                     On::surface,
                     Written::averaged},
                    {{"snw", "Snow on land", "surface_snow_amount", "kg m-2"},
                     On::surface,
                     Written::averaged},
                    {{"mrso", "Water in the soil", "mass_content_of_water_in_soil", "kg m-2"},
                     On::surface,
                     Written::averaged}},
      .roles = {Role::sets_ground},
      .is_on = [](const driver::Config& config,
                  const Settings& /*settings*/) { return has_land_or_ice(config); },
      .check = check,
      .set_up = on_element_grids([](auto& setup) { set_up(setup); })};
  for (const char* name : solid_names) process.fields.push_back(held(name, On::surface));
  return process;
}

}  // namespace meltemi::atmosphere::impl
