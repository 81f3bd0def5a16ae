// Each mistake must fail to compile, with the message that CMakeLists.txt names. Without one, this file
// compiles.
#include <meltemi/operators/operators.hpp>

using namespace meltemi;

void use(const ColumnGrid<double>& grid, [[maybe_unused]] const ColumnGrid<float>& single) {
  const auto center = make_field(grid.centers());
  const auto face = make_field(grid.faces());
  const auto wind = make_field<UV<double>>(grid.centers());
#if defined(MISSING_BOUNDARY)
  assign(face, to_faces(center));
#elif defined(MISSING_BOUNDARY_LATE)
  assign(face, div_z(height()));
#elif defined(CENTER_WITH_FACE)
  assign(center, center + face);
#elif defined(CENTER_INTO_FACE)
  assign(face, 2 * center);
#elif defined(STORED_IN_WRONG_BASIS)
  assign(wind, -grad(center) / center);
#elif defined(WRONG_BASIS)
  assign(wind, wind + covariant(wind));
#elif defined(VECTOR_WITH_NUMBER)
  assign(center, div_z(grad_z(center, extrapolate()) - face));
#elif defined(VECTOR_TIMES_VECTOR)
  assign(center, wind * wind);
#elif defined(NUMBER_INTO_VECTOR)
  assign(wind, center);
#elif defined(MIXED_PRECISION)
  assign(center, center + make_field(single.centers()));
#elif defined(FUNCTION_OF_UNKNOWN)
  assign(center, solve(exp(center_unknown()) - center));
#elif defined(SQUARE_OF_UNKNOWN)
  assign(center, solve(center_unknown() * center_unknown() - center));
#elif defined(END_OF_UNKNOWN)
  assign(center, solve(center_unknown() + at_bottom(center_unknown()) - center));
#elif defined(LAPLACIAN_TWICE)
  assign(center, laplacian(laplacian(center)));
#elif defined(BUNDLE_INTO_FIELD)
  assign(center, 2 * FieldBundle(grid.centers(), 3));
#else
  assign(face, to_faces(center + norm_squared(wind), extrapolate()));
#endif
}
