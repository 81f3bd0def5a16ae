#include <meltemi/models/atmosphere/diagnostics/diagnostics.hpp>
#include <meltemi/models/atmosphere/physics/column_air.hpp>
#include <meltemi/models/atmosphere/physics/total_cover.hpp>
#include <meltemi/models/atmosphere/state/vertical_slope.hpp>
#include <meltemi/operators/dss/dss.hpp>
#include <meltemi/operators/spectral/spectral.hpp>
#include <meltemi/operators/vertical/scan.hpp>

namespace meltemi::atmosphere::impl {

/// An assignment that compiles in half the time.
template <class Target, class E>
struct UntunedAssignment {
  static constexpr bool untuned = true;
  Target target;
  E source;

  MELTEMI_INLINE void operator()(const auto& element) const { element.store(target, source); }
};

namespace {

/// A parcel from the lowest cell rises, and loses its condensate at once. This is the work of its buoyancy,
/// wherever it is both cloudy and lighter than the air around it.
template <class Real>
struct AvailableEnergy {
  Water<Real> water;

  MELTEMI_OUT_OF_LINE void operator()(Out<Real> cape, In<Real> T, In<Real> T_virtual, In<Real> p,
                                      In<Real> vapor) const {
    Real q = vapor[0], enthalpy = water.enthalpy(T[0], q, Real(0), Real(0)), excess = 0, sum = 0;
    bool is_cloudy = false;
    for (int k = 1; k < T.size() && p[k] > 2000; ++k) {
      const Real per_kelvin = water.R_dry * log(p[k - 1] / p[k]);
      const Real at_start = enthalpy, below = excess;
      Equilibrium<Real> parcel{};
      for (int pass = 0; pass < 2; ++pass) {
        enthalpy = at_start - per_kelvin * (T_virtual[k - 1] + below + T_virtual[k] + excess) / 2;
        parcel = water.adjust_at_pressure(enthalpy, p[k], q);
        excess = parcel.temperature * water.virtual_factor(q - parcel.condensate, Real(0)) - T_virtual[k];
      }
      is_cloudy = is_cloudy || parcel.condensate > 0;
      if (is_cloudy) sum += per_kelvin * (max(below, Real(0)) + max(excess, Real(0))) / 2;
      q = (q - parcel.condensate) / (1 - parcel.condensate);
      enthalpy = water.enthalpy(parcel.temperature, q, Real(0), Real(0));
    }
    cape[0] = sum;
  }
};

/// Its two fields take memory only once a variable needs them.
template <class Grid>
class Derived {
  using Real = typename Grid::Real;
  using Scalar = CenterField<Real, Grid>;

 public:
  Derived(const Equations<Grid>& equations, const ProfileSource<Grid>& profiles)
      : equations_(equations), y_(equations.state()), profiles_(profiles) {}

  /// From the continuity of the air above, as in a hydrostatic model.
  void pressure_velocity() {
    const Scalar &values = profiles_.values, &p = found(0, "pfull"), &outflow = spare(1);
    set(outflow, div(y_.rho * along_levels(y_)));
    set(values, dot(along_levels(y_), grad(p)));
    dss(outflow, values);
    assign(values, values - equations_.thermodynamics().air.g * to_centers(integral_above(outflow)));
  }

  /// At constant height.
  void divergence() {
    const Scalar& values = profiles_.values;
    set(values, thickness() * div(along_levels(y_) / thickness()));
    if constexpr (over_terrain<Grid>) {
      const auto shear = [](const Scalar& wind) { return to_centers(extend_interior(vertical_slope(wind))); };
      const Scalar &u = found(0, "ua"), &v = found(1, "va");
      set(values,
          values - dot(horizontal(local(grad(at_centers(height())))), east_north(shear(u), shear(v))));
    }
    dss(values);
  }

  /// The upward component of the curl, which is the vorticity at constant height.
  void vorticity() {
    if constexpr (over_terrain<Grid>) {
      // Along a sloping level, the horizontal components of the curl point upwards too.
      set(profiles_.values, component<2>(local(curl(y_.u + to_centers(y_.w)) + curl_of_shear())));
    } else {
      set(profiles_.values, component<0>(local(weak_curl(y_.u))));
    }
    dss(profiles_.values);
  }

  void potential_vorticity() {
    const Scalar &values = profiles_.values, &theta = found(0, "thetaa");
    const auto vorticity = curl(velocity_on_centers(y_)) + curl_of_shear();
    const auto gradient = grad(theta) + to_centers(extend_interior(grad_z(theta, extrapolate())));
    set(values, dot(vorticity + contravariant(equations_.rotation()), gradient) / y_.rho);
    dss(values);
  }

  void available_energy(const SurfaceField<Real, Grid>& values) {
    const Thermodynamics<Grid>& thermo = equations_.thermodynamics();
    for_each_column("CAPE", y_.rho.space().grid(), AvailableEnergy<Real>{thermo.water}, values,
                    read_only(thermo.temperature), read_only(thermo.virtual_temperature),
                    read_only(found(0, "pfull")), read_only(found(1, "husv")));
  }

  void total_cover(const SurfaceField<Real, Grid>& values) {
    const Scalar& cover = found(0, "cl");
    assign(cover, cover / 100);
    for_each_column("total cover", y_.rho.space().grid(), TotalCover{}, values, read_only(cover));
  }

 private:
  [[nodiscard]] auto curl_of_shear() const {
    return to_centers(extend_interior(curl_z(y_.u, extrapolate())));
  }

  template <class E>
  static void set(const Scalar& field, const E& expression) {
    for_each_element("derived diagnostic", field.space().grid(),
                     UntunedAssignment<Scalar, E>{field, expression});
  }
  const Scalar& spare(int which) {
    if (spares_[which].empty()) spares_[which] = make_field(y_.rho.space(), "part of a diagnostic");
    return spares_[which];
  }
  const Scalar& found(int which, std::string_view short_name) {
    profiles_.find(spare(which), short_name);
    return spare(which);
  }

  const Equations<Grid>& equations_;
  State<Grid> y_;
  ProfileSource<Grid> profiles_;
  std::array<Scalar, 2> spares_;
};

}  // namespace

template <class Grid>
void add_derived_outputs(driver::Model& model, const Equations<Grid>& equations,
                         const ProfileSource<Grid>& profiles) {
  const auto derived = std::make_shared<Derived<Grid>>(equations, profiles);
  model.output("rv", profiles.values, [=] { derived->vorticity(); });
  model.output("wap", profiles.values, [=] { derived->pressure_velocity(); });
  model.output("div", profiles.values, [=] { derived->divergence(); });
  model.output("pv", profiles.values, [=] { derived->potential_vorticity(); });
  if (!equations.settings().moisture) return;
  const auto values = make_field(profiles.values.space().grid().surface(), "diagnostic");
  model.output("cape", values, [=] { derived->available_energy(values); });
  model.output("clt", values, [=] { derived->total_cover(values); });
}

#define MELTEMI_INSTANTIATE(Grid) \
  template void add_derived_outputs(driver::Model&, const Equations<Grid>&, const ProfileSource<Grid>&);
MELTEMI_ATMOSPHERE_GRIDS(MELTEMI_INSTANTIATE)

}  // namespace meltemi::atmosphere::impl
