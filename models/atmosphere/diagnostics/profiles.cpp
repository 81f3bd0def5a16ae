#include <map>

#include <meltemi/models/atmosphere/diagnostics/diagnostics.hpp>

namespace meltemi::atmosphere::impl {
namespace {

/// Where one variable goes: mean += share · (value − mean). It is not wanted while the field is empty.
template <class Grid>
struct Sink {
  CenterField<typename Grid::Real, Grid> mean;
  typename Grid::Real share = 1;
};

template <class Grid>
struct Sinks {
  Sink<Grid> ta, thetaa, pfull, rhoa, ua, va, wa, ke, zg, ha, msea, hus, husv, clw, cli, hur, cl;
};

template <class Grid>
std::map<std::string_view, Sink<Grid> Sinks<Grid>::*> sinks_by_name(bool moist) {
  using S = Sinks<Grid>;
  std::map<std::string_view, Sink<Grid> S::*> all{
      {"ta", &S::ta}, {"thetaa", &S::thetaa}, {"pfull", &S::pfull}, {"rhoa", &S::rhoa},
      {"ua", &S::ua}, {"va", &S::va},         {"wa", &S::wa},       {"ke", &S::ke},
      {"zg", &S::zg}, {"ha", &S::ha},         {"msea", &S::msea}};
  if (moist) {
    all.insert({{"hus", &S::hus},
                {"husv", &S::husv},
                {"clw", &S::clw},
                {"cli", &S::cli},
                {"hur", &S::hur},
                {"cl", &S::cl}});
  }
  return all;
}

/// All that is wanted of a state, from one reading of it.
template <class Grid>
struct Profiles {
  using Real = typename Grid::Real;
  [[maybe_unused]] static constexpr bool untuned = true;  // The launch reads it.
  Sinks<Grid> to;
  State<Grid> y;
  Thermodynamics<Grid> thermo;
  CenterField<Cloud<Real>, Grid> cloud;  ///< If empty, it follows from the condensate.
  bool subgrid_cover;

  /// Loads the old mean now, and gives the function that stores the new one.
  MELTEMI_INLINE static auto open(const auto& element, const Sink<Grid>& sink) {
    return [&element, &sink, old = element[or_zero(sink.mean)]](const auto& x) {
      const auto fold = [share = sink.share]<class Number>(const Number& mean, const Number& value) {
        return share == 1 ? value : mean + share * (value - mean);
      };
      if (!sink.mean.empty()) element.store(sink.mean, packwise(fold, old, x));
    };
  }
  MELTEMI_INLINE static void give(const auto& element, const Sink<Grid>& sink, const auto& x) {
    if (!sink.mean.empty()) open(element, sink)(x);
  }

  MELTEMI_INLINE void operator()(const auto& element) const {
    const DryAir<Real>& air = thermo.air;
    // The default set is loaded before any store, so that its loads wait for memory together.
    const auto rhoa = open(element, to.rhoa);
    const auto ua = open(element, to.ua);
    const auto va = open(element, to.va);
    const auto wa = open(element, to.wa);
    const auto ta = open(element, to.ta);
    const auto pfull = open(element, to.pfull);
    const auto thetaa = open(element, to.thetaa);
    const auto msea = open(element, to.msea);

    const bool stored = !thermo.temperature.empty();
    const auto rho = element[y.rho];
    const auto T = stored ? element[thermo.temperature] : element[air.temperature(y)];
    const auto T_virtual = thermo.is_moist() ? element[thermo.virtual_temperature] : T;
    const auto wind = element[horizontal(local(velocity_on_centers(y)))];
    wa(component<0>(to_centers(vertical(local(y.w)))));
    ua(component<0>(wind));
    va(component<1>(wind));
    rhoa(rho);
    ta(T);
    pfull(air.pressure(rho, T_virtual));
    thetaa(T * exp(-air.log_exner(rho, T_virtual)));
    const auto enthalpy = thermo.is_moist() ? element[thermo.enthalpy(y)] : air.enthalpy(T);
    msea(enthalpy + air.geopotential());
    give(element, to.ha, enthalpy);
    give(element, to.ke, kinetic_energy(y));
    if (to.zg.share == 1) give(element, to.zg, height());
    if (thermo.is_moist()) give_water(element);
  }

  MELTEMI_INLINE void give_water(const auto& element) const {
    const auto& T = thermo.temperature;
    const auto vapor = humidity(y) - thermo.condensate;
    const auto liquid = thermo.water.liquid_fraction(T) * thermo.condensate;
    const auto saturation = [this](const auto& T_here, const auto& rho) {
      return thermo.water.saturation(T_here, rho);
    };
    const auto cover = [this]<class Number>(const Number& T_here, const Number& rho, const Number& q,
                                            const Spread<Number>& spread, const Number& condensate) {
      if (subgrid_cover) return thermo.subgrid.means(thermo.water, T_here, rho, q, spread, Number(1)).cover;
      return where(condensate > Real(0), Number(1), Number(0));
    };
    give(element, to.hus, y.water / y.rho);
    give(element, to.husv, vapor);
    give(element, to.hur, vapor / packwise(saturation, T, y.rho));
    if (!cloud.empty()) {
      give(element, to.clw, member<&Cloud<Real>::liquid>(cloud));
      give(element, to.cli, member<&Cloud<Real>::ice>(cloud));
      return give(element, to.cl, 100 * member<&Cloud<Real>::fraction>(cloud));
    }
    give(element, to.clw, liquid);
    give(element, to.cli, thermo.condensate - liquid);
    give(element, to.cl,
         100 * packwise(cover, T, y.rho, humidity(y), or_zero(thermo.spread), thermo.condensate));
  }
};

template <class Grid>
void fill(const Sinks<Grid>& sinks, const Equations<Grid>& equations) {
  const auto& moisture = equations.settings().moisture;
  const auto& y = equations.state();
  for_each_element("diagnostics", y.rho.space().grid(),
                   Profiles<Grid>{sinks, y, equations.thermodynamics(), equations.physics().slots().cloud,
                                  moisture && moisture->has_partial_cover()});
}

}  // namespace

template <class Grid>
ProfileSource<Grid> add_profile_outputs(driver::Model& model, const Equations<Grid>& equations,
                                        bool with_pressure_levels) {
  using Scalar = CenterField<typename Grid::Real, Grid>;
  const Settings& settings = equations.settings();
  const State<Grid>& y = equations.state();
  const Scalar values = make_field(y.rho.space(), "diagnostic");
  const auto filler = [&equations](const Scalar& field, Sink<Grid> Sinks<Grid>::* which) {
    return [=, &equations] {
      Sinks<Grid> sinks;
      (sinks.*which).mean = field;
      fill(sinks, equations);
    };
  };

  const auto known = sinks_by_name<Grid>(settings.moisture.has_value());
  std::vector<std::string> names;
  for (const auto& [name, which] : known)
    model.output(names.emplace_back(name), values, filler(values, which));
  model.template average_together<Scalar>(
      names, [=, &equations](const std::vector<driver::RunningMean<Scalar>>& due) {
        Sinks<Grid> sinks;
        for (const auto& each : due)
          sinks.*known.at(each.short_name) = {each.mean, typename Grid::Real(each.share)};
        fill(sinks, equations);
      });
  if (with_pressure_levels) {
    const Scalar pressure = make_field(y.rho.space(), "pressure");
    model.pressure(pressure, filler(pressure, &Sinks<Grid>::pfull));
  }

  model.vector("ua", "va");
  for (const char* name : {"ha", "msea"}) model.extrapolate(name, Extrapolation::linear);

  for (int k = 0; k < y.tracers.size(); ++k)
    model.output(settings.species[k].variable.short_name, values,
                 [values, tracer = y.tracers[k], rho = y.rho] { assign(values, tracer / rho); });
  for (const auto& output : equations.physics().hooks().profiles) {
    if (output.fill) {
      model.output(output.short_name, values, [=, &equations] { output.fill(values, equations.present()); });
    } else {
      model.output(output.short_name, output.field);
    }
  }
  return {values, [=](const Scalar& field, std::string_view name) { filler(field, known.at(name))(); }};
}

#define MELTEMI_INSTANTIATE(Grid) \
  template ProfileSource<Grid> add_profile_outputs(driver::Model&, const Equations<Grid>&, bool);
MELTEMI_ATMOSPHERE_GRIDS(MELTEMI_INSTANTIATE)

}  // namespace meltemi::atmosphere::impl
