// Band radiation on your own columns: the forcing of doubled carbon dioxide in a standard atmosphere.
#include <iostream>

#include <meltemi/models/radiation/ozone.hpp>
#include <meltemi/models/radiation/rrtmgp.hpp>
#include <meltemi/operators/operators.hpp>

using namespace meltemi;
using namespace meltemi::radiation;

int main(int argc, char** argv) try {
  const Kokkos::ScopeGuard kokkos(argc, argv);
  const ColumnGrid<double> grid(Context(), Levels::uniform(60, 60000));
  const auto T = max(288 - 0.0065 * height(), min(197 + 0.001 * height(), 260));
  const auto p = 101325 * exp(-height() / 7300);

  Columns<ColumnGrid<double>> columns = make_columns(grid);
  assign(columns.layers.member(&Layer<double>::pressure), p);
  assign(columns.layers.member(&Layer<double>::temperature), T);
  assign(columns.faces.member(&Interface<double>::pressure), p);
  assign(columns.faces.member(&Interface<double>::temperature), T);
  const Boundaries<double> night{.ground_temperature = 288};
  columns.boundaries.set_values(std::vector{night});
  columns.set_gas("h2o", evaluate(grid.centers(), 4e-6 + 0.01 * exp(-height() / 2000)));
  columns.set_gas("o3", evaluate(grid.centers(), standard_ozone<double>(p)));
  columns.set_gas("o2", 0.209);
  columns.set_gas("n2", 0.781);

  const Rrtmgp<double> rrtmgp(Tables::full);
  const auto outgoing = [&](double carbon_dioxide) {
    columns.set_gas("co2", carbon_dioxide);
    const auto upward = make_field(grid.faces());
    rrtmgp.solve({.longwave_up = upward}, columns);
    return upward.values().back();
  };
  const double forcing = outgoing(280e-6) - outgoing(560e-6);
  std::cout << "Doubling holds back " << forcing << " W/m² at the top.\n";
  return forcing > 2 && forcing < 4 ? 0 : 1;
} catch (const InputError& error) {
  std::cerr << error.what() << ".\n";
  return 2;
}
