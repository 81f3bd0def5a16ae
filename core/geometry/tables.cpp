#include <algorithm>

#include <meltemi/core/geometry/bubble.hpp>
#include <meltemi/core/geometry/tables.hpp>

namespace meltemi::impl {

std::vector<double> surface_table(const Mesh& mesh, Share share, const GllRule& rule, bool bubble) {
  const int nq = rule.points;
  const int nodes = nodes_per_element(mesh, nq);
  const bool line = mesh.dimensions() == 1;
  std::vector<double> table(std::size_t{1} * nodes * surface_terms * share.count);
  for (int h = 0; h < share.count; ++h) {
    const double swelling = bubble && !line ? bubble_factor(mesh, share.first + h, rule) : 1;
    for (int node = 0; node < nodes; ++node) {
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
      const double corrected = in_bubble(i, j, nq) ? swelling * area : area;
      // clang-format off
      const std::array<double, surface_terms> terms{
          corrected, 1 / corrected,
          g22 / square, -g12 / square, g11 / square,
          g11, g12, g22,
          n2 / area, -n1 / area, -e2 / area, e1 / area,
          e1, e2, n1, n2,
          point.coordinates[0], point.coordinates[1], rule.weight[i] * (line ? 1 : rule.weight[j])};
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

std::vector<double> ground_table(std::span<const double> heights, const GllRule& rule, int nodes) {
  const int nq = rule.points;
  std::vector<double> table(ground_terms * heights.size());
  for (std::size_t first = 0; first < heights.size(); first += nodes) {
    const auto z = heights.subspan(first, nodes);
    double* const terms = &table[ground_terms * first];
    for (int node = 0; node < nodes; ++node) {
      const int i = node % nq;
      const int j = node / nq;
      terms[node] = z[node];
      // In differences, so that a plateau has no slope at all.
      for (int l = 0; l < nq; ++l) {
        terms[nodes + node] += rule.derivative[i][l] * (z[l + nq * j] - z[node]);
        if (nodes > nq) terms[2 * nodes + node] += rule.derivative[j][l] * (z[i + nq * l] - z[node]);
      }
    }
  }
  return table;
}

int height_pitch(const Levels& levels) { return (levels.cells() / height_margin + 4) * height_margin; }

std::vector<double> height_table(const Levels& levels, double radius, const Warp& warp) {
  const int cells = levels.cells();
  const std::vector<double>& faces = levels.faces();
  const std::vector<double> centers = levels.centers();
  const auto following = [&](double z) { return warp.share_of_ground(z, levels); };
  const std::size_t pitch = height_pitch(levels);
  std::vector<double> table(pitch * terms_of_a_level * 2);
  for (const int on_centers : {0, 1}) {
    for (std::size_t place = 0; place < pitch; ++place) {
      const int v = std::clamp(static_cast<int>(place) - height_margin, 0, cells - on_centers);
      // A boundary face takes the thickness of the cell beside it.
      const int cell = std::min(v, cells - 1);
      const bool inner_face = on_centers == 0 && v > 0 && v < cells;
      const double below = inner_face ? centers[v - 1] : faces[cell];
      const double above = inner_face ? centers[v] : faces[cell + 1];
      const double dz = above - below;
      const double z = on_centers == 1 ? centers[v] : faces[v];
      const double r = 1 + z / radius;
      const auto fill = [&](int row, std::initializer_list<double> terms) {
        for (const double term : terms) table[row++ * pitch + place] = term;
      };
      fill(on_centers * terms_of_a_level, {z, dz, 1 / dz, r, 1 / r, r * r * dz, 1 / (r * r * dz)});
      fill(on_centers * terms_of_a_level + height_terms,
           {following(z), following(above) - following(below), following(z) / radius});
    }
  }
  return table;
}

}  // namespace meltemi::impl
