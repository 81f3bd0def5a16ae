#pragma once

#include <Kokkos_MathematicalFunctions.hpp>
#include <Kokkos_NumericTraits.hpp>

#include <meltemi/layouts/storage/strided.hpp>

// Kernels that fold a sample into a reduction.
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

/// Welford's update, with weights. It is in double precision, so that it needs no remainders.
template <class Real>
struct FoldCovariance {
  double* kept;  ///< Four records: the weights, the two means and the covariance.
  const Real* first;
  const Real* second;
  int places;
  std::int64_t size;
  double weight;
  bool is_first;

  MELTEMI_INLINE void operator()(int place, int /*row*/, int level) const {
    const std::int64_t k = std::int64_t{level} * places + place;
    double &total = kept[k], &mean_x = kept[size + k], &mean_y = kept[2 * size + k],
           &covariance = kept[3 * size + k];
    if (is_first) total = mean_x = mean_y = covariance = 0;
    if (Kokkos::isnan(first[k] + second[k])) return;
    total += weight;
    const double share = weight / total, departure = first[k] - mean_x;
    mean_x += share * departure;
    mean_y += share * (second[k] - mean_y);
    covariance += share * (departure * (second[k] - mean_y) - covariance);
  }
};

template <class Real>
struct CovarianceToRecord {
  Real* record;
  const double* kept;
  int places;
  std::int64_t size;

  MELTEMI_INLINE void operator()(int place, int /*row*/, int level) const {
    const std::int64_t k = std::int64_t{level} * places + place;
    record[k] = kept[k] > 0 ? static_cast<Real>(kept[3 * size + k]) : Kokkos::Experimental::quiet_NaN_v<Real>;
  }
};

}  // namespace meltemi::driver::impl
