#pragma once

#include <cstdint>
#include <span>

#include <meltemi/layouts/storage/array.hpp>

namespace meltemi {

/// Which way the levels of an array run.
enum class LevelOrder : std::uint8_t { bottom_up, top_down };

/// Where an array lies. In a build for CPUs the two are the same.
enum class Memory : std::uint8_t { host, device };

/// How other code stores a field: as the Fortran array a(leading_dimension, levels, components). Column
/// node + nodes · h of this rank is a(1 + that, :, :).
struct FortranLayout {
  LevelOrder order = LevelOrder::bottom_up;
  std::int64_t leading_dimension = 0;  ///< If it is more than the count of columns. The rest is left alone.
  Memory memory = Memory::host;
};

namespace impl {

/// They return when the copy is complete.
template <class Real>
void copy_to_fortran(const Context& context, const Numbers<Real>& from, std::span<Real> to,
                     const FortranLayout& layout);
template <class Real>
void copy_from_fortran(const Context& context, const Numbers<Real>& to, std::span<const Real> from,
                       const FortranLayout& layout);

}  // namespace impl
}  // namespace meltemi
