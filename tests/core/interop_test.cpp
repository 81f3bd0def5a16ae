#include <numeric>

#include "support/fields.hpp"

namespace meltemi::tests {
namespace {

TEST(InteropUnit, AKokkosViewSharesTheValues) {
  const auto wind = random_field<UV<double>>(small_sphere<double>(63).centers(), 1);
  const auto view = kokkos_view(wind);
  EXPECT_THAT((std::array{view.extent(0), view.extent(1), view.extent(2), view.extent(3)}),
              testing::ElementsAre(63, 16, 2, 6));
  Kokkos::deep_copy(Kokkos::subview(view, 62, 5, 1, 4), 7.0);
  EXPECT_EQ(wind.column(5, 4).values()[62][1], 7);
  EXPECT_EQ(sum(where(component<1>(wind) == 7, 1, 0)), 1);
}

TEST(InteropUnit, AFieldLiesInTheCallersMemory) {
  const auto grid = small_sphere<float>(63);
  const StorageLayout layout = storage_layout<UV<float>>(grid.centers());
  const Kokkos::View<float*> memory("memory", layout.size);
  Kokkos::deep_copy(memory, 3);
  const auto wind = field_over<UV<float>>(grid.centers(), {memory.data(), layout.size});
  assign(wind, wind + east_north(0, height()));
  float found = 0;
  Kokkos::deep_copy(found, Kokkos::subview(memory, layout.first + 31 + 2 * layout.node_stride +
                                                       layout.component_stride + 5 * layout.element_stride));
  EXPECT_EQ(found, 3.5);
  EXPECT_THAT([&] { field_over<UV<float>>(grid.centers(), {memory.data(), layout.size - 1}); },
              refused_with("storage_layout"));
}

TEST(InteropUnit, FortranArraysHaveTheirColumnsFastest) {
  const ColumnGrid<double> grid(Context(), Levels::uniform(2, 2), 3);
  const auto x = make_field(grid.centers());
  x.set_values(std::array{1.0, 2.0, 3.0, 4.0, 5.0, 6.0});
  std::vector<double> array(8, -1);
  copy_to_fortran(x, array, {.order = LevelOrder::top_down, .leading_dimension = 4});
  EXPECT_THAT(array, testing::ElementsAre(2, 4, 6, -1, 1, 3, 5, -1));
  EXPECT_THAT([&] { copy_to_fortran(x, array); }, refused_with("3 columns", "8 numbers"));
  copy_from_fortran(x, array, {.leading_dimension = 4});
  EXPECT_THAT(x.values(), testing::ElementsAre(2, 1, 4, 3, 6, 5));

  const FieldBundle bins(small_sphere<double>(2).faces(), 2);
  array.resize(96 * 3 * 2);
  std::iota(array.begin(), array.end(), 0);
  copy_from_fortran(bins, array);
  EXPECT_THAT(bins[1].column(1, 2).values(), testing::ElementsAre(288 + 33, 384 + 33, 480 + 33));
}

}  // namespace
}  // namespace meltemi::tests
