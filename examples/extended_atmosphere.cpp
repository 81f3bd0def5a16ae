// The bundled atmosphere with an initial condition, a tendency, a diagnostic and a key of our own:
//   extended_atmosphere run extended_atmosphere.yml
// A wind slows by drag while a tracer decays. The program checks the wind against the exact solution.
#include <cmath>
#include <iostream>

#include <meltemi/models/atmosphere/extensions.hpp>

using namespace meltemi;

int main(int argc, char** argv) {
  using Grid = ColumnGrid<double>;  // Name no grid below, and the functions are compiled for all.
  atmosphere::Extensions extensions;

  extensions.add_initial_condition("Breeze", [](const atmosphere::Place& at) {
    return atmosphere::InitialAir{
        .temperature = 280, .pressure = 1e5 * std::exp(-at.z / 8200), .eastward_wind = 10};
  });

  extensions.add_tendency<Grid>([](const auto& rates, const auto& now) {
    const double rate = 1 / driver::seconds(now.config.duration("drag_time"));
    assign(rates.velocity, rates.velocity - rate * now.velocity);
    for (const auto& [name, tracer] : rates.tracers) assign(tracer, tracer - rate * now.tracers.at(name));
  });

  double largest_error = NAN;
  extensions.add_diagnostic<Grid>(
      {"speed", "Wind speed", "wind_speed", "m s-1"}, [&](const auto& values, const auto& now) {
        assign(values, sqrt(norm_squared(now.velocity)));
        const double exact = 10 * std::exp(-now.time / driver::seconds(now.config.duration("drag_time")));
        largest_error = maximum(abs(values - exact));
      });

  driver::Definition definition = atmosphere::definition(extensions);
  definition.keys.push_back(
      driver::key("drag_time", "1days", driver::rules::positive_duration, "In which the wind falls by e"));
  if (const int status = driver::main(argc, argv, definition); status != 0 || std::isnan(largest_error))
    return status;
  const bool right = largest_error < 1e-5;
  std::cout << "The wind " << (right ? "matches" : "misses") << " the exact one, by " << largest_error
            << " m/s.\n";
  return right ? 0 : 1;
}
