#pragma once

#include <Kokkos_MathematicalFunctions.hpp>

#include <meltemi/layouts/storage/strided.hpp>

// Kernels that fold a sample into a reduction, all in the precision of the field.
namespace meltemi::driver::impl {

/// mean += share · (value − mean), for a mean that is the sum of two numbers.
template <class Real>
MELTEMI_INLINE void move_towards(Real& mean, Real& remainder, Real value, Real share) {
  const Real old = mean;
  const Real step = remainder + share * ((value - old) - remainder);
  const Real sum = old + step;
  const Real taken = sum - old;
  remainder = (old - (sum - taken)) + (step - taken);
  mean = sum;
}

template <class Real>
struct FoldMean {
  Strided<Real> mean, remainder, sample;
  Real share;
  bool is_first;

  MELTEMI_INLINE void operator()(int v, int node, int h) const {
    const Real value = sample(v, node, 0, h);
    if (is_first) {
      mean(v, node, 0, h) = value;
      remainder(v, node, 0, h) = 0;
    } else {
      move_towards(mean(v, node, 0, h), remainder(v, node, 0, h), value, share);
    }
  }
};

/// The coverage is the share of all weight so far whose samples were not NaN.
template <class Real>
struct FoldMeanWithGaps {
  FoldMean<Real> plain;
  Strided<Real> coverage, coverage_remainder;

  MELTEMI_INLINE void operator()(int v, int node, int h) const {
    const Real present = Kokkos::isnan(plain.sample(v, node, 0, h)) ? 0 : 1;
    Real& covered = coverage(v, node, 0, h);
    FoldMean<Real> here = plain;
    here.is_first = plain.is_first || covered == 0;
    if (plain.is_first) {
      covered = present;
      coverage_remainder(v, node, 0, h) = 0;
    } else {
      move_towards(covered, coverage_remainder(v, node, 0, h), present, plain.share);
    }
    if (present == 1) here.share /= covered;
    if (present == 1 || here.is_first) here(v, node, h);
  }
};

/// How a sample replaces what is kept.
template <class Real>
struct Extreme {
  Real sign;  ///< 1 for the maximum, and -1 for the minimum.
  bool is_first;
  bool has_gaps;  ///< Then NaN is passed over; otherwise it stays.

  MELTEMI_INLINE void fold(Real& kept, Real value) const {
    if (is_first || sign * value > sign * kept || Kokkos::isnan(has_gaps ? kept : value)) kept = value;
  }
};

template <class Real>
struct FoldExtreme {
  Strided<Real> kept, sample;
  Extreme<Real> extreme;

  MELTEMI_INLINE void operator()(int v, int node, int h) const {
    extreme.fold(kept(v, node, 0, h), sample(v, node, 0, h));
  }
};

/// The same for a record, with all places of the lowest level first.
template <class Real>
struct FoldExtremeRecord {
  Real* kept;
  const Real* sample;
  int places;
  Extreme<Real> extreme;

  MELTEMI_INLINE void operator()(int place, int /*row*/, int level) const {
    const std::int64_t k = std::int64_t{level} * places + place;
    extreme.fold(kept[k], sample[k]);
  }
};

}  // namespace meltemi::driver::impl
