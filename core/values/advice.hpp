#pragma once

// What the compiler says about the likeliest mistakes. A static_assert takes only a literal.
#define MELTEMI_CENTER_WITH_FACE \
  "Centre and face values cannot be combined. Move one with to_faces() or to_centers()."
#define MELTEMI_WRONG_BASIS \
  "These vectors differ in basis. Convert one with covariant(), contravariant() or local()."
#define MELTEMI_VECTOR_WITH_NUMBER                                                     \
  "A vector and a number have no sum. Make the number a vector with upward(), or use " \
  "component<k>(local(v))."
#define MELTEMI_MIXED_PRECISION \
  "These fields differ in precision. Make all of them from grids of float, or all from grids of double."
#define MELTEMI_MISSING_BOUNDARY \
  "An operator from centres to faces needs boundary conditions. Add extrapolate(), set_value(x) or another."
#define MELTEMI_NOT_LINEAR \
  "An equation must be linear in its unknown. Linearise it about a field that holds a guess, and iterate."
#define MELTEMI_END_OF_UNKNOWN                                                                        \
  "at_bottom() and at_top() of the unknown can stand only in the condition for that boundary, as in " \
  "div_z(flux, set_value(-c * at_bottom(x)), set_value(0))."
#define MELTEMI_NEEDS_DSS                                                                                   \
  "The result of a weak operator needs a dss() before it is differentiated. Assign it to a field and call " \
  "dss(), or wrap it in element_local()."

// Stands in the function that a program calls, so that no pages of nested templates come before the message.
#define MELTEMI_REQUIRE_AGREEMENT(Operands)                       \
  static_assert(Operands::in_position, MELTEMI_CENTER_WITH_FACE); \
  static_assert(Operands::in_precision, MELTEMI_MIXED_PRECISION); \
  static_assert(Operands::in_basis, MELTEMI_WRONG_BASIS)
