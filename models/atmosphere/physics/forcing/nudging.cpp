#include <meltemi/models/atmosphere/data/air_files.hpp>
#include <meltemi/models/atmosphere/process/element_grids.hpp>
#include <meltemi/models/driver/config/key_rows.hpp>
#include <meltemi/models/driver/input/shared_variable.hpp>
#include <meltemi/operators/vertical/scan.hpp>

namespace meltemi::atmosphere::impl {
namespace {

template <class Number>
struct Target {
  Number temperature, eastward_wind, northward_wind, humidity;
  Number weight;  ///< 1 among the file's levels, and 0 above them.
};

bool nudges(const driver::Config& config, const char* what) {
  return std::ranges::count(layers_of(config).value("nudged").items, what, &driver::impl::Value::text) > 0;
}

AirSources sources_of(const driver::Config& config, const Settings& settings) {
  return {config, "nudging_file", "nudging_variables", settings.constants, nudges(config, "humidity")};
}

/// Keeps the two records around the time on the device.
template <class Grid>
class Targets {
  using Real = typename Grid::Real;

 public:
  std::array<CenterField<Target<Real>, Grid>, 2> fields;

  explicit Targets(Setup<Grid>& setup)
      : fields{setup.template field<Target<Real>>(setup.grid.centers(), "earlier target"),
               setup.template field<Target<Real>>(setup.grid.centers(), "later target")},
        ranks_(setup.grid.context().communicator()),
        constants_(setup.settings.constants),
        heights_(evaluate(setup.grid.centers(), height()).values()) {
    driver::impl::on_all_ranks(ranks_, [&] {
      reader_.emplace(sources_of(setup.config, setup.settings), setup.config.text("start_date"), constants_,
                      driver::impl::places_of(driver::impl::layout_of(setup.grid)));
    });
  }

  /// Gives the weight of the later one.
  Real load(double time) {
    const auto [earlier, later, weight] = reader_.value().bracket(time);
    if (records_[1] == earlier) {
      std::swap(fields[0], fields[1]);
      std::swap(records_[0], records_[1]);
    }
    load(0, earlier);
    load(1, later);
    return Real(weight);
  }

 private:
  void load(int which, std::size_t record) {
    if (std::exchange(records_[which], record) == record) return;
    std::vector<AirColumn> columns;
    driver::impl::on_all_ranks(ranks_, [&] { columns = reader_.value().read(record); });
    std::vector<Target<Real>> values;
    for (const Real z : heights_) {
      const AirColumn& column = columns[values.size() / (heights_.size() / columns.size())];
      const AirLevel air = column.at(z, constants_);
      values.push_back({Real(air.temperature), Real(air.eastward_wind), Real(air.northward_wind),
                        Real(air.humidity), Real(z <= column.levels.back().height ? 1 : 0)});
    }
    fields[which].set_values(values);
  }

  Communicator ranks_;
  Constants constants_;
  std::vector<Real> heights_;
  std::optional<AirReader> reader_;
  std::array<std::optional<std::size_t>, 2> records_;
};

template <class Grid>
struct Relaxation {
  using Real = typename Grid::Real;
  Sources<Grid> sources;
  CenterField<UV<Real>, Grid> acceleration;
  CenterField<Target<Real>, Grid> earlier, later;
  Real weight_of_later, wind_rate, temperature_rate, humidity_rate, depth;
  SurfaceField<Real, Grid> ground;
  State<Grid> y;
  Thermodynamics<Grid> thermo;

  MELTEMI_INLINE void operator()(const auto& column) const {
    const auto wanted = members(column[earlier + weight_of_later * (later - earlier)]);
    const auto strength = column[wanted.weight * min((height() - ground) / depth, 1)];
    const auto wind = column[horizontal(local(y.u))];
    column.store(acceleration,
                 wind_rate * strength * (east_north(wanted.eastward_wind, wanted.northward_wind) - wind));

    // At constant pressure, and with the kinetic energy that the wind gains.
    const auto& T = thermo.temperature;
    const auto moistening = column[humidity_rate * strength * y.rho * (wanted.humidity - humidity(y))];
    column.store(sources.energy,
                 y.rho * (thermo.air.cp * temperature_rate * strength * (wanted.temperature - T) +
                          dot(wind, acceleration)) +
                     moistening * (thermo.water.vapor_enthalpy(T) + thermo.air.geopotential()));
    column.store(sources.energy_from_above, column_integral(power<2>(radius_ratio()) * sources.energy));
    if (sources.water.empty()) return;
    column.store(sources.water, moistening);
    column.store(sources.water_from_above, column_integral(power<2>(radius_ratio()) * moistening));
  }
};

template <class Grid>
void set_up(Setup<Grid>& setup) {
  using Real = typename Grid::Real;
  const Grid grid = setup.grid;
  Sources<Grid> sources{.energy = setup.field(grid.centers(), "nudged heating"),
                        .energy_from_above = setup.field(grid.surface(), "nudged energy")};
  if (nudges(setup.config, "humidity")) {
    sources.water = setup.field(grid.centers(), "nudged moistening");
    sources.water_from_above = setup.field(grid.surface(), "nudged water");
  }
  setup.slots.sources.push_back(sources);
  const auto acceleration = setup.template field<UV<Real>>(grid.centers(), "nudged acceleration");
  const Parameters& parameters = setup.settings.parameters;
  const auto rate_of = [&](const char* what) {
    return Real(nudges(setup.config, what)
                    ? 1 / std::max(parameters["nudging_timescale"], driver::seconds(setup.settings.dt))
                    : 0);
  };
  setup.update([=, targets = std::make_shared<Targets<Grid>>(setup),
                rates = std::array{rate_of("wind"), rate_of("temperature"), rate_of("humidity")},
                depth = Real(parameters["nudging_free_depth"])](const Air<Grid>& air) {
    const Real weight = targets->load(air.time);
    for_each_column(
        "nudging", grid,
        Relaxation<Grid>{sources, acceleration, targets->fields[0], targets->fields[1], weight, rates[0],
                         rates[1], rates[2], depth, air.slots.ground.height, air.y, air.thermo});
  });
  setup.tendency([=](const State<Grid>& dy,
                     const Air<Grid>& /*air*/) { assign(dy.u, dy.u + horizontal(covariant(acceleration))); },
                 {.mass = true, .energy = true, .species = true});
}

void check(driver::Config& config, const Settings& settings) {
  const auto& chosen = layers_of(config).value("nudged").items;
  if (chosen.empty()) config.reject("nudged", "lists nothing; leave out nudging_file instead");
  for (const auto& each : chosen)
    layers_of(config).findings().conformed("nudged", each,
                                           driver::rules::choice("wind temperature humidity"));
  if (nudges(config, "humidity") && !settings.moisture)
    config.reject("nudged", "lists the humidity, and the air is dry");
  if (!settings.domain.is_sphere()) config.reject("nudging_file", "needs config: sphere");
  checking(config, "nudging_file", [&] {
    const AirSources sources = sources_of(config, settings);
    sources.note_unused(config, "nudging_variables");
    const AirReader reader(sources, config.text("start_date"), settings.constants, survey_places());
    for (const char* end : {"t_start", "t_end"})
      static_cast<void>(reader.read(reader.bracket(driver::seconds(config.duration(end))).earlier));
  });
}

}  // namespace

Process nudging() {
  using namespace driver::impl::key_rows;
  return {.name = "nudging",
          // clang-format off
          .switches = {built("nudging_file", "[]", "", files, "NetCDF files with global states that the air is drawn towards")},
          .keys = {built("nudging_variables", "~", "", anything, "The names, units or values of their variables, where they are not found"),
                   built("nudged", "[wind, temperature]", "", list, "What is drawn: any of `wind`, `temperature` and `humidity`")},
          // clang-format on
          .parameters = {{"nudging_timescale", 21600, positive, "s", "Time in which the air relaxes"},
                         {"nudging_free_depth", 1000, positive, "m",
                          "Height above the ground at which that reaches its full strength"}},
          .fields = {derived("earlier target", On::centers, 5), derived("later target", On::centers, 5),
                     derived("nudged heating", On::centers), derived("nudged moistening", On::centers),
                     derived("nudged acceleration", On::centers, 2), derived("nudged energy", On::surface),
                     derived("nudged water", On::surface)},
          .is_on = [](const driver::Config& config,
                      const Settings& /*settings*/) { return !files_of(config, "nudging_file").empty(); },
          .check = check,
          .set_up = on_element_grids([](auto& setup) { set_up(setup); })};
}

}  // namespace meltemi::atmosphere::impl
