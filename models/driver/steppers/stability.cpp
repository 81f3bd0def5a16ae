#include <algorithm>
#include <array>
#include <cmath>
#include <numbers>

#include <meltemi/models/driver/steppers/stability.hpp>

namespace meltemi::driver {

void StepLimit::include(const StepLimit& other) {
  if (other.longest < longest) cause = other.cause;
  longest = std::min(longest, other.longest);
  safe = std::min(safe, other.safe);
}

namespace impl {
namespace {

// A mode that grows by the first of these in each step ruins a run in a few hundred steps. The second is
// lost among the terms that this analysis leaves out.
constexpr double plain_growth = 1.02;
constexpr double harmless_growth = 1.002;
/// For winds that grow, and air that warms.
constexpr double margin = 1.15;

/// A horizontal and a vertical velocity, a pressure and a buoyancy, scaled to equal energies.
using Mode = std::array<double, 4>;

/// Its rates, times the step.
struct Rates {
  double horizontal, vertical, buoyancy, damping_of_velocity, damping_of_pressure;
};

Mode stepped(const Scheme& scheme, const Rates& rates, const Mode& start) {
  const auto [k, m, n, of_velocity, of_pressure] = rates;
  std::vector<Mode> stages(scheme.stages + 1, start);
  for (int i = 1; i <= scheme.stages; ++i) {
    auto& [u, w, p, b] = stages[i] = start;
    for (int j = 0; j < i; ++j) {
      const double explicitly = scheme.explicit_rows[i][j];
      const double implicitly = scheme.implicit_rows[i][j];
      const auto [u_j, w_j, p_j, b_j] = stages[j];
      u -= explicitly * (k * p_j + of_velocity * u_j);
      w += implicitly * (n * b_j - m * p_j);
      p += explicitly * (k * u_j - of_pressure * p_j) + implicitly * m * w_j;
      b -= implicitly * n * w_j;
    }
    const double span = i < scheme.stages ? scheme.implicit_rows[i][i] : 0;
    w = (w + span * (n * b - m * p)) / (1 + span * span * (m * m + n * n));
    p += span * m * w;
    b -= span * n * w;
  }
  return stages[scheme.stages];
}

/// Whether no mode grows by more than `growth` in a step, judged over 4096 steps.
bool is_bounded(const Scheme& scheme, const Rates& rates, double growth) {
  std::array<Mode, 4> power{};
  for (int i = 0; i < 4; ++i) {
    power[i][i] = 1 / growth;
    power[i] = stepped(scheme, rates, power[i]);
  }
  for (int squaring = 0; squaring < 12; ++squaring) {
    std::array<Mode, 4> square{};
    double norm = 0;
    for (int i = 0; i < 4; ++i) {
      for (int j = 0; j < 4; ++j) {
        for (int k = 0; k < 4; ++k) square[i][j] += power[i][k] * power[k][j];
        norm += square[i][j] * square[i][j];
      }
    }
    if (norm < 1) return true;
    power = square;
  }
  return false;
}

/// `is_stable(step, growth)` holds for short steps, and not at four times `scale`. Between them there may be
/// several stable ranges.
template <class Test>
StepLimit scan(double scale, const std::string& cause, const Test& is_stable) {
  if (!std::isfinite(scale)) return {};
  constexpr double ratio = 1.01;
  StepLimit limit{4 * scale, scale / 10, cause};
  while (limit.longest > scale / 10 && !is_stable(limit.longest, plain_growth)) limit.longest /= ratio;
  while (limit.safe * ratio < limit.longest && is_stable(limit.safe * ratio, harmless_growth))
    limit.safe *= ratio;
  limit.safe /= margin;
  return limit;
}

}  // namespace

Wavenumbers wavenumbers_of_elements(int degree, const std::vector<double>& sides) {
  // The spectral radii of the operators with DSS on a periodic line, times the mean node spacing.
  constexpr std::array of_gradient{1.0, 1.50, 1.83, 2.09, 2.34, 2.60, 2.86};
  constexpr std::array of_laplacian{2.0, 2.45, 2.87, 3.39, 3.96, 4.56, 5.18};
  double per_spacing = 0;
  for (const double side : sides) per_spacing = std::hypot(per_spacing, degree / side);
  return {of_gradient.at(degree - 1) * per_spacing, of_laplacian.at(degree - 1) * per_spacing};
}

Wavenumbers wavenumbers_of_sphere(int degree, int elements_per_edge, double radius) {
  const double n = elements_per_edge;
  const double side = radius * std::sqrt(4 * std::numbers::pi / 6) / n;
  const Wavenumbers square = wavenumbers_of_elements(degree, {side, side});
  // Fits to the spectral radii on the cubed sphere, which its smallest and most skewed elements set.
  return {square.of_gradient * (1.12 + 0.3 / (n * n * n)),
          square.of_laplacian * (1.18 + 0.6 / n + 0.2 / (n * n * n)) * std::pow(degree / 3.0, 0.09)};
}

StepLimit limit_of_waves(const Scheme& scheme, const Waves& waves, const std::string& cause) {
  const Wavenumbers& greatest = waves.horizontal;
  return scan(1 / (waves.speed * greatest.of_gradient), cause, [&](double dt, double growth) {
    for (const double share : {1.0, 0.85, 0.7, 0.55}) {
      const double k = share * greatest.of_gradient;
      const double laplacian = std::pow(std::lerp(k, share * greatest.of_laplacian, share * share), 2);
      const auto damping = [&](double nu) { return dt * laplacian * (waves.viscosity + nu * laplacian); };
      for (const double m : waves.vertical) {
        const Rates rates{waves.speed * k * dt, waves.speed * m * dt,
                          m > 0 ? waves.buoyancy_frequency * dt : 0, damping(waves.hyperviscosity),
                          damping(waves.hyperdiffusivity)};
        if (!is_bounded(scheme, rates, growth)) return false;
      }
    }
    return true;
  });
}

StepLimit limit_of_damping(const Scheme& scheme, double rate, const std::string& cause) {
  return scan(1 / rate, cause,
              [&](double dt, double growth) { return is_bounded(scheme, {0, 0, 0, rate * dt, 0}, growth); });
}

StepLimit limit_of_rotation(const Scheme& scheme, double frequency) {
  StepLimit limit = limit_of_waves(scheme, {std::abs(frequency), {1, 1}}, "the Coriolis force");
  // Nearer to the limit, inertial oscillations would be stable but wrong.
  limit.safe = std::min(limit.safe, 0.5 / std::abs(frequency));
  return limit;
}

}  // namespace impl
}  // namespace meltemi::driver
