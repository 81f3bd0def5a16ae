#include <algorithm>
#include <cmath>
#include <sstream>

#include <meltemi/core/geometry/warp.hpp>
#include <meltemi/layouts/errors.hpp>

namespace meltemi {

Warp Warp::sleve(double flat_above, double scale) {
  if (!(flat_above > 0 && flat_above <= 1 && scale > 0)) {
    throw InputError(
        "SLEVE levels turn flat above a fraction of the depth from 0 to 1, at a positive scale.");
  }
  Warp warp;
  warp.flat_above_ = flat_above;
  warp.scale_ = scale;
  return warp;
}

double Warp::share_of_ground(double z, const Levels& levels) const {
  const double bottom = levels.faces().front();
  const double risen = std::min(1.0, (z - bottom) / (flat_above_ * (levels.faces().back() - bottom)));
  if (std::isinf(scale_)) return 1 - risen;
  // sinh((1 - risen) / scale) / sinh(1 / scale), in a form that cannot overflow.
  return std::exp(-risen / scale_) * std::expm1(-2 * (1 - risen) / scale_) / std::expm1(-2 / scale_);
}

std::string Warp::description() const {
  if (flat_above_ == 1 && std::isinf(scale_)) return "a linear warp";
  std::ostringstream text;
  text.precision(15);
  text << "a SLEVE warp (flat above " << flat_above_ << ", scale " << scale_ << ")";
  return text.str();
}

void impl::check_fits(const Warp& warp, double ground, const Levels& levels) {
  // The share is convex, so the lowest half cell is the first to fold.
  const double bottom = levels.faces().front();
  const double center = levels.centers().front();
  const double limit = (center - bottom) / (1 - warp.share_of_ground(center, levels));
  if (ground < limit) return;
  std::ostringstream text;
  text << "Levels would cross: the ground rises to " << ground << " m, and " << warp.description()
       << " allows less than " << limit << " m. Raise the top, or let levels flatten more slowly.";
  throw InputError(text.str());
}

}  // namespace meltemi
