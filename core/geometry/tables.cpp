#include <algorithm>

#include <meltemi/core/geometry/tables.hpp>

namespace meltemi::impl {

std::vector<double> surface_table(const Mesh& mesh, Share share, const GllRule& rule) {
  const int nq = rule.points;
  const std::size_t nodes = std::size_t{1} * nq * nq;
  std::vector<double> table(nodes * surface_terms * share.count);
  for (int h = 0; h < share.count; ++h) {
    for (int node = 0; node < nq * nq; ++node) {
      const int i = node % nq;
      const int j = node / nq;
      const MeshPoint point = mesh.at({share.first + h, {rule.node[i], rule.node[j]}});
      const auto [e1, e2] = point.tangents[0];
      const auto [n1, n2] = point.tangents[1];
      const double area = e1 * n2 - e2 * n1;
      const double g11 = e1 * e1 + n1 * n1;
      const double g12 = e1 * e2 + n1 * n2;
      const double g22 = e2 * e2 + n2 * n2;
      const double square = area * area;
      // clang-format off
      const std::array<double, surface_terms> terms{
          area, 1 / area,
          g22 / square, -g12 / square, g11 / square,
          g11, g12, g22,
          n2 / area, -n1 / area, -e2 / area, e1 / area,
          e1, e2, n1, n2,
          point.coordinates[0], point.coordinates[1], rule.weight[i] * rule.weight[j]};
      // clang-format on
      for (int term = 0; term < surface_terms; ++term) {
        table[(std::size_t{1} * h * surface_terms + term) * nodes + node] = terms[term];
      }
    }
  }
  return table;
}

std::vector<double> derivative_table(const GllRule& rule) {
  std::vector<double> table;
  for (const Derivative kind : {Derivative::strong, Derivative::weak}) {
    for (int i = 0; i < rule.points; ++i) {
      for (int j = 0; j < rule.points; ++j) {
        table.push_back(kind == Derivative::weak ? rule.weak_derivative(i, j) : rule.derivative[i][j]);
      }
    }
  }
  return table;
}

int height_pitch(const Levels& levels) { return (levels.cells() / height_margin + 4) * height_margin; }

std::vector<double> height_table(const Levels& levels, double radius) {
  const int cells = levels.cells();
  const std::vector<double>& faces = levels.faces();
  const std::vector<double> centers = levels.centers();
  const std::size_t pitch = height_pitch(levels);
  std::vector<double> table(pitch * height_terms * 2);
  for (const bool on_centers : {false, true}) {
    for (std::size_t place = 0; place < pitch; ++place) {
      const int v = std::clamp(static_cast<int>(place) - height_margin, 0, on_centers ? cells - 1 : cells);
      // A boundary face takes the thickness of the cell beside it.
      const int cell = std::min(v, cells - 1);
      const bool inner_face = !on_centers && v > 0 && v < cells;
      const double dz = inner_face ? centers[v] - centers[v - 1] : faces[cell + 1] - faces[cell];
      const double z = on_centers ? centers[v] : faces[v];
      const double r = 1 + z / radius;
      const std::array<double, height_terms> terms{z, dz, 1 / dz, r, 1 / r, r * r * dz, 1 / (r * r * dz)};
      for (int term = 0; term < height_terms; ++term) {
        table[((on_centers ? height_terms : 0) + term) * pitch + place] = terms[term];
      }
    }
  }
  return table;
}

}  // namespace meltemi::impl
