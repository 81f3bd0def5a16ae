#include <algorithm>
#include <cmath>

#include <meltemi/models/atmosphere/cases/dephy/dephy_forcing.hpp>
#include <meltemi/models/driver/text/strings.hpp>

namespace meltemi::atmosphere::impl {
namespace {

using Numbers = std::vector<double>;
using Family = std::vector<std::string>;

// A file gives one forcing in several forms, of which the first here is taken.
const Family temperatures{"thetal", "theta", "ta"}, humidities{"qt", "qv", "rt", "rv"};

// The format's own constants.
constexpr double gas_constant = 287.05, kappa = 2.0 / 7, gravity = 9.80665;

/// Replaces each number by function(number, other). The others may be one profile, which then holds at all
/// times.
Numbers combined(Numbers numbers, const Numbers& others, double (*function)(double, double)) {
  for (std::size_t k = 0; k < numbers.size(); ++k)
    numbers[k] = function(numbers[k], others[k % others.size()]);
  return numbers;
}

Numbers forcing_pressures(const DephyFile& file) {
  return file.values(file.has("pa_forc") ? "pa_forc" : "pa");
}

/// Values or rates of a member of a family, as those of the temperature or the specific humidity.
Numbers converted(const DephyFile& file, const std::string& form, const std::string& variable,
                  const Numbers& pressures) {
  Numbers numbers = file.values(variable);
  if (form.starts_with("theta"))
    return combined(numbers, pressures,
                    [](double theta, double p) { return theta * std::pow(p / 1e5, kappa); });
  if (!form.starts_with('r')) return numbers;
  if (variable.starts_with("tn"))
    return combined(numbers, initial_humidities(file),
                    [](double rate, double q) { return rate * (1 - q) * (1 - q); });
  return combined(numbers, numbers, [](double ratio, double /*same*/) { return ratio / (1 + ratio); });
}

/// Empty if there is none.
std::string first_of(const Family& family, const std::function<bool(const std::string&)>& holds) {
  const auto found = std::ranges::find_if(family, holds);
  return found == family.end() ? "" : *found;
}

Numbers initial_values(const DephyFile& file, const Family& family) {
  const std::string form = first_of(family, [&](const std::string& name) { return file.has(name); });
  if (form.empty()) file.refuse("has no initial " + driver::impl::one_of(family) + ".");
  return converted(file, form, form, file.values("pa"));
}

Scenario::Section section_of(const DephyFile& file, const std::string& form, const std::string& variable) {
  return file.section(variable, converted(file, form, variable, forcing_pressures(file)));
}

Scenario::Section advection_of(const DephyFile& file, const Family& family) {
  const std::string form =
      first_of(family, [&](const std::string& name) { return file.number("adv_" + name) != 0; });
  return form.empty() ? nullptr : section_of(file, form, "tn" + form + "_adv");
}

Scenario::Nudging nudging_of(const DephyFile& file, const Family& family) {
  const std::string form =
      first_of(family, [&](const std::string& name) { return file.number("nudging_" + name) != 0; });
  if (form.empty()) return {};
  const Scenario::Section target = section_of(file, form, form + "_nud");
  const double time = file.number("nudging_" + form);
  if (time < 0) {
    const std::string rate =
        (file.has("nudging_constant_" + form) ? "nudging_constant_" : "nudging_coefficient_") + form;
    return {target, section_of(file, "", rate)};
  }
  double lowest = file.number("zh_nudging_" + form);
  if (const double pressure = file.number("pa_nudging_" + form); lowest == 0 && pressure > 0) {
    const Piecewise at = file.profile("pa", file.values("pa"));
    while (lowest <= file.top() && at(lowest) > pressure) lowest += std::max(1.0, file.top() / 1e5);
  }
  return {target, [=](double /*t*/, double z) { return z >= lowest ? 1 / time : 0; }};
}

void refuse_other_forcings(const DephyFile& file) {
  for (const std::string& variable : file.variables()) {
    const bool is_advection = variable.starts_with("tn") && variable.ends_with("_adv");
    if (!is_advection && !variable.ends_with("_nud")) continue;
    const std::string name =
        is_advection ? variable.substr(2, variable.size() - 6) : variable.substr(0, variable.size() - 4);
    const std::string attribute = (is_advection ? "adv_" : "nudging_") + name;
    if (name != "ua" && name != "va" &&
        std::ranges::count(temperatures, name) + std::ranges::count(humidities, name) == 0 &&
        file.number(attribute) != 0)
      file.refuse("asks for " + attribute + ", which is not built.");
  }
}

[[noreturn]] void refuse_choice(const DephyFile& file, const std::string& attribute,
                                const std::string& built) {
  file.refuse("has " + attribute + " = '" + file.text(attribute) + "', which is not built; " + built +
              " are.");
}

}  // namespace

Numbers initial_temperatures(const DephyFile& file) { return initial_values(file, temperatures); }

Numbers initial_humidities(const DephyFile& file) { return initial_values(file, humidities); }

Scenario::Forcing forcing_of(const DephyFile& file, bool with_radiation) {
  refuse_other_forcings(file);
  Scenario::Forcing forcing{.heating = advection_of(file, temperatures),
                            .moistening = advection_of(file, humidities),
                            .eastward_acceleration = advection_of(file, {"ua"}),
                            .northward_acceleration = advection_of(file, {"va"}),
                            .temperature = nudging_of(file, temperatures),
                            .humidity = nudging_of(file, humidities),
                            .eastward_wind = nudging_of(file, {"ua"}),
                            .northward_wind = nudging_of(file, {"va"})};
  if (file.number("forc_wa") != 0) {
    forcing.upward_wind = section_of(file, "", "wa");
  } else if (file.number("forc_wap") != 0) {
    const Numbers densities = combined(forcing_pressures(file), initial_temperatures(file),
                                       [](double p, double T) { return p / (gas_constant * T); });
    forcing.upward_wind =
        file.section("wap", combined(file.values("wap"), densities,
                                     [](double omega, double rho) { return -omega / (rho * gravity); }));
  }
  if (file.number("forc_geo") != 0) {
    forcing.geostrophic_eastward = section_of(file, "", "ug");
    forcing.geostrophic_northward = section_of(file, "", "vg");
  }

  const std::string radiation = file.text("radiation");
  if (radiation != "on" && radiation != "off" && radiation != "tend")
    refuse_choice(file, "radiation", "on, off and tend");
  if (radiation != "tend" || !with_radiation) return forcing;
  const std::string form =
      first_of(temperatures, [&](const std::string& name) { return file.has("tn" + name + "_rad"); });
  if (form.empty()) file.refuse("has radiation = 'tend', and no tnta_rad or tntheta_rad.");
  forcing.heating = [advection = forcing.heating, cooling = section_of(file, form, "tn" + form + "_rad")](
                        double t, double z) { return cooling(t, z) + (advection ? advection(t, z) : 0); };
  return forcing;
}

Scenario::Surface surface_of(const DephyFile& file) {
  const auto first_series = [&](const Family& names) -> Scenario::Series {
    const std::string name = first_of(names, [&](const std::string& each) { return file.has(each); });
    if (name.empty()) file.refuse("lacks the variable " + driver::impl::one_of(names) + ".");
    return file.series(name);
  };
  Scenario::Surface surface;
  const std::string heat = file.text("surface_forcing_temp");
  if (heat == "ts" || heat == "thetas") {
    surface.temperature = file.series("ts_forc");
  } else if (heat == "surface_flux" || heat == "kinematic") {
    surface.heat = {file.series(heat == "kinematic" ? "wpthetap_s" : "hfss"), heat == "kinematic"};
    surface.temperature = file.has("ts_forc") || file.has("tskin") || file.has("ts")
                              ? first_series({"ts_forc", "tskin", "ts"})
                              : always(file.profile("the temperature", initial_temperatures(file))(0));
  } else {
    refuse_choice(file, "surface_forcing_temp", "ts, surface_flux and kinematic");
  }

  const std::string water = file.text("surface_forcing_moisture");
  if (water == "surface_flux") {
    surface.water = {file.series("hfls")};
  } else if (water == "kinematic") {
    surface.water = {first_series({"wpqtp_s", "wpqvp_s", "wprtp_s", "wprvp_s"}), true};
  } else if (water == "beta") {
    surface.wetness = file.series("beta");
  } else if (water != "none" || file.text("surface_type") == "land") {
    refuse_choice(file, "surface_forcing_moisture",
                  "surface_flux, kinematic, beta, and none over water or ice,");
  }

  const std::string wind = file.text("surface_forcing_wind");
  if (wind != "z0" && wind != "ustar" && wind != "none")
    refuse_choice(file, "surface_forcing_wind", "z0, ustar and none");
  if (wind == "ustar") surface.friction_velocity = file.series("ustar");
  return surface;
}

}  // namespace meltemi::atmosphere::impl
