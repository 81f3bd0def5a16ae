// All-sky radiation: cells a second, with every column in daylight and a quarter of its layers partly cloudy.
#include <meltemi/core/core.hpp>
#include <meltemi/models/radiation/ozone.hpp>
#include <meltemi/models/radiation/rrtmgp.hpp>

#include "measure.hpp"

namespace meltemi::benchmarks {
namespace {

using namespace radiation;

/// From the tropics to the poles, so that neighbouring columns read different parts of the tables.
template <class Real>
Columns<ExtrudedGrid<Real>> earthlike_columns(const ExtrudedGrid<Real>& grid) {
  Columns<ExtrudedGrid<Real>> columns = make_columns(grid);
  const auto ground = 245 + 55 * cos(latitude()) + 3 * sin(7 * longitude());
  const auto T = max(ground - 6.5e-3 * height(), 205 + 1e-3 * height());
  const auto p = 1e5 * exp(-height() / 7300);
  const auto is_cloudy = height() > 700 && height() < 5500;
  const auto fill = [](const auto& field, const auto&... parts) {
    int component = 0;
    (assign(field.component(component++), parts), ...);
  };
  fill(columns.layers, p, T, where(is_cloudy, 0.5 + 0.4 * sin(height()), 0), 0.02, 1e-5, 0.01, 3e-5);
  fill(columns.faces, p, T);
  fill(columns.boundaries, ground, 1, 0.1, 0.1, 1361, 0.1 + 0.8 * cos(latitude()), 1e6 * (4 + longitude()));
  columns.set_gas("h2o",
                  evaluate(grid.centers(), 4e-6 + 0.02 * exp(0.07 * (ground - 300) - height() / 2000)));
  columns.set_gas("o3", evaluate(grid.centers(), standard_ozone<Real>(p)));
  for (const auto& [gas, fraction] :
       {std::pair{"co2", 4e-4}, {"ch4", 1.8e-6}, {"n2o", 3.3e-7}, {"o2", 0.209}, {"n2", 0.781}})
    columns.set_gas(gas, fraction);
  return columns;
}

template <class Real>
void add_radiation(const std::string& name, Tables tables) {
  add("radiation/" + name + "/" + precision_name<Real>(), [=](benchmark::UserCounters& counters) {
    const Context context;
    const HorizontalGrid<Real> sphere(context,
                                      CubedSphere(6.371e6, context.limits().threads_span_levels ? 30 : 3));
    const ExtrudedGrid<Real> grid(sphere, Levels::tanh(63, 60000, 30));
    const auto columns = earthlike_columns(grid);
    const auto on_faces = [&] { return make_field(grid.faces()); };
    const Fluxes<ExtrudedGrid<Real>> fluxes{on_faces(), on_faces(), on_faces(),
                                            on_faces(), {},         make_field(grid.centers())};
    const Rrtmgp<Real> rrtmgp(tables);
    const double seconds = measure(context, [&] { rrtmgp.solve(fluxes, columns); }).seconds;
    counters["million_cells_a_second"] =
        1e-6 * static_cast<double>(grid.centers().extents().points()) / seconds;
    return seconds;
  });
}

}  // namespace

void add_radiation_benchmarks() {
  for (const auto& [name, tables] : {std::pair{"reduced", Tables::reduced}, {"full", Tables::full}}) {
    try {
      find_tables(tables);
    } catch (const InputError& error) {
      std::fprintf(stderr, "Radiation is left out. %s.\n", error.what());
      return;
    }
    add_radiation<float>(name, tables);
    add_radiation<double>(name, tables);
  }
}

}  // namespace meltemi::benchmarks
