#include <numbers>
#include <random>
#include <set>

#include <meltemi/core/meshes/cubed_sphere.hpp>
#include <meltemi/core/meshes/levels.hpp>
#include <meltemi/core/meshes/rectangle.hpp>
#include <meltemi/core/quadrature/gll.hpp>
#include <meltemi/layouts/errors.hpp>

#include "support/reference.hpp"

namespace meltemi::tests {
namespace {

using MeshReference = ReferenceTest;

TEST_F(MeshReference, QuadratureMatchesClimaCore) {
  std::vector<double> nodes, weights, derivatives;
  for (int nq = 2; nq <= 8; ++nq) {
    const impl::GllRule rule(nq);
    nodes.insert(nodes.end(), rule.node, rule.node + nq);
    weights.insert(weights.end(), rule.weight, rule.weight + nq);
    for (int i = 0; i < nq; ++i)
      derivatives.insert(derivatives.end(), rule.derivative[i], rule.derivative[i] + nq);
  }
  EXPECT_LT(relative_error(nodes, table("gll_nodes")["xi"]), 1e-14);
  EXPECT_LT(relative_error(weights, table("gll_nodes")["weight"]), 1e-14);
  EXPECT_LT(relative_error(derivatives, table("gll_derivative")["D"]), 1e-14);
}

TEST_F(MeshReference, LevelsMatchClimaCore) {
  const Table meshes = table("vertical_meshes");
  const std::vector<double> expected = meshes["z_face_converged"];
  std::set<std::string> kinds;
  for (auto first = expected.begin(); first != expected.end();) {
    const auto row = static_cast<std::size_t>(first - expected.begin());
    const std::string& kind = *kinds.insert(meshes.text("kind")[row]).first;
    const int cells = static_cast<int>(meshes["z_elem"][row]);
    const double top = meshes["z_max"][row];
    const double bottom = meshes["dz_bottom"][row];
    const Levels levels = kind == "uniform" ? Levels::uniform(cells, top)
                          : kind == "tanh"
                              ? Levels::tanh(cells, top, bottom)
                              : Levels::generalized_exponential(cells, top, bottom, meshes["dz_top"][row]);
    EXPECT_LT(relative_error(levels.faces(), std::vector(first, first + cells + 1)), 1e-12)
        << kind << ' ' << cells;
    first += cells + 1;
  }
  EXPECT_EQ(kinds.size(), 3U);
}

TEST(QuadratureConvergence, ExactUpToItsDegreeAndNoFurther) {
  for (int nq = 2; nq <= 8; ++nq) {
    const impl::GllRule rule(nq);
    for (int power = 0; power <= 2 * nq - 2; ++power) {
      double error = power % 2 == 0 ? -2.0 / (power + 1) : 0;
      for (int i = 0; i < nq; ++i) error += rule.weight[i] * std::pow(rule.node[i], power);
      EXPECT_EQ(std::abs(error) < 1e-14, power <= 2 * nq - 3) << nq << " points, power " << power;
    }
    for (int i = 0; i < nq; ++i) {
      double slope = 0;
      for (int j = 0; j < nq; ++j) slope += rule.derivative[i][j] * std::pow(rule.node[j], nq - 1);
      EXPECT_NEAR(slope, (nq - 1) * std::pow(rule.node[i], nq - 2), 1e-13);
    }
  }
}

TEST(LevelsUnit, BelowASurfaceTheThinnestCellIsOnTop) {
  const std::vector<double> faces = Levels::tanh(10, 3, 0.02).below_surface().faces();
  EXPECT_EQ(faces.front(), -3);
  EXPECT_NEAR(faces[9], -0.02, 1e-12);
  EXPECT_EQ(faces.back(), 0);
}

TEST(LevelsUnit, StretchingMeetsItsEnds) {
  EXPECT_NEAR(Levels::tanh(4096, 60000, 1).faces()[1], 1, 1e-12);
  EXPECT_EQ(Levels::tanh(10, 1000, 100).faces(), Levels::uniform(10, 1000).faces());
  const std::vector<double> faces = Levels::generalized_exponential(70, 70000, 100, 10000).faces();
  EXPECT_NEAR(faces[1], 100, 1e-9);
  EXPECT_NEAR(faces[2], 205.94, 0.005);
  EXPECT_NEAR(faces[69], 60000, 1e-8);
}

TEST(MeshUnit, ImpossibleMeshesAreRefused) {
  EXPECT_THROW(Levels::uniform(0, 1), InputError);
  EXPECT_THROW(Levels::uniform(3, -1), InputError);
  EXPECT_THROW(Levels::tanh(10, 1000, 101), InputError);
  EXPECT_THROW(Levels::generalized_exponential(10, 1000, 10, 50), InputError);
  EXPECT_THROW(Levels({0, 2, 1}), InputError);
  EXPECT_THROW(CubedSphere(1, 0), InputError);
  EXPECT_THROW(CubedSphere(0, 1), InputError);
  EXPECT_THROW(Rectangle({1, 0}, {1, 1}), InputError);
  EXPECT_THROW((void)CubedSphere(1, 1).locate({0, 45}), InputError);
  EXPECT_THROW((void)Rectangle({1, 1, false}, {1, 1}).locate({2, 0}), InputError);
}

void expect_locate_inverts_at(const Mesh& mesh) {
  std::mt19937 random(3);
  std::uniform_real_distribution<double> inside(-0.999, 0.999);
  for (int element = 0; element < mesh.elements(); ++element) {
    const ElementPlace place{element, {inside(random), inside(random)}};
    const ElementPlace found = mesh.locate(mesh.at(place).coordinates);
    ASSERT_EQ(found.element, element);
    ASSERT_NEAR(std::hypot(found.xi[0] - place.xi[0], found.xi[1] - place.xi[1]), 0, 1e-12);
  }
}

TEST(MeshProperty, LocateInvertsAt) {
  for (const int per_edge : {1, 2, 5}) {
    expect_locate_inverts_at(CubedSphere(3, per_edge));
    expect_locate_inverts_at(CubedSphere(3, per_edge, ElementMap::equiangular));
    expect_locate_inverts_at(Rectangle({2, per_edge}, {7, 3, false}));
  }
}

TEST(MeshProperty, NodesObeyEulersFormula) {
  for (const int per_edge : {1, 2, 3, 6}) {
    for (const int degree : {1, 3, 4}) {
      const CubedSphere sphere(1, per_edge);
      std::set<std::int64_t> ids;
      for (int k = 0; k < sphere.elements() * (degree + 1) * (degree + 1); ++k) {
        ids.insert(sphere.node_id(k / (degree + 1) / (degree + 1), k % (degree + 1),
                                  k / (degree + 1) % (degree + 1), degree));
      }
      EXPECT_EQ(static_cast<int>(ids.size()), sphere.elements() * degree * degree + 2);
    }
  }
}

TEST(CurveUnit, EachStepMovesToANeighbour) {
  const impl::Curve curve(16, 16);
  for (int k = 1; k < 256; ++k) {
    const auto [x, y] = curve.cell(k);
    ASSERT_EQ(std::abs(x - curve.cell(k - 1)[0]) + std::abs(y - curve.cell(k - 1)[1]), 1);
    ASSERT_EQ(curve.number(x, y), k);
  }
}

}  // namespace
}  // namespace meltemi::tests
