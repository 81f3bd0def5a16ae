#pragma once

#include <cstdint>
#include <optional>
#include <string>

#include <meltemi/core/meshes/levels.hpp>

namespace meltemi::atmosphere {

/// The shape of the domain.
enum class Geometry : std::uint8_t { sphere, column, box, plane };
/// How levels are spaced: `tanh` is set by dz_bottom, `exponential` by dz_bottom and dz_top.
enum class Stretching : std::uint8_t { uniform, tanh, exponential };
/// The shape of the ground.
enum class Topography : std::uint8_t {
  flat,
  earth,
  dcmip200,
  hughes2023,
  jablonowski_williamson,
  agnesi,
  schar,
  cosine_2d,
  cosine_3d
};

/// The ground, and how levels follow it.
struct Terrain {
  static constexpr double smoothing_per_pass = 1e7;  ///< m², of an analytic shape.
  static constexpr double damping_per_pass = 0.05;   ///< In squared node spacings.

  Topography shape = Topography::flat;
  std::string file{};        ///< Of the Earth's.
  std::string variable{};    ///< In that file; empty to find it.
  std::string checkpoint{};  ///< If the run continues one, its ground replaces that of the file.
  bool sleve = true;
  double sleve_eta = 0.7;
  double sleve_s = 10;
  bool smoothing = false;
  std::optional<double> damping_factor{};  ///< Without one, only the shortest waves are removed.

  bool operator==(const Terrain&) const = default;
};

/// Where the air is. The initial values are those of an empty config.
struct Domain {
  Geometry geometry = Geometry::sphere;
  bool single_precision = true;
  int h_elem = 6;
  int x_elem = 6;
  int y_elem = 6;
  double x_max = 300000;
  double y_max = 300000;
  int nh_poly = 3;
  bool bubble = false;
  int z_elem = 10;
  double z_max = 30000;
  Stretching stretching = Stretching::tanh;
  double dz_bottom = 500;
  double dz_top = 0;            ///< Used by Stretching::exponential alone.
  bool deep_atmosphere = true;  ///< Always false off the sphere.
  Terrain terrain{};
  double flat_ground = 0;   ///< Its altitude, by which all levels are raised.
  int members = 1;          ///< Independent columns.
  double radius = 6.371e6;  ///< Of the planet.

  [[nodiscard]] bool is_column() const { return geometry == Geometry::column; }
  [[nodiscard]] bool is_sphere() const { return geometry == Geometry::sphere; }
  [[nodiscard]] bool has_terrain() const { return terrain.shape != Topography::flat; }
  /// The mean distance between nodes; infinite in a column.
  [[nodiscard]] double node_spacing() const;
  /// As they are on flat ground.
  [[nodiscard]] Levels levels() const;

  bool operator==(const Domain&) const = default;
};

}  // namespace meltemi::atmosphere
