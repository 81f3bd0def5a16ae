#include <meltemi/layouts/errors.hpp>
#include <meltemi/layouts/launch/launches.hpp>
#include <meltemi/layouts/storage/buffer.hpp>
#include <meltemi/layouts/storage/foreign.hpp>

namespace meltemi::impl {
namespace {

template <class Real, class Number>
struct Transpose {
  Strided<Real> field;
  Number* array;  ///< It is const if it is the source.
  Extents extents;
  int components;
  std::int64_t leading_dimension;
  bool top_down;

  MELTEMI_INLINE void operator()(int v, int node, int h) const {
    const int level = top_down ? extents.levels - 1 - v : v;
    for (int f = 0; f < components; ++f) {
      Number& number =
          array[std::int64_t{h} * extents.nodes + node + leading_dimension * (level + f * extents.levels)];
      if constexpr (std::is_const_v<Number>) {
        field(v, node, f, h) = number;
      } else {
        number = field(v, node, f, h);
      }
    }
  }
};

template <class Real, class Number>
void transpose(const Context& context, const Numbers<Real>& field, std::span<Number> array,
               const FortranLayout& layout) {
  const Extents& extents = field.extents;
  const std::int64_t columns = std::int64_t{extents.nodes} * extents.elements;
  const std::int64_t leading = layout.leading_dimension == 0 ? columns : layout.leading_dimension;
  if (leading < columns || std::ssize(array) != leading * extents.levels * field.components) {
    throw InputError("This field has " + std::to_string(columns) + " columns, " +
                     std::to_string(extents.levels) + " levels and " + std::to_string(field.components) +
                     " components on this rank, but the array has " + std::to_string(array.size()) +
                     " numbers and the leading dimension " + std::to_string(leading) + ".");
  }
  std::shared_ptr<void> staged;
  if (on_gpu && layout.memory == Memory::host) {
    staged = allocate("a Fortran array", array.size_bytes());
    if (std::is_const_v<Number> || leading > columns)
      copy_to_device(staged.get(), array.data(), array.size_bytes());
  }
  for_each_tile<Real>(
      context, {"transpose", {}, 2.0 * static_cast<double>(array.size_bytes())},
      {extents.levels, extents.nodes, extents.elements},
      Transpose<Real, Number>{field.strided, staged ? static_cast<Number*>(staged.get()) : array.data(),
                              extents, field.components, leading, layout.order == LevelOrder::top_down});
  context.wait();
  if constexpr (!std::is_const_v<Number>) {
    if (staged) copy_to_host(array.data(), staged.get(), array.size_bytes());
  }
}

}  // namespace

template <class Real>
void copy_to_fortran(const Context& context, const Numbers<Real>& from, std::span<Real> to,
                     const FortranLayout& layout) {
  transpose(context, from, to, layout);
}

template <class Real>
void copy_from_fortran(const Context& context, const Numbers<Real>& to, std::span<const Real> from,
                       const FortranLayout& layout) {
  transpose(context, to, from, layout);
}

template void copy_to_fortran(const Context&, const Numbers<float>&, std::span<float>, const FortranLayout&);
template void copy_to_fortran(const Context&, const Numbers<double>&, std::span<double>,
                              const FortranLayout&);
template void copy_from_fortran(const Context&, const Numbers<float>&, std::span<const float>,
                                const FortranLayout&);
template void copy_from_fortran(const Context&, const Numbers<double>&, std::span<const double>,
                                const FortranLayout&);

}  // namespace meltemi::impl
