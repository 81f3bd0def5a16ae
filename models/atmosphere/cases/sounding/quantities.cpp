#include <algorithm>
#include <array>
#include <numbers>
#include <utility>

#include <meltemi/models/atmosphere/cases/sounding/quantities.hpp>
#include <meltemi/models/atmosphere/cases/sounding/text.hpp>
#include <meltemi/models/driver/text/strings.hpp>

namespace meltemi::atmosphere::impl::sounding_file {
namespace {

using driver::impl::replace_all;
using driver::impl::words;

constexpr auto units = std::to_array<Unit>({
    {"m", "m gpm meter meters metre metres"},
    {"km", "km kilometers kilometres", 1000},
    {"ft", "ft feet foot", 0.3048},
    {"K", "k degk kelvin"},
    {"C", "c degc degreec degreesc celsius degreecelsius degreescelsius", 1, 273.15},
    {"F", "f degf degreef degreesf fahrenheit", 5.0 / 9, 273.15 - 32 * 5.0 / 9},
    {"Pa", "pa pascal"},
    {"hPa", "hpa mb mbar millibar millibars hectopascal", 100},
    {"kPa", "kpa", 1000},
    {"kg/kg", "kgkg gg 1"},
    {"g/kg", "gkg", 1e-3},
    {"%", "% percent pct"},
    {"fraction", "fraction 1 01", 100},
    {"m/s", "ms mps msec"},
    {"kt", "kt kts kn knt knot knots", 1852.0 / 3600},
    {"km/h", "kmh kph kmhr", 1 / 3.6},
    {"mph", "mph", 0.44704},
    {"deg", "deg degree degrees"},
    {"rad", "rad radians", 180 / std::numbers::pi},
});

constexpr const char *temperatures = "K C F", *ratios = "kg/kg g/kg", *speeds = "m/s kt km/h mph";
constexpr std::array<Description, quantity_count> descriptions{{
    {"z", "z h height heights hght hgt altitude alt geopotentialheight gph zg", "m km ft", -1e4, 1e6},
    {"T", "t temp temperature airtemperature ta tair tmp tdry", temperatures, 100, 2500, "C"},
    {"theta", "theta th thta thetaa pottemp potentialtemperature airpotentialtemperature", temperatures, 100,
     1e7, "C"},
    {"p", "p pres press pressure airpressure pfull", "Pa hPa kPa", 1e-12, 1e8},
    {"q", "q hus shum spfh sphum specifichumidity humidity", ratios, 0, 0.1, "g/kg"},
    {"mixing_ratio", "mixingratio r w mr mixr qv qvapor watervapormixingratio humiditymixingratio", ratios, 0,
     0.11, "g/kg"},
    {"dew_point", "dewpoint td tdew dp dpt dwp dwpt dewpt dewpointtemp dewpointtemperature", temperatures,
     100, 400, "C"},
    {"RH", "rh r relh relhum hur relativehumidity humidity", "% fraction", 0, 120},
    {"u", "u ua uwind uwnd windu ucomp eastwardwind zonalwind ucomponentofwind", speeds, -500, 500},
    {"v", "v va vwind vwnd windv vcomp northwardwind meridionalwind vcomponentofwind", speeds, -500, 500},
    {"wind_speed", "windspeed speed spd sped wspd ws ff", speeds, 0, 500},
    {"wind_direction", "winddirection winddir direction dir drct wdir wd dd windfromdirection", "deg rad", 0,
     360},
}};

bool lists(const char* spellings, const std::string& word) {
  return std::ranges::count(words(spellings), word) > 0;
}

const Unit& unit_named(std::string_view name) { return *std::ranges::find(units, name, &Unit::name); }

}  // namespace

const Description& describe(Quantity quantity) { return descriptions.at(quantity); }

const Unit& usual_unit(Quantity quantity) { return unit_named(words(describe(quantity).units).front()); }

const Unit* find_unit(Quantity quantity, std::string_view text) {
  const std::string spelling = plain(text);
  for (const std::string& name : words(describe(quantity).units)) {
    if (lists(unit_named(name).spellings, spelling)) return &unit_named(name);
  }
  return nullptr;
}

bool is_unit(std::string_view text) {
  const std::string spelling = plain(text);
  return std::ranges::any_of(units, [&](const Unit& unit) { return lists(unit.spellings, spelling); });
}

std::string list_units(Quantity quantity) { return driver::impl::one_of(words(describe(quantity).units)); }

std::string plain(std::string_view text) {
  // The lone byte B0 is the degree sign as Excel saves it on Windows.
  constexpr std::array<std::array<const char*, 2>, 14> signs{{{"°", "deg"},
                                                              {"º", "deg"},
                                                              {"\xB0", "deg"},
                                                              {"℃", "c"},
                                                              {"θ", "theta"},
                                                              {"（", ""},
                                                              {"）", ""},
                                                              {"·", ""},
                                                              {"⁻¹", ""},
                                                              {" in ", ""},
                                                              {"amsl", ""},
                                                              {"msl", ""},
                                                              {"asl", ""},
                                                              {"agl", ""}}};
  std::string result = driver::impl::lower_case(text);
  std::erase_if(result, [](char c) { return c == '^' || c == '*' || c == '{' || c == '}'; });
  if (result.find("0-1") == std::string::npos) result = replace_all(result, "-1", "");
  for (const auto& [from, to] : signs) result = replace_all(result, from, to);
  std::erase_if(result,
                [](char c) { return std::string_view(" _-.,:=/()[]\"'").find(c) != std::string::npos; });
  return result;
}

Column column_titled(std::string_view title) {
  std::string spelling = plain(title);
  if (spelling.starts_with("sknt")) spelling = spelling == "sknt" ? "speedkt" : "speed" + spelling.substr(4);
  // Without the unit of a mixing ratio, this is the upward wind.
  if (spelling == "w") return {std::string(title)};
  for (std::size_t k = 0; k < quantity_count; ++k) {
    const auto quantity = static_cast<Quantity>(k);
    for (const std::string& name : words(describe(quantity).spellings)) {
      if (!spelling.starts_with(name)) continue;
      const Unit* const unit = find_unit(quantity, spelling.substr(name.size()));
      if (unit != nullptr || spelling == name) return {std::string(title), quantity, unit};
    }
  }
  return {std::string(title)};
}

std::optional<Quantity> resembled(std::string_view title) {
  for (const char* marks : {"([", "([ _/"}) {
    if (const auto quantity = column_titled(title.substr(0, title.find_first_of(marks))).quantity)
      return quantity;
  }
  const std::string spelling = plain(title);
  if (spelling.find("vertical") != std::string::npos || spelling.find("upward") != std::string::npos)
    return {};
  for (const auto& [part, quantity] : {std::pair{"humid", q},
                                       {"vapo", q},
                                       {"mixing", mixing_ratio},
                                       {"dew", dew_point},
                                       {"wind", wind_speed}}) {
    if (spelling.find(part) != std::string::npos) return quantity;
  }
  return {};
}

}  // namespace meltemi::atmosphere::impl::sounding_file
