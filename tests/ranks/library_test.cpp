// Runs under mpirun, as a program that starts MPI itself.
#include <meltemi/layouts/launch/device.hpp>
#include <meltemi/layouts/ranks/mpi.hpp>
#include <meltemi/models/driver/input/input_data.hpp>
#include <meltemi/operators/operators.hpp>

#include "support/fields.hpp"

namespace meltemi::tests {
namespace {

using Grid = TerrainGrid<float>;

struct Results {
  std::vector<std::uint64_t> hashes;
  std::vector<double> totals;
  std::vector<float> remapped;
  int bad_element;
};

struct State {
  CenterField<Covariant12<float>, Grid> u;
  std::vector<CenterField<float, Grid>> tracers;
  CenterBundle<Grid> species;
  [[nodiscard]] auto fields() const { return std::tie(u, tracers, species); }
};

/// Its numbers do not depend on the ranks.
template <class Value = void, class Space>
auto rough_field(const Space& space, int elements, unsigned seed) {
  const auto field = make_field<Value>(space);
  const std::size_t per_element = std::size_t{1} * space.extents().levels * space.extents().nodes;
  std::mt19937 random(seed);
  std::vector<float> numbers(per_element * elements);
  for (int f = 0; f < impl::components_of<typename decltype(field)::Value>; ++f) {
    for (float& x : numbers) x = 1 + static_cast<float>(random() >> 9) / (1 << 23);
    field.component(f).set_values(
        std::span(numbers).subspan(per_element * space.grid().share().first, space.extents().points()));
  }
  return field;
}

template <class SomeMesh>
Results work_on(const Communicator& ranks, const SomeMesh& mesh, int degree) {
  const HorizontalGrid<float> surface(Context(ranks), mesh, degree);
  const int elements = mesh.elements();
  const auto ground = rough_field(surface.surface(), elements, 1);
  dss(ground);
  const Grid grid(ground, Levels::uniform(19, 10));
  const auto rho = rough_field(grid.centers(), elements, 2);
  const State y{rough_field<Covariant12<float>>(grid.centers(), elements, 3),
                {rough_field(grid.centers(), elements, 4)},
                evaluate(grid.centers(), rho - per_member(grid, {0, 1.2, 1.45}))};
  const auto before =
      evaluate(grid.centers(),
               1 + 0.1 * sin(5 * impl::first_coordinate() + 3 * impl::second_coordinate()) + 0.01 * rho);
  QuasiMonotoneLimiter(grid.centers()).apply(y.tracers[0], rho, before);
  QuasiMonotoneLimiter(grid.centers(), 3).apply(y.species, rho, y.species / before);
  assign_with_dss(y, StateSum(y).add(0.3, y));
  assign(y.species, NonNegativeFilter(grid, 3).filled(y.species));
  const auto smooth = make_field(grid.centers());
  EllipticSolver(grid.centers(), [](const auto& x) {
    return x - 0.01 * (laplacian(x) + div_z(grad_z(x, set_value(1))));
  }).solve(smooth, rho);
  const auto w = rough_field<Covariant3<float>>(grid.faces(), elements, 5);
  dss(w, rho.level(3));

  const std::vector<Coordinates> places = {{0.1, 0.2}, {3, 1.5}, {2, 0}, {0, 0}};
  Results results{
      {hash_of(y.u), hash_of(y.tracers[0]), hash_of(w), hash_of(rho), hash_of(y.species[2]), hash_of(smooth)},
      {integral(rho), sum(y.tracers[0]), minimum(rho), maximum(rho), largest_magnitude(y.u),
       integrals(grid.centers(), y.species)[1]},
      Remap<float>(surface, places)(rho),
      0};
  if (grid.share().holds(elements - 1))
    rho.column(0, grid.share().count - 1).level(2).set_values(std::array{std::nanf("")});
  results.bad_element = first_not_finite(rho).value().element;
  EXPECT_TRUE(std::isnan(integral(rho)));
  return results;
}

template <class SomeMesh>
void expect_the_bits_of_one_rank(const Communicator& ranks, const SomeMesh& mesh, int degree = 3) {
  SCOPED_TRACE(mesh.description());
  const Results alone = work_on(Communicator(), mesh, degree);
  const Results divided = work_on(ranks, mesh, degree);
  EXPECT_EQ(divided.hashes, alone.hashes);
  EXPECT_EQ(divided.totals, alone.totals);
  EXPECT_EQ(divided.remapped, alone.remapped);
  EXPECT_EQ(divided.bad_element, mesh.elements() - 1);
}

TEST(RanksIntegration, OperatorsGiveTheBitsOfOneRank) {
  const Communicator all = Communicator::world();
  ASSERT_GT(all.size(), 3);
  for (const int degree : {1, 3, 4}) expect_the_bits_of_one_rank(all, CubedSphere(100, 2), degree);
  expect_the_bits_of_one_rank(all, Rectangle({4, 3}, {2, 4, false}));
  expect_the_bits_of_one_rank(all, Line({4, 9}));
}

TEST(RanksIntegration, SomeRanksMayHaveNoElement) {
  for (const int elements : {1, 2, 3})
    expect_the_bits_of_one_rank(Communicator::world(), Rectangle({4, elements}, {2, 1}));
}

TEST(RanksIntegration, AllRanksRefuseAStepInTheGroundOfOne) {
  const HorizontalGrid<float> surface(Context(), Line({4, 40}));
  const auto ground = make_field(surface.surface());
  std::vector<float> heights = ground.values();
  if (surface.share().holds(0)) heights.front() = 1;
  ground.set_values(heights);
  EXPECT_THROW(Grid(ground, Levels::uniform(3, 10)), InputError);
}

TEST(RanksIntegration, InputIsTheSameOnAnyRanksAndSoAreItsErrors) {
  driver::InputSource source{.file = MELTEMI_EXAMPLES_DIR "/soil_map.nc", .variable = "conductivity"};
  for (int k = 0; k < 7; ++k) source.places.push_back({0.07 * k, 0.7 + 0.05 * k});
  const auto hash_on = [&](const Communicator& ranks) {
    return hash_of(
        driver::read_field(ColumnGrid<float>(Context(ranks), Levels::uniform(1, 1), 7).surface(), source));
  };
  EXPECT_EQ(hash_on(Communicator::world()), hash_on(Communicator()));
  source.places.back() = {2, 0};
  EXPECT_THAT([&] { hash_on(Communicator::world()); }, refused_with("soil_map.nc"));
}

TEST(RanksIntegration, TwoGroupsWorkApartOnTheCallersCommunicators) {
  const int rank = Communicator::world().rank();
  MPI_Comm half = MPI_COMM_NULL;
  MPI_Comm_split(MPI_COMM_WORLD, rank % 2, rank, &half);
  const Communicator group = communicator_from(half);
  MPI_Comm_free(&half);
  EXPECT_EQ(group.rank(), rank / 2);
  expect_the_bits_of_one_rank(group, CubedSphere(100, 1 + rank % 2));
}

TEST(RanksIntegration, ARankWithOneOfSeveralColumnsStillSumsOverAll) {
  for (const int columns : {1, 2, 7}) {
    const ColumnGrid<float> grid(Context(), Levels::uniform(3, 3), columns);
    EXPECT_EQ(sum(2 * evaluate(grid.centers(), height())), 9 * columns);
  }
}

}  // namespace
}  // namespace meltemi::tests

int main(int argc, char** argv) {
  MPI_Init(&argc, &argv);
  testing::InitGoogleTest(&argc, argv);
  meltemi::start_device();
  const int status = RUN_ALL_TESTS();
  Kokkos::finalize();
  MPI_Finalize();
  return status;
}
