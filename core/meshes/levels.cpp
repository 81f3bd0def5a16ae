#include <cmath>
#include <sstream>
#include <string>

#include <meltemi/core/meshes/levels.hpp>
#include <meltemi/layouts/errors.hpp>

namespace meltemi {
namespace {

std::string metres(double length) {
  std::ostringstream text;
  text << length << " m";
  return text.str();
}

/// The x between 1e-9 and 1e9 at which a rising function crosses zero.
template <class Rising>
double root_of(Rising rising) {
  double low = 1e-9;
  double high = 1e9;
  for (int halving = 0; halving < 100; ++halving) {
    const double middle = std::sqrt(low * high);
    (rising(middle) < 0 ? low : high) = middle;
  }
  return low;
}

double mean_thickness(int cells, double top) {
  if (cells < 1) throw InputError("A column needs at least one cell, not " + std::to_string(cells) + ".");
  if (!(top > 0) || std::isinf(top))
    throw InputError("The top must lie above the ground, not at " + metres(top) + ".");
  return top / cells;
}

void check_bottom_cell(int cells, double top, double dz_bottom) {
  if (dz_bottom > 0 && dz_bottom < top / cells) return;
  throw InputError("dz_bottom is " + metres(dz_bottom) + ", but with " + std::to_string(cells) +
                   " cells up to " + metres(top) + " it must lie between 0 and " + metres(top / cells) + ".");
}

template <class Fraction>
Levels levels_at(int cells, double top, Fraction fraction) {
  std::vector<double> faces(cells + 1, 0.0);
  for (int k = 1; k < cells; ++k) faces[k] = top * fraction(k);
  faces.back() = top;
  return Levels(std::move(faces));
}

}  // namespace

Levels::Levels(std::vector<double> faces) : faces_(std::move(faces)) {
  if (faces_.size() < 2) throw InputError("A column needs at least two faces.");
  for (std::size_t k = 1; k < faces_.size(); ++k) {
    if (faces_[k] > faces_[k - 1] && std::isfinite(faces_[k] - faces_[k - 1])) continue;
    throw InputError("Faces must rise, but face " + std::to_string(k) + " lies at " + metres(faces_[k]) +
                     " and the one below it at " + metres(faces_[k - 1]) + ".");
  }
}

Levels Levels::uniform(int cells, double top) {
  mean_thickness(cells, top);
  return levels_at(cells, top, [&](int k) { return static_cast<double>(k) / cells; });
}

Levels Levels::tanh(int cells, double top, double dz_bottom) {
  if (std::abs(dz_bottom / mean_thickness(cells, top) - 1) < 1e-12) return uniform(cells, top);
  if (cells == 1) throw InputError("One cell cannot be stretched: dz_bottom must be " + metres(top) + ".");
  check_bottom_cell(cells, top, dz_bottom);
  // 1 - tanh(γ(1 - s)) / tanh γ, rearranged so that nothing cancels near the ground.
  const auto fraction = [&](int k, double gamma) {
    const double s = static_cast<double>(k) / cells;
    return std::sinh(gamma * s) / (std::sinh(gamma) * std::cosh(gamma * (1 - s)));
  };
  const double gamma = root_of([&](double g) { return dz_bottom - top * fraction(1, g); });
  return levels_at(cells, top, [&](int k) { return fraction(k, gamma); });
}

Levels Levels::generalized_exponential(int cells, double top, double dz_bottom, double dz_top) {
  const double mean = mean_thickness(cells, top);
  if (cells < 3) throw InputError("Stretching to a given dz_top needs at least 3 cells.");
  check_bottom_cell(cells, top, dz_bottom);
  if (!(dz_top > mean && dz_top < top - dz_bottom)) {
    throw InputError("dz_top is " + metres(dz_top) + ", but it must lie between " + metres(mean) + " and " +
                     metres(top - dz_bottom) + ".");
  }
  const auto fraction = [&](int k, double scale) {
    return -scale * std::log1p(std::expm1(-1 / scale) * k / cells);
  };
  const double bottom_scale = root_of([&](double h) { return top * fraction(1, h) - dz_bottom; });
  const double top_scale = root_of([&](double h) { return dz_top - top * (1 - fraction(cells - 1, h)); });
  return levels_at(cells, top, [&](int k) {
    return fraction(k, bottom_scale + (top_scale - bottom_scale) * (k - 1) / (cells - 2));
  });
}

Levels Levels::below_surface() const {
  std::vector<double> faces(faces_.rbegin(), faces_.rend());
  for (double& face : faces) face = 0 - face;  // and not -0
  return Levels(std::move(faces));
}

std::vector<double> Levels::centers() const {
  std::vector<double> result(cells());
  for (int k = 0; k < cells(); ++k) result[k] = 0.5 * (faces_[k] + faces_[k + 1]);
  return result;
}

}  // namespace meltemi
