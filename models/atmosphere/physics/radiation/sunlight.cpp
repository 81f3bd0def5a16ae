#include <numbers>

#include <meltemi/layouts/simd/bounded_angles.hpp>
#include <meltemi/models/atmosphere/physics/radiation/sunlight.hpp>
#include <meltemi/models/driver/config/key_rows.hpp>
#include <meltemi/models/driver/time/calendar.hpp>

namespace meltemi::atmosphere::impl {
namespace {

using meltemi::impl::bounded_sin, meltemi::impl::bounded_cos;
using std::numbers::pi;

enum class Insolation : std::uint8_t { idealized, rcemipii, timevarying, larcform1 };

template <class Real>
struct SunParameters {
  Real constant, contrast, irradiance, eccentricity, obliquity, perihelion, albedo, refractive_index;
};

template <class Real>
struct SunOfColumn {
  Insolation insolation;
  bool has_waves;
  Real mean_anomaly;
  Real hour_angle, turning;  ///< On the prime meridian, at first; and its change.

  MELTEMI_OUT_OF_LINE Sun<Real> operator()(const SunParameters<Real>& p, Real longitude, Real latitude,
                                           Real wind, const Cover<Real>& cover) const {
    Sun<Real> sun{0, 1, p.albedo, p.albedo};
    if (insolation == Insolation::idealized) {
      sun.irradiance = p.constant / 2;
      sun.cos_zenith = (1 + p.contrast / 4 * (1 - 3 * bounded_sin(latitude) * bounded_sin(latitude))) / 2;
    } else if (insolation == Insolation::rcemipii) {
      sun.irradiance = Real(551.58);
      sun.cos_zenith = bounded_cos(Real(42.05 * pi / 180));
    } else if (insolation == Insolation::timevarying) {
      follow_orbit(sun, p, longitude, latitude);
    }
    if (has_waves) reflect_from_sea(sun, p.refractive_index, wind);
    sun.direct_albedo += cover.fraction * (cover.albedo - sun.direct_albedo);
    sun.diffuse_albedo += cover.fraction * (cover.albedo - sun.diffuse_albedo);
    return sun;
  }

  /// The mean over the sunlit part of the time, so that each longitude gets its due with any dt_rad.
  MELTEMI_INLINE void follow_orbit(Sun<Real>& sun, const SunParameters<Real>& p, Real longitude,
                                   Real latitude) const {
    const Real e = p.eccentricity, M = mean_anomaly;
    const Real anomaly = M + (2 * e - e * e * e / 4) * bounded_sin(M) +
                         Real(1.25) * e * e * bounded_sin(2 * M) +
                         Real(13.0 / 12) * e * e * e * bounded_sin(3 * M);
    const Real nearness = (1 + e * bounded_cos(anomaly)) / (1 - e * e);
    const Real sine = bounded_sin(p.obliquity) * bounded_sin(anomaly + p.perihelion);  // of the declination
    const Real tilt = bounded_sin(p.obliquity / 2) / bounded_cos(p.obliquity / 2);
    const Real first =
        hour_angle + longitude - 2 * e * bounded_sin(M) + tilt * tilt * bounded_sin(2 * (M + p.perihelion));

    // cos_zenith = mean + swing · cos(hour angle)
    const Real mean = bounded_sin(latitude) * sine,
               swing = max(bounded_cos(latitude) * sqrt(1 - sine * sine), Real(1e-9));
    const Real sunset = acos(min(max(-mean / swing, Real(-1)), Real(1)));
    Real lit = 0, light = 0;
    for (Real noon = Real(-4 * pi) - first; noon - sunset < turning; noon += Real(2 * pi)) {
      const Real from = max(noon - sunset, Real(0)), to = min(noon + sunset, turning);
      if (to <= from) continue;
      lit += to - from;
      light +=
          mean * (to - from) + 2 * swing * bounded_cos((from + to) / 2 - noon) * bounded_sin((to - from) / 2);
    }
    if (!(light > 0)) return;
    sun.cos_zenith = max(light / lit, Real(1e-4));
    sun.irradiance = p.irradiance * nearness * nearness * light / (turning * sun.cos_zenith);
  }

  /// The fits of Jin et al. (2011).
  MELTEMI_INLINE static void reflect_from_sea(Sun<Real>& sun, Real index, Real wind) {
    const Real mu = sun.cos_zenith, slope = sqrt(Real(0.003) + Real(0.00512) * wind);
    const auto fresnel = [mu](Real n) {
      const Real s = sqrt(n * n - 1 + mu * mu), parallel = (n * n * mu - s) / (n * n * mu + s),
                 normal = (mu - s) / (mu + s);
      return (parallel * parallel + normal * normal) / 2;
    };
    const Real of_waves = (Real(0.0152) + mu * (Real(-1.7873) + mu * (Real(6.8972) - Real(8.5778) * mu)) +
                           slope * (Real(4.071) - Real(7.6446) * mu)) *
                          exp(Real(0.1643) - mu * (Real(7.8409) + Real(3.5639) * mu) +
                              slope * (Real(10.0538) * mu - Real(2.3588)));
    const auto share = [](Real x) { return min(max(x, Real(0)), Real(1)); };
    sun.direct_albedo = share(fresnel(index) * (1 - of_waves / fresnel(Real(1.34))));
    sun.diffuse_albedo =
        share(Real(-0.1482) - Real(0.012) * slope + index * (Real(0.1608) - Real(0.0244) * slope));
  }
};

Insolation insolation_of(const driver::Config& config) {
  const std::string& name = config.text("insolation");
  if (name == "timevarying") return Insolation::timevarying;
  return name == "idealized" ? Insolation::idealized
                             : (name == "rcemipii" ? Insolation::rcemipii : Insolation::larcform1);
}

void check(driver::Config& config, Settings& settings) {
  Parameters& parameters = settings.parameters;
  const bool has_orbit = insolation_of(config) == Insolation::timevarying;
  if (insolation_of(config) != Insolation::idealized)
    parameters.no_effect({"solar_constant", "insolation_contrast"}, "insolation is not idealized");
  if (!has_orbit)
    parameters.no_effect({"total_solar_irradiance", "orbit_eccentricity_at_epoch", "orbit_obliquity_at_epoch",
                          "longitude_perihelion_at_epoch"},
                         "insolation is not timevarying");
  if (config.text("albedo_model") == "ConstantAlbedo") {
    parameters.no_effect("water_refractive_index", "the albedo is constant");
  } else {
    parameters.no_effect("idealized_ocean_albedo", "the albedo is not constant");
  }
  if (settings.domain.is_sphere()) {
    config.no_effect("longitude", "the domain is a sphere");
  } else if (!has_orbit) {
    config.no_effect("longitude", "insolation is not timevarying");
  }
}

}  // namespace

void add_sunlight(Process& process) {
  using namespace driver::impl::key_rows;
  process.keys.insert(
      process.keys.end(),
      {
          // clang-format off
        built("insolation", "idealized", "B", partly_built("idealized timevarying rcemipii larcform1", "*"),
              "Sunlight at the top: an annual mean, that of the date and hour, RCEMIP's, or none"),
        built("albedo_model", "ConstantAlbedo", "B", partly_built("ConstantAlbedo RegressionFunctionAlbedo", "*"),
              "How the ground reflects sunlight: by one number, or as a sea with waves"),
        built("longitude", "0", "", between(-360, 360), "Of a column, a box or a plane, for the hour of the day"),
          // clang-format on
      });
  process.parameters.insert(
      process.parameters.end(),
      {{"solar_constant", 1360, non_negative, "W m-2",
        "Idealized sunlight at the top, which shines half of the time"},
       {"insolation_contrast", 1.2, between(-3.9, 1.99), "1",
        "Δ in its mean cosine of the zenith angle, ½[1 + ¼Δ(1 − 3 sin²φ)]"},
       {"total_solar_irradiance", 1362, non_negative, "W m-2",
        "Sunlight at the mean distance, for `timevarying`"},
       {"orbit_eccentricity_at_epoch", 0.01671123, between(0, 0.3), "1", "Eccentricity of the orbit"},
       {"orbit_obliquity_at_epoch", 0.4090926006, between(0, 1), "radian", "Tilt of the axis"},
       {"longitude_perihelion_at_epoch", 4.93819412764, number, "radian",
        "The sun's longitude at perihelion"},
       {"idealized_ocean_albedo", 0.38, fraction, "1", "Share of sunlight that the ground reflects"},
       {"water_refractive_index", 1.34, between(1.01, 2), "1", "Of the sea, for its albedo"}});
  process.fields.push_back(derived("sun", On::surface, 4));
  process.check = [own = process.check](driver::Config& config, Settings& settings) {
    check(config, settings);
    if (own) own(config, settings);
  };
}

template <class Grid>
std::function<SurfaceField<Sun<typename Grid::Real>, Grid>(const Air<Grid>&)> set_up_sunlight(
    Setup<Grid>& setup, double span) {
  using Real = typename Grid::Real;
  constexpr double day = 86400, anomalistic_year = 31558433.5;
  const auto sun = setup.template field<Sun<Real>>(setup.grid.surface(), "sun");
  const auto parameters = setup.template parameters<SunParameters>(
      "solar_constant", "insolation_contrast", "total_solar_irradiance", "orbit_eccentricity_at_epoch",
      "orbit_obliquity_at_epoch", "longitude_perihelion_at_epoch", "idealized_ocean_albedo",
      "water_refractive_index");
  const driver::Config& config = setup.config;
  const double start = driver::seconds(driver::impl::parse_date(config.text("start_date")) -
                                       driver::impl::parse_date("20000101"));
  const bool is_sphere = setup.settings.domain.is_sphere();
  return [=, insolation = insolation_of(config), has_waves = config.text("albedo_model") != "ConstantAlbedo",
          longitude = is_sphere ? 0 : std::remainder(config.real("longitude"), 360) * pi / 180](
             const Air<Grid>& air) {
    constexpr double epoch = 43135.816, anomaly_at_epoch = 6.2400213902;  // J2000
    const double now = start + air.time;
    const double anomaly = anomaly_at_epoch + 2 * pi * (now + span / 2 - epoch) / anomalistic_year;
    const SunOfColumn<Real> find{insolation, has_waves, Real(std::remainder(anomaly, 2 * pi)),
                                 Real(std::remainder(2 * pi * now / day - pi + longitude, 2 * pi)),
                                 Real(2 * pi * span / day)};
    assign(sun, at_bottom(pointwise(find, parameters, Real(is_sphere ? 1 : 0) * site_longitude<Grid>(),
                                    air.slots.ground.latitude, sqrt(norm_squared(horizontal(local(air.y.u)))),
                                    or_zero(air.slots.ground.cover))));
    return sun;
  };
}

#define MELTEMI_INSTANTIATE(Grid)                                                                \
  template std::function<SurfaceField<Sun<Grid::Real>, Grid>(const Air<Grid>&)> set_up_sunlight( \
      Setup<Grid>&, double);
MELTEMI_ATMOSPHERE_GRIDS(MELTEMI_INSTANTIATE)

}  // namespace meltemi::atmosphere::impl
