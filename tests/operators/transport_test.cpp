#include <numbers>

#include <meltemi/operators/operators.hpp>

#include "support/column_reference.hpp"

namespace meltemi::tests {
namespace {

using Columns = ColumnGrid<double>;
using enum Upwinding;

TEST_F(VerticalReference, FluxesMatchClimaCore) {
  const auto faces = grid->faces();
  const auto q = input(grid->centers(), "q");
  const auto w = input(faces, "w");
  const double dt = 60;
  expect(faces, "upwind1_value", up(upwind_flux(q, w, first_order, 0, set_value(1.5), set_value(0.75))));
  expect(faces, "upwind1_extrap", up(upwind_flux(q, w, first_order, 0, extrapolate())));
  for (const auto& [name, scheme] : {std::pair{"upwind1", first_order},
                                     {"upwind3_third", third_order},
                                     {"upwind3_first", third_order_upwind}}) {
    expect(faces, name, up(upwind_flux(q, w, scheme, dt)));
  }
  // ClimaCore leaves the slope unlimited on the last face before a boundary.
  const std::vector<double>& heights = grid->levels().faces();
  const auto is_last =
      (height() < heights[1] + 1 && w < 0) || (height() > heights[heights.size() - 2] - 1 && w > 0);
  for (const auto& [name, scheme] : {std::pair{"vanleer_extrema", van_leer},
                                     {"vanleer_mean", van_leer_mean},
                                     {"vanleer_harmonic", van_leer_harmonic}}) {
    const auto theirs = input(faces, name);
    expect(faces, name, where(is_last, theirs, up(upwind_flux(q, w, scheme, dt))));
  }

  const auto low = upwind_flux(q, w, first_order);
  const auto anti = evaluate(faces, upwind_flux(q, w, third_order) - low);
  const auto diffused = evaluate(grid->centers(), q - dt * div_z(low));
  expect(faces, "antidiffusive", up(anti));
  expect(grid->centers(), "q_td", diffused);
  for (const auto& [suffix, factor] : {std::pair<std::string, double>{"", 1}, {"_x10", 10}}) {
    expect(faces, "fct_boris_book" + suffix, up(limit_boris_book(factor * anti, diffused, dt)));
    expect(faces, "fct_zalesak" + suffix, up(limit_zalesak(factor * anti, q, diffused, dt)));
  }
  for (const auto& [name, limiter] : {std::pair{"tvd_minmod", FluxLimiter::minmod},
                                      {"tvd_koren", FluxLimiter::koren},
                                      {"tvd_mc", FluxLimiter::monotonized_central}}) {
    expect(faces, name, up(limit_tvd(anti, q, w, limiter)));
  }
}

// ClimaCore's `superbee` and `posdef` differ from the textbooks, so these values are worked by hand.
TEST(TransportUnit, SuperbeeAndThePositiveSlopeAreTheTextbookOnes) {
  const Columns grid(Context(), Levels::uniform(4, 4));
  const auto q = make_field(grid.centers());
  const auto rising = evaluate(grid.faces(), 1);
  for (const auto& [r, share] : {std::pair{-1.0, 0.0}, {0.25, 0.5}, {0.75, 1}, {1.5, 1.5}, {3, 2}}) {
    q.set_values(std::vector<double>{-r, 0, 1, 0});
    EXPECT_EQ(evaluate(grid.faces(), up(limit_tvd(rising, q, rising, FluxLimiter::superbee))).values()[2],
              share);
  }
  for (const auto& [cell, face] : {std::pair{3.0, 5.0}, {1, 2}, {-1, -1}}) {
    q.set_values(std::vector<double>{0, cell, 8, 0});
    EXPECT_EQ(evaluate(grid.faces(), upwind(q, rising, van_leer_positive)).values()[2], face);
  }
}

// In turn: the level of the element has enough, each column has, and one column has not.
TEST(TransportUnit, NegativeValuesAreFilledFromTheNearestPlaceThatHasEnough) {
  const ExtrudedGrid<double> grid(HorizontalGrid<double>(Context(), Line({1, 1, true}), 3),
                                  Levels::uniform(2, 2));
  const NonNegativeFilter filter(grid);
  const auto amount = make_field(grid.centers());
  // The nodes weigh 1, 5, 5 and 1; the level varies fastest.
  const auto expect_filled = [&](const std::vector<double>& given, const std::vector<double>& expected) {
    amount.set_values(given);
    EXPECT_LT(relative_error(filter.filled(amount).values(), expected), 1e-15);
  };
  expect_filled({5, 1, -1, 1, 2, 1, 5, 1}, {3.75, 1, 0, 1, 1.5, 1, 3.75, 1});
  expect_filled({-1, 3, -1, 4, -1, 5, -1, 3}, {0, 2, 0, 3, 0, 4, 0, 2});
  expect_filled({-1, 6, -1, 0, -1, 3, -1, 6}, {0, 3.75, 0, 0, 0, 1.5, 0, 3.75});
}

TEST(TransportConvergence, UpwindingReachesItsOrder) {
  const auto error = [](int cells, Upwinding scheme, double speed) {
    const Columns grid(Context(), Levels::uniform(cells, 1));
    const auto cell_means = evaluate(grid.centers(), div_z(at_faces(exp(height()))));
    return integral(interior(abs(upwind(cell_means, evaluate(grid.faces(), speed), scheme) - exp(height()))));
  };
  // The mean error includes one first-order face, unless the scheme is third_order.
  for (const auto& [scheme, order] : {std::pair{first_order, 1},
                                      {centered, 2},
                                      {third_order, 3},
                                      {third_order_upwind, 2},
                                      {van_leer, 2},
                                      {van_leer_mean, 2},
                                      {van_leer_positive, 2},
                                      {van_leer_harmonic, 2}}) {
    for (const double speed : {-1, 1})
      EXPECT_NEAR(std::log2(error(64, scheme, speed) / error(128, scheme, speed)), order, 0.1);
  }
}

enum class Correction : std::uint8_t { minmod, koren, monotonized_central, superbee, boris_book, zalesak };
constexpr Correction corrections[] = {
    Correction::minmod,   Correction::koren,      Correction::monotonized_central,
    Correction::superbee, Correction::boris_book, Correction::zalesak};

/// One step of limited Lax-Wendroff transport on uniform levels, in a fused kernel.
template <class Grid>
struct CorrectedStep {
  using Real = typename Grid::Real;
  CenterField<Real, Grid> q;
  FaceField<Real, Grid> w;
  Real dt;
  Correction correction;

  MELTEMI_INLINE void operator()(const auto& column) const {
    const auto low = column[upwind_flux(q, w, first_order, 0, extrapolate())];
    const auto anti =
        column[(1 - abs(w) * dt / thickness()) * (upwind_flux(q, w, centered, 0, extrapolate()) - low)];
    const auto diffused = column[q - dt * div_z(low)];
    const auto finish = [&](const auto& flux) { column.store(q, diffused - dt * div_z(column[flux])); };
    if (correction == Correction::boris_book) return finish(limit_boris_book(anti, diffused, dt));
    if (correction == Correction::zalesak) return finish(limit_zalesak(anti, q, diffused, dt));
    finish(limit_tvd(anti, q, w, static_cast<FluxLimiter>(correction)));
  }
};

TEST(TransportProperty, LimitedFluxesMakeNoNewExtremesAtAnyLevelCount) {
  for (const int n : awkward_level_counts) {
    const ColumnGrid<float> grid(Context(), Levels::uniform(n, n), 5);
    for (const Correction correction : corrections) {
      for (const double speed : {-1, 1}) {
        const CorrectedStep<ColumnGrid<float>> step{random_field(grid.centers(), n),
                                                    evaluate(grid.faces(), speed), 0.4F, correction};
        const double least = minimum(step.q), greatest = maximum(step.q);
        for (int k = 0; k < 3; ++k) for_each_column("transport", grid, step);
        EXPECT_GE(minimum(step.q), least - 1e-6) << n;
        EXPECT_LE(maximum(step.q), greatest + 1e-6) << n;
      }
    }
  }
}

TEST(TransportConvergence, LimitedFluxesMoveASmoothFrontAtSecondOrder) {
  const auto error = [](int cells, Correction correction) {
    const Columns grid(Context(), Levels::uniform(cells, 1));
    const auto front = [](double z) { return tanh(25 * (height() - z)); };
    const CorrectedStep<Columns> step{evaluate(grid.centers(), front(0.4)), evaluate(grid.faces(), 1),
                                      0.2 / cells, correction};
    for (int k = 0; k < cells; ++k) for_each_column("transport", grid, step);
    return integral(abs(step.q - front(0.6)));
  };
  for (const Correction correction : corrections) {
    EXPECT_GT(std::log2(error(512, correction) / error(1024, correction)), 1.85)
        << static_cast<int>(correction);
  }
}

/// The integral over each element on each level, by a plain loop.
template <class Field>
std::vector<double> element_masses(const Field& field, int degree, int dimensions) {
  const impl::GllRule rule(degree + 1);
  const Extents extents = field.space().extents();
  const auto values = evaluate(field.space(), field * jacobian()).values();
  std::vector<double> masses(std::size_t{1} * extents.levels * extents.elements);
  for (std::size_t k = 0; k < values.size(); ++k) {
    const std::size_t node = k / extents.levels % extents.nodes, h = k / extents.levels / extents.nodes;
    masses[h * extents.levels + k % extents.levels] +=
        values[k] * rule.weight[node % rule.points] * (dimensions == 2 ? rule.weight[node / rule.points] : 1);
  }
  return masses;
}

template <class Space>
void expect_limited(const Space& space) {
  const auto horizontal = space.grid().surface().grid();
  const double rounding = 100 * std::numeric_limits<typename Space::Real>::epsilon();
  const auto rho = random_field(space, 1), before = random_field(space, 2);
  // A weak divergence leaves each element's mean within the bounds.
  const auto tracer = evaluate(space, weak_div(east_north(before, rho) - UV<double>{1.5, 1.5}));
  assign(tracer, rho * before + 3 / largest_magnitude(tracer) * tracer);
  const auto masses = [&] {
    return element_masses(tracer, horizontal.degree(), horizontal.mesh().dimensions());
  };
  const auto original = masses();
  const QuasiMonotoneLimiter limiter(space);
  ASSERT_GT(maximum(abs(tracer / rho - 1.5)), 0.5);
  limiter.apply(tracer, rho, before);
  EXPECT_LT(relative_error(masses(), original), rounding) << space.grid().description();
  EXPECT_GE(minimum(tracer / rho), minimum(before) - rounding) << space.grid().description();
  EXPECT_LE(maximum(tracer / rho), maximum(before) + rounding) << space.grid().description();

  assign(tracer, rho * before);
  const auto untouched = tracer.values();
  limiter.apply(tracer, rho, before);
  EXPECT_EQ(tracer.values(), untouched);
}

TEST(LimiterProperty, KeepsBoundsAndTheMassOfEachElement) {
  for (const int levels : awkward_level_counts) expect_limited(small_sphere<float>(levels).faces());
  for (int degree = 1; degree <= 7; ++degree) {
    expect_limited(HorizontalGrid<double>(Context(), CubedSphere(1, 2), degree).surface());
    const HorizontalGrid<double> line(Context(), Line({1, 9, false}), degree);
    expect_limited(
        TerrainGrid<double>(evaluate(line.surface(), x_coordinate() / 2), Levels::uniform(5, 1)).centers());
  }
}

TEST(LimiterUnit, BoundsComeFromNeighboursAcrossEdgesAndCornersAndNoFurther) {
  const HorizontalGrid<double> grid(Context(), Rectangle({5, 5, false}, {5, 5, false}));
  const auto from_middle = max(abs(x_coordinate() - 2.5), abs(y_coordinate() - 2.5));
  const auto before = evaluate(grid.surface(), where(from_middle < 0.4, 1, 0));
  const auto ripples = evaluate(grid.surface(), power<2>(sin(std::numbers::pi * x_coordinate())));
  const auto tracer = evaluate(grid.surface(), ripples);
  const QuasiMonotoneLimiter limiter(grid.surface());
  EXPECT_THROW(limiter.apply(tracer, 1), InputError);
  limiter.note_range(tracer, before);
  assign(before, 0);
  limiter.apply(tracer, 1);
  EXPECT_EQ(maximum(where(from_middle < 1.49, abs(tracer - ripples), 0)), 0);
  // Further out the range is 0 to the element's mean, which only a constant has.
  EXPECT_LT(maximum(where(from_middle > 1.51, abs(tracer - integral(ripples) / 25), 0)), 1e-14);
}

}  // namespace
}  // namespace meltemi::tests
