// A dry, shallow, nonhydrostatic atmosphere on the sphere, in whole-field expressions. Sound and gravity are
// implicit in the vertical. The equations and constants are those of ClimaCore.jl's baroclinic-wave example.
#pragma once

#include <numbers>

#include <meltemi/models/driver/steppers/stepper.hpp>
#include <meltemi/operators/operators.hpp>

namespace dry_global {

using namespace meltemi;
using Grid = ExtrudedGrid<double>;

constexpr double radius = 6.371229e6, g = 9.80616, rotation = 7.29212e-5, hyperviscosity = 2e17;
constexpr double R = 287, cv = 2.5 * R, p0 = 1e5, T_zero = 273.16;

struct State {
  CenterField<double, Grid> rho, energy;
  CenterField<Covariant12<double>, Grid> u;
  FaceField<Covariant3<double>, Grid> w;
  [[nodiscard]] auto fields() const { return std::tie(rho, energy, u, w); }
};

auto faces(const auto& x) { return to_faces(x, extrapolate()); }
auto jump(const auto& x) { return grad_z(x, extrapolate()); }
auto lifted(const auto& x, const auto& w) { return -div_z(interior(faces(x) * w)); }
auto vector_laplacian(const auto& u) { return weak_grad(div(u)) - covariant(weak_curl(curl(u))); }

/// Kinetic and potential, per mass.
inline auto mechanical_energy(const State& y) {
  return (norm_squared(y.u) + norm_squared(to_centers(y.w))) / 2 + g * height();
}

inline auto pressure(const State& y) {
  return R * y.rho * (T_zero + (y.energy / y.rho - mechanical_energy(y)) / cv);
}

/// A weak vortex at 20°E, 40°N.
inline auto disturbance() {
  constexpr double pi = std::numbers::pi, lat0 = 2 * pi / 9;
  const auto lon = longitude() - pi / 9;
  const auto lat = latitude();
  const auto angle = acos(min(1, std::sin(lat0) * sin(lat) + std::cos(lat0) * cos(lat) * cos(lon)));
  const auto s = height() / 15000;
  const auto strength = 16 / std::sqrt(27) * (1 - 3 * s * s + 2 * s * s * s) * power<3>(cos(3 * pi * angle)) *
                        sin(3 * pi * angle) / sin(angle);
  return where(angle > 0 && angle < 1.0 / 6 && s <= 1, strength, 0) *
         east_north(std::sin(lat0) * cos(lat) - std::cos(lat0) * sin(lat) * cos(lon),
                    std::cos(lat0) * sin(lon));
}

/// The balanced jets of Ullrich, Melvin, Jablonowski and Staniforth (2014), with that vortex.
inline State baroclinic_wave(const Grid& grid) {
  constexpr double T0 = 275, lapse_rate = 0.005, B = 35 / (240 * T0), C = 2.5 * 70 / (310 * 240);
  const auto on_centers = [&](const auto& x, const char* name) { return evaluate(grid.centers(), x, name); };
  const auto z = height();
  const auto c = cos(latitude());
  const auto n = power<2>(g * z / (2 * R * T0));
  const auto contrast = on_centers((B - C * (power<3>(c) - 0.6 * power<5>(c))) * exp(-n), "contrast");
  const auto T = on_centers(1 / (exp(lapse_rate * z / T0) / T0 + (1 - 2 * n) * contrast), "temperature");
  const auto p = p0 * exp(-g / R * (expm1(lapse_rate * z / T0) / lapse_rate + z * contrast));
  const auto U = 3 * g / radius * C * z * exp(-n) * T * (power<2>(c) - power<4>(c));
  const auto jet = sqrt(power<2>(rotation * radius * c) + radius * U * c) - rotation * radius * c;

  const State y{on_centers(p / (R * T), "density"), make_field(grid.centers(), "energy"),
                on_centers(covariant(east_north(jet, 0) + disturbance()), "wind"),
                make_field<Covariant3<double>>(grid.faces(), "upward wind")};
  assign(y.energy, y.rho * (cv * (T - T_zero) + mechanical_energy(y)));
  return y;
}

class Equations {
 public:
  explicit Equations(const Grid& grid)
      : coriolis(evaluate(grid.surface(), upward(2 * rotation * sin(latitude())))),
        p(grid.centers(), "pressure"),
        mechanical(grid.centers(), "kinetic and potential energy"),
        h(grid.centers(), "enthalpy"),
        laplacian_h(grid.centers(), "Laplacian of enthalpy"),
        laplacian_u(grid.centers(), "Laplacian of wind"),
        omega(grid.faces(), "horizontal vorticity") {}

  void hyperdiffusion(const State& dy, const State& y) const {
    diagnose(y);
    assign(h, (y.energy + p) / y.rho);
    assign(laplacian_h, laplacian(h));
    assign(laplacian_u, vector_laplacian(y.u));
    dss(laplacian_h, laplacian_u);
    assign(dy.energy, -hyperviscosity * weak_div(y.rho * grad(laplacian_h)));
    assign(dy.u, -hyperviscosity * vector_laplacian(laplacian_u));
  }

  void explicit_tendency(const State& dy, const State& y) const {
    hyperdiffusion(dy, y);
    assign(omega, curl(y.w) + curl_z(y.u, extrapolate()));
    assign(dy.rho, -weak_div(y.rho * y.u));
    assign(dy.energy, dy.energy - split_div(y.rho * y.u, h));
    assign(dy.u, dy.u - to_centers(cross(omega, y.w)) - cross(contravariant(coriolis) + curl(y.u), y.u) -
                     grad(p) / y.rho - grad(mechanical));
    assign(dy.w, -cross(omega, faces(y.u)));
  }

  void implicit_tendency(const State& dy, const State& y) const {
    diagnose(y);
    assign(dy.rho, lifted(y.rho, y.w));
    assign(dy.energy, lifted(y.energy + p, y.w));
    assign(dy.w, -jump(p) / faces(y.rho) - jump(mechanical));
  }

  /// With the carried values held fixed, density and energy follow from w. That leaves one tridiagonal
  /// system, which solve() finds from the linearised equation of w. It uses what implicit_tendency() has
  /// diagnosed.
  void solve_linearized(const State& x, const State& right, const State& y, double span) const {
    const auto rho_for = [&](const auto& w) { return right.rho + span * lifted(y.rho, w); };
    const auto energy_for = [&](const auto& w) { return right.energy + span * lifted(y.energy + p, w); };
    const auto w = make_vector<Covariant3>(face_unknown());
    const auto kinetic = dot(to_centers(y.w), to_centers(w));
    const auto pressure =
        R / cv * ((cv * T_zero - mechanical) * rho_for(w) + energy_for(w) - y.rho * kinetic);
    const auto force =
        (faces(rho_for(w)) / faces(y.rho) * jump(p) - jump(pressure)) / faces(y.rho) - jump(kinetic);
    assign(x.w, make_vector<Covariant3>(solve(w - span * force - right.w)));
    assign(x.rho, rho_for(x.w));
    assign(x.energy, energy_for(x.w));
  }

  [[nodiscard]] driver::Problem<State> problem(driver::Newton newton) const {
    using Y = const State&;
    return {.explicit_tendency = [*this](Y dy, Y y, double /*t*/) { explicit_tendency(dy, y); },
            .implicit_tendency = [*this](Y dy, Y y, double /*t*/) { implicit_tendency(dy, y); },
            .solve_linearized = [*this](Y x, Y right, Y y, double /*t*/,
                                        double span) { solve_linearized(x, right, y, span); },
            .newton = newton};
  }

 private:
  void diagnose(const State& y) const {
    assign(mechanical, mechanical_energy(y));
    assign(p, pressure(y));
  }

  SurfaceField<W<double>, Grid> coriolis;
  CenterField<double, Grid> p, mechanical, h, laplacian_h;
  CenterField<Covariant12<double>, Grid> laplacian_u;
  FaceField<Contravariant12<double>, Grid> omega;
};

}  // namespace dry_global
