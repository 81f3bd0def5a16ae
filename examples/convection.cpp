// Moist convective adjustment and Kessler's warm rain in plain column code, over seas of several
// temperatures. Pressure is fixed, so each layer keeps its mass. The program checks that water and energy are
// conserved.
#include <cstdio>

#include <meltemi/operators/operators.hpp>

using namespace meltemi;

constexpr double cp = 1004, latent = 2.5e6, g = 9.81, dt = 300;

/// Of numbers, or of fields.
KOKKOS_FUNCTION auto saturation(const auto& T, const auto& p) {
  return 0.622 * 611.2 * exp(17.67 * (T - 273.15) / (T - 29.65)) / p;
}

/// The temperature of saturated air whose cp·T + L·q is this.
KOKKOS_FUNCTION double saturated_temperature(double enthalpy, double p, double T) {
  for (double change = 1; abs(change) > 1e-10; T += change) {
    const double q = saturation(T, p);
    change = (enthalpy - cp * T - latent * q) / (cp + latent * q * 17.67 * 243.5 / power<2>(T - 29.65));
  }
  return T;
}

struct Adjustment {
  /// Mixes the moist static energy and the water of each run of layers through which a parcel would rise.
  KOKKOS_FUNCTION void operator()(auto T, auto vapor, auto cloud, auto mass, auto p, auto z) const {
    for (int base = 0, top = 0; base < T.size(); base = top) {
      double total = 0, energy = 0, water = 0;
      for (top = base; top < T.size(); ++top) {
        const double dry = cp * T[top] + g * z[top];
        if (top > base && energy / total <= dry + latent * saturation(T[top], p[top])) break;
        total += mass[top];
        energy += mass[top] * (dry + latent * vapor[top]);
        water += mass[top] * (vapor[top] + cloud[top]);
      }
      for (int k = base; k < top; ++k) {
        const double enthalpy = energy / total - g * z[k];
        vapor[k] = min(water / total, saturation(saturated_temperature(enthalpy, p[k], T[k]), p[k]));
        cloud[k] = water / total - vapor[k];
        T[k] = (enthalpy - latent * vapor[k]) / cp;
      }
    }
  }
};

struct Kessler {
  KOKKOS_FUNCTION void operator()(auto T, auto vapor, auto cloud, auto rain, auto fallen, auto mass, auto p,
                                  auto dz) const {
    double from_above = 0;
    for (int k = T.size() - 1; k >= 0; --k) {
      rain[k] += from_above / mass[k];
      const double formed =
          min(cloud[k], dt * (1e-3 * max(cloud[k] - 1e-3, 0.0) + 2.2 * cloud[k] * pow(rain[k], 0.875)));
      const double deficit = max(saturation(T[k], p[k]) - vapor[k], 0.0);
      const double evaporated = min(rain[k], min(0.2, dt * 1e-2 * sqrt(rain[k])) * deficit);
      cloud[k] -= formed;
      rain[k] += formed - evaporated;
      vapor[k] += evaporated;
      T[k] -= latent / cp * evaporated;
      // Falling is implicit, so any step is stable.
      const double courant = 36.34 * pow(1e-3 * mass[k] / dz[k] * rain[k], 0.1364) * dt / dz[k];
      rain[k] /= 1 + courant;
      from_above = courant * rain[k] * mass[k];
    }
    fallen[0] += from_above;
  }
};

int main(int argc, char** argv) {
  const Kokkos::ScopeGuard kokkos(argc, argv);
  const ColumnGrid<double> grid(Context(Communicator{}), Levels::uniform(30, 12000), 4);
  const auto sea = make_field(grid.surface());
  sea.set_values(std::array{260.0, 295.0, 300.0, 305.0});

  const auto z = at_centers(height());
  const auto p = evaluate(grid.centers(), 1e5 * exp(-z / 8000));
  const auto mass = evaluate(grid.centers(), p / (g * 8000) * thickness());
  const auto T = evaluate(grid.centers(), sea - 0.0065 * z);
  const auto vapor = evaluate(grid.centers(), 0.98 * saturation(T, p));
  const auto cloud = make_field(grid.centers()), rain = make_field(grid.centers());
  const auto fallen = make_field(grid.surface());

  const auto water = [&] { return sum(mass * (vapor + cloud + rain)) + sum(fallen); };
  const auto energy = [&] { return sum(mass * (cp * T + latent * vapor)); };
  const double first_water = water(), first_energy = energy();
  for (int step = 0; step < 100; ++step) {
    for_each_column("adjustment", grid, Adjustment{}, T, vapor, cloud, read_only(mass), read_only(p), z);
    for_each_column("Kessler", grid, Kessler{}, T, vapor, cloud, rain, fallen, read_only(mass), read_only(p),
                    at_centers(thickness()));
  }

  const std::vector<double> mm = fallen.values();
  const double drift = std::max(std::abs(water() / first_water - 1), std::abs(energy() / first_energy - 1));
  std::printf("Rain: %.1f, %.1f, %.1f and %.1f mm. Water and energy drift by %.1e.\n", mm[0], mm[1], mm[2],
              mm[3], drift);
  const bool only_warm_seas_rain = mm[0] == 0 && mm[1] > 0 && std::ranges::is_sorted(mm);
  return drift < 1e-12 && only_warm_seas_rain && minimum(min(vapor, min(cloud, rain))) >= 0 ? 0 : 1;
}
