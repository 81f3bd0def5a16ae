#pragma once

#include <functional>
#include <optional>
#include <sstream>

#include <meltemi/core/reductions/reduce.hpp>
#include <meltemi/core/reductions/survey.hpp>
#include <meltemi/operators/dss/dss.hpp>
#include <meltemi/operators/elliptic/column_preconditioner.hpp>

namespace meltemi {

/// When conjugate gradients end.
struct Convergence {
  /// Of the preconditioned residual's root mean square, as a share of that for x = 0. By default it is 1e-5
  /// in float and 1e-10 in double.
  std::optional<double> tolerance{};
  int iterations = 5000;  ///< With more, solve() throws InputError.
};

/// Solves equation(x) = right for a continuous field of numbers on a surface or in a volume, by
/// preconditioned conjugate gradients. The bits do not depend on the count of ranks, all of which must make
/// each call.
template <class Space>
class EllipticSolver {
  static_assert(Space::has_nodes, "In a column, use solve().");
  using Real = typename Space::Real;

 public:
  using Scalar = Field<Real, Space>;  ///< The unknown.
  /// Sets its first argument to an approximate solution for the second as the right-hand side.
  using Preconditioner = std::function<void(const Scalar&, const Scalar&)>;

  /// equation(x) gives an expression of the field x, such as x - weak_div(nu * grad(x)). It is linear but for
  /// a constant, symmetric once it has had its DSS, and definite of either sign. It may also give zero for a
  /// uniform x, as laplacian(x) does. A preconditioner of your own must be symmetric and of the same sign.
  template <class Equation>
  EllipticSolver(const Space& space, const Equation& equation, Convergence convergence = {},
                 Preconditioner preconditioner = {})
      : in_elements_([equation](const Scalar& result, const Scalar& x) { assign(result, equation(x)); }),
        tolerance_(convergence.tolerance.value_or(sizeof(Real) == 4 ? 1e-5 : 1e-10)),
        iterations_(convergence.iterations),
        users_preconditioner_(std::move(preconditioner)),
        constant_(space, "constant of an equation"),
        residual_(space, "residual"),
        direction_(space, "search direction"),
        work_(space, "image of a direction"),
        measure_(integral(space, 1)) {
    if (!(tolerance_ > 0) || iterations_ < 1)
      throw InputError("Conjugate gradients need a positive tolerance, and at least one iteration.");
    update();
  }

  /// Fits the preconditioner to the equation's present coefficients. Without that, a solve is slower but
  /// right.
  void update() {
    if (users_preconditioner_) return;
    find_constant();
    columns_.fit(work_, direction_,
                 [&](const Scalar& result, const Scalar& x) { apply_linear_part(result, x); });
  }

  /// Starts from the values in x, and returns the count of iterations. If a uniform x gives zero, `right`
  /// must have no mean, and the solution has none.
  template <class Right>
  int solve(const Scalar& x, const Right& right) const {
    assign(residual_, right);
    find_constant();
    if (constant_size_ > 0) assign(residual_, residual_ - constant_);
    dss(residual_, x);
    const bool floats = ignores_the_mean();
    if (const double size = root_mean_square(residual_);
        floats && std::abs(remove_mean(residual_)) > 0.01 * size) {
      throw InputError("The equation for '" + x.name() +
                       "' has no solution, since its right-hand side has a mean. Subtract that mean.");
    }
    const double size = precondition(floats);
    if (size == 0) assign(x, 0);
    apply(work_, x);
    assign(residual_, residual_ - work_);

    int iteration = 0;
    for (double earlier = 0;; ++iteration) {
      const double left = precondition(floats);
      if (left <= tolerance_ * size) break;
      if (iteration == iterations_ || !std::isfinite(left)) fail(x, iteration, left / size);
      const double alignment = inner_product(residual_, work_);
      assign(direction_, work_ + (iteration == 0 ? 0 : alignment / earlier) * direction_);
      apply(work_, direction_);
      const double length = alignment / inner_product(direction_, work_);
      assign(x, x + length * direction_);
      assign(residual_, residual_ - length * work_);
      earlier = alignment;
    }
    if (floats) remove_mean(x);
    return iteration;
  }

 private:
  void find_constant() const {
    assign(direction_, 0);
    in_elements_(constant_, direction_);
    constant_size_ = largest_magnitude(constant_);
  }

  /// x is scaled so far that the constant is lost in rounding, instead of the result in the constant.
  void apply_linear_part(const Scalar& result, const Scalar& x) const {
    if (constant_size_ == 0) return in_elements_(result, x);
    const double largest = largest_magnitude(x);
    const double scale = largest > 0 ? std::ldexp(1, 50 - std::ilogb(largest)) : 1;
    assign(x, scale * x);
    in_elements_(result, x);
    assign(x, (1 / scale) * x);
    assign(result, (1 / scale) * (result - constant_));
  }

  void apply(const Scalar& result, const Scalar& x) const {
    apply_linear_part(result, x);
    dss(result);
  }

  /// Sets work_ from the residual, and returns its size. That is closer to the error than the residual's own,
  /// which thin cells dominate.
  double precondition(bool floats) const {
    if (floats) remove_mean(residual_);
    if (users_preconditioner_) {
      users_preconditioner_(work_, residual_);
      dss(work_);
    } else {
      columns_.apply(work_, residual_);
    }
    return root_mean_square(work_);
  }

  /// Compares the image of a uniform field with the rounding of that of one which is rough along the levels.
  [[nodiscard]] bool ignores_the_mean() const {
    const auto size_of_image = [&](const auto& x) {
      assign(direction_, x);
      apply(work_, direction_);
      return root_mean_square(work_);
    };
    return size_of_image(1) <=
           16 * std::numeric_limits<Real>::epsilon() *
               size_of_image(impl::unit_at(0, 0) + impl::unit_at(0, 1) + impl::unit_at(0, 2));
  }

  double remove_mean(const Scalar& x) const {
    const double mean = integral(x) / measure_;
    assign(x, x - mean);
    return mean;
  }

  /// In float, the product of two small or large numbers and a volume would leave the range.
  [[nodiscard]] double inner_product(const Scalar& a, const Scalar& b) const {
    const auto unit = [](const Scalar& x) {
      const double largest = sizeof(Real) == 4 ? largest_magnitude(x) : 1;
      return std::isnormal(static_cast<Real>(largest)) ? std::ldexp(1, std::ilogb(largest)) : 1;
    };
    const double of_a = unit(a), of_b = &a == &b ? of_a : unit(b);
    return of_a * of_b * integral((1 / of_a * a) * (1 / of_b * b));
  }
  [[nodiscard]] double root_mean_square(const Scalar& x) const {
    return std::sqrt(inner_product(x, x) / measure_);
  }

  [[noreturn]] static void fail(const Scalar& x, int iterations, double share) {
    std::ostringstream text;
    text << "The solve for '" << x.name() << "' has not converged: after " << iterations
         << " iterations its residual is " << share
         << " of the right-hand side. Check that the equation is symmetric and definite, or allow more "
            "iterations.";
    throw InputError(text.str());
  }

  std::function<void(const Scalar&, const Scalar&)> in_elements_;
  double tolerance_;
  int iterations_;
  Preconditioner users_preconditioner_;
  impl::ColumnPreconditioner<Space> columns_;
  Scalar constant_, residual_, direction_, work_;
  double measure_;
  mutable double constant_size_ = 0;
};

template <class Space, class Equation, class Preconditioner>
EllipticSolver(const Space&, const Equation&, Convergence, Preconditioner) -> EllipticSolver<Space>;

}  // namespace meltemi
