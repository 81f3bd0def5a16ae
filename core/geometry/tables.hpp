#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include <meltemi/core/geometry/warp.hpp>
#include <meltemi/core/meshes/levels.hpp>
#include <meltemi/core/meshes/mesh.hpp>
#include <meltemi/core/quadrature/gll.hpp>
#include <meltemi/core/topology/partition.hpp>

// The metric comes from tables over the surface and tables over height, also in a deep atmosphere and over
// terrain. No kernel reads a three-dimensional metric, and each reads only the terms that it uses.
namespace meltemi::impl {

/// A is the 2×2 matrix of metres east and north per unit of each reference coordinate, at the surface.
// clang-format off
enum class SurfaceTerm : std::uint8_t {
  area, inverse_area,                                // det A
  raise_11, raise_12, raise_22,                      // the inverse of AᵀA
  lower_11, lower_12, lower_22,                      // AᵀA
  per_east_1, per_east_2, per_north_1, per_north_2,  // the inverse of A, transposed
  east_1, east_2, north_1, north_2,                  // A
  first_coordinate, second_coordinate,
  weight,                                            // of the quadrature rule
  count
};
// clang-format on

// The terms are in order of use, so that a kernel can fetch its first few early.
inline constexpr int terms_of_divergence = static_cast<int>(SurfaceTerm::lower_11);
inline constexpr int terms_of_vectors = static_cast<int>(SurfaceTerm::east_1);

/// r is the distance from the planet's centre over its radius if the atmosphere is deep, and 1 otherwise.
enum class HeightTerm : std::uint8_t {
  height,
  thickness,  // Δz
  inverse_thickness,
  widening,  // r
  inverse_widening,
  volume,  // r² Δz
  inverse_volume,
  count
};

/// Over terrain, what each metre of ground height adds to the height, the thickness and r.
enum class WarpTerm : std::uint8_t { height, thickness, widening, count };

/// The height of the ground, and its derivatives along the reference coordinates within each element.
enum class GroundTerm : std::uint8_t { height, slope_1, slope_2, count };

enum class Derivative : std::uint8_t { strong, weak };

inline constexpr int surface_terms = static_cast<int>(SurfaceTerm::count);
inline constexpr int height_terms = static_cast<int>(HeightTerm::count);
inline constexpr int warp_terms = static_cast<int>(WarpTerm::count);
inline constexpr int terms_of_a_level = height_terms + warp_terms;
inline constexpr int ground_terms = static_cast<int>(GroundTerm::count);

/// A grid as a kernel sees it.
template <class Real>
struct Tables {
  const Real* surface = nullptr;     ///< [h][term][node]
  const Real* height = nullptr;      ///< [faces, centres][HeightTerm, WarpTerm][level]
  const Real* derivative = nullptr;  ///< [strong, weak][row][column]
  const Real* ground = nullptr;      ///< [h][term][node]
  int height_pitch = 0;
  int cells = 0;
  int nq = 1;
  int nodes = 1;
  int elements = 1;
  int face_stride = 1;  ///< Between the columns of a field on faces.
  int center_stride = 1;
  int term_stride = 0;  ///< In `surface` and `ground`, where they point at one column of a wider grid.
};

std::vector<double> surface_table(const Mesh& mesh, Share share, const GllRule& rule, bool bubble);
std::vector<double> derivative_table(const GllRule& rule);
/// From the height at each node.
std::vector<double> ground_table(std::span<const double> heights, const GllRule& rule, int nodes);

/// Each row repeats its end values for `height_margin` places, since a CPU's packs reach past both ends.
inline constexpr int height_margin = 32;
int height_pitch(const Levels& levels);
/// An infinite radius gives a shallow atmosphere.
std::vector<double> height_table(const Levels& levels, double radius, const Warp& warp);

}  // namespace meltemi::impl
