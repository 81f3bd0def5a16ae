#include <algorithm>
#include <cmath>
#include <numbers>
#include <numeric>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <meltemi/models/driver/netcdf/netcdf_file.hpp>
#include <meltemi/models/radiation/spectrum.hpp>

namespace meltemi::radiation::impl {
namespace {

using Numbers = std::vector<double>;
using Shape = std::vector<std::size_t>;

constexpr double avogadro = 6.02214076e23;
// Five times what the full tables have.
constexpr std::size_t most_terms = 1280, most_contributors = 5000, most_names = 300;

/// Gives only variables of the expected shape, so that no index of a kernel can leave its table.
class TableFile {
 public:
  explicit TableFile(const std::filesystem::path& path)
      : file_(path, "The radiation table " + path.string()), names_(file_.variable_names()) {}

  [[noreturn]] void refuse(const std::string& problem) const {
    file_.refuse(problem + ". Use the files of rrtmgp-data v1.9.");
  }

  /// The length of the variable's last dimension, or of another.
  [[nodiscard]] std::size_t length(const std::string& name, std::size_t most,
                                   std::size_t from_end = 1) const {
    const Shape shape = file_.shape(find(name));
    if (shape.size() < from_end || shape[shape.size() - from_end] > most) refuse_shape(name);
    return shape[shape.size() - from_end];
  }

  [[nodiscard]] Numbers read(const std::string& name, const Shape& shape) const {
    const int variable = find(name);
    if (file_.shape(variable) != shape) refuse_shape(name);
    Numbers values;
    file_.read_box(variable, Shape(shape.size()), shape, values);
    if (!std::ranges::all_of(values, [](double value) { return std::abs(value) < 1e9; }))
      refuse("has missing or impossible values in " + name);
    return values;
  }

  [[nodiscard]] double scalar(const std::string& name) const { return read(name, {}).front(); }

  [[nodiscard]] std::vector<int> indices(const std::string& name, const Shape& shape, int least,
                                         std::size_t most) const {
    const Numbers values = read(name, shape);
    if (!std::ranges::all_of(values, [&](double x) { return x >= least && x <= static_cast<double>(most); }))
      refuse(fmt::format("has a value of {} outside {} to {}", name, least, most));
    return {values.begin(), values.end()};
  }

  [[nodiscard]] std::vector<std::string> texts(const std::string& name, std::size_t count) const {
    if (length(name, most_names, 2) != count || length(name, most_names) == 0) refuse_shape(name);
    return file_.read_texts(find(name));
  }

  [[nodiscard]] int place_of(const std::string& name, const std::vector<std::string>& list) const {
    const auto found = std::ranges::find(list, name);
    if (found == list.end()) refuse("has no " + name);
    return static_cast<int>(found - list.begin());
  }

  template <class Real>
  [[nodiscard]] Axis<Real> axis(double first, double last, int nodes) const {
    if (!std::isnormal(last - first)) refuse("has an axis without length");
    return {Real(first), Real((nodes - 1) / (last - first))};
  }

 private:
  [[nodiscard]] int find(const std::string& name) const { return place_of(name, names_); }
  [[noreturn]] void refuse_shape(const std::string& name) const {
    refuse(
        fmt::format("has {} in an unexpected shape, {}", name, fmt::join(file_.shape(find(name)), " by ")));
  }

  driver::impl::NetcdfFile file_;
  std::vector<std::string> names_;
};

template <class Real>
class GasReader {
 public:
  GasReader(const std::filesystem::path& path, Spectrum<Real>& spectrum)
      : file_(path), spectrum_(spectrum), terms_(file_.length("kmajor", most_terms)) {
    spectrum.terms = static_cast<int>(terms_);
    spectrum.gases = file_.texts("gas_names", gas_count - 1);
    spectrum.gases.insert(spectrum.gases.begin(), "");
    if (spectrum.gases[water_number] != "h2o" || spectrum.gases[ozone_number] != "o3")
      file_.refuse("has its gases in another order");
    read_axes();
    read_bands();
    read_by_pressure("kmajor", avogadro, &Band<Real>::major);
    read_minors(0, "_lower");
    read_minors(1, "_upper");
  }

  void read_emission() {
    read_by_pressure("plank_fraction", 1, &Band<Real>::planck_share);
    const Numbers radiance = file_.read("totplnk", {spectrum_.bands.size(), planck_nodes});
    auto next = radiance.begin();
    for (Band<Real>& band : spectrum_.bands) {
      for (Real& flux : band.planck) flux = Real(std::numbers::pi * *next++);
    }
  }

  void read_sunlight() {
    for (const auto& [region, name] : {std::pair{0, "rayl_lower"}, {1, "rayl_upper"}}) {
      const Numbers table = file_.read(name, {temperature_nodes, mixing_nodes, terms_});
      for (Band<Real>& band : spectrum_.bands)
        band.regions[region].rayleigh = append(table, band.first_term, band.terms, 1, avogadro);
    }
    // The mean solar cycle. The two indices count from those of the quiet sun.
    Numbers source = file_.read("solar_source_quiet", {terms_});
    for (const auto& [name, index] :
         {std::pair{"solar_source_facular", file_.scalar("mg_default") - 0.1495954},
          {"solar_source_sunspot", file_.scalar("sb_default") - 0.00066696}}) {
      const Numbers part = file_.read(name, {terms_});
      for (std::size_t term = 0; term < terms_; ++term) source[term] += index * part[term];
    }
    const double total = std::reduce(source.begin(), source.end());
    if (total <= 0) file_.refuse("has no sunlight");
    for (const double part : source) spectrum_.solar_shares.push_back(Real(part / total));
  }

 private:
  void read_axes() {
    const Numbers T = file_.read("temp_ref", {temperature_nodes});
    const Numbers p = file_.read("press_ref", {pressure_nodes});
    Axes<Real>& axes = spectrum_.axes;
    axes.temperature = file_.axis<Real>(T.front(), T.back(), temperature_nodes);
    axes.planck = file_.axis<Real>(T.front(), T.back(), planck_nodes);
    axes.log_pressure = file_.axis<Real>(std::log(p.front()), std::log(p.back()), pressure_nodes);
    axes.tropopause = Real(file_.scalar("press_ref_trop"));
    axes.least_pressure = Real(p.back());
  }

  void read_bands() {
    const std::size_t count = file_.length("bnd_limits_gpt", terms_, 2);
    const std::vector<int> limits = file_.indices("bnd_limits_gpt", {count, 2}, 1, terms_);
    const std::vector<int> keys = file_.indices("key_species", {count, 2, 2}, 0, gas_count - 1);
    const Numbers usual = file_.read("vmr_ref", {temperature_nodes, gas_count, 2});
    spectrum_.bands.resize(count);
    int next_term = 0;
    for (std::size_t b = 0; b < count; ++b) {
      Band<Real>& band = spectrum_.bands[b];
      if (limits[2 * b] != next_term + 1 || limits[2 * b + 1] <= next_term)
        file_.refuse("has bands out of order");
      band.first_term = next_term;
      next_term = limits[2 * b + 1];
      band.terms = next_term - band.first_term;
      if (band.terms > row_length) file_.refuse(fmt::format("has more than {} terms in a band", row_length));
      for (int r = 0; r < 2; ++r) {
        Region<Real>& region = band.regions[r];
        region.first_gas = keys[4 * b + 2 * r];
        region.second_gas = keys[4 * b + 2 * r + 1];
        if (region.first_gas == 0 && region.second_gas == 0) region.first_gas = region.second_gas = 2;
        for (int j = 0; j < temperature_nodes; ++j) {
          const auto of = [&](int gas) { return usual[(j * gas_count + gas) * 2 + r]; };
          region.usual_ratio[j] = Real(of(region.first_gas) / of(region.second_gas));
        }
      }
    }
    if (next_term != spectrum_.terms || next_term == 0 || next_term % row_length != 0)
      file_.refuse(fmt::format("has {} terms in its bands", next_term));
  }

  void read_by_pressure(const char* name, double factor, int Band<Real>::* start) {
    const Numbers table = file_.read(name, {temperature_nodes, pressure_nodes + 1, mixing_nodes, terms_});
    for (Band<Real>& band : spectrum_.bands)
      band.*start = append(table, band.first_term, band.terms, pressure_nodes + 1, factor);
  }

  void read_minors(int r, const std::string& suffix) {
    const std::size_t count = file_.length("kminor_start" + suffix, most_names);
    const std::size_t contributors = file_.length("kminor" + suffix, most_contributors);
    const Numbers table = file_.read("kminor" + suffix, {temperature_nodes, mixing_nodes, contributors});
    const auto starts = file_.indices("kminor_start" + suffix, {count}, 1, contributors);
    const auto limits = file_.indices("minor_limits_gpt" + suffix, {count, 2}, 1, terms_);
    const auto by_density = file_.indices("minor_scales_with_density" + suffix, {count}, 0, 1);
    const auto by_complement = file_.indices("scale_by_complement" + suffix, {count}, 0, 1);
    const auto absorbers = file_.texts("minor_gases" + suffix, count);
    const auto partners = file_.texts("scaling_gas" + suffix, count);
    const std::size_t known = file_.length("gas_minor", most_names, 2);
    const auto identifiers = file_.texts("identifier_minor", known), gases = file_.texts("gas_minor", known);

    for (Band<Real>& band : spectrum_.bands) {
      band.regions[r].first_minor = static_cast<int>(spectrum_.minors.size());
      for (std::size_t m = 0; m < count; ++m) {
        if (limits[2 * m] != band.first_term + 1) continue;
        if (starts[m] - 1 + band.terms > static_cast<int>(contributors))
          file_.refuse("has too short a kminor" + suffix);
        Minor<Real> minor{file_.place_of(gases[file_.place_of(absorbers[m], identifiers)], spectrum_.gases),
                          file_.place_of(partners[m], spectrum_.gases),
                          1,
                          0,
                          0,
                          append(table, starts[m] - 1, band.terms, 1, avogadro)};
        if (by_density[m] != 0) {
          minor.plain = 0;
          minor.base = minor.partner == 0 || by_complement[m] != 0 ? 1 : 0;
          if (minor.partner != 0) minor.slope = by_complement[m] != 0 ? -1 : 1;
        }
        spectrum_.minors.push_back(minor);
      }
      band.regions[r].last_minor = static_cast<int>(spectrum_.minors.size());
    }
  }

  /// Adds some columns of a table by (temperature, pressure, mixing, column), with the pressure first.
  int append(const Numbers& table, int first, int count, int pressures, double factor) {
    const auto start = static_cast<int>(spectrum_.tables.size());
    const std::size_t columns = table.size() / rows_at_a_pressure / pressures;
    for (int p = 0; p < pressures; ++p) {
      for (int row = 0; row < rows_at_a_pressure; ++row) {
        const int stored = (row / mixing_nodes * pressures + p) * mixing_nodes + row % mixing_nodes;
        for (int k = 0; k < row_length; ++k)
          spectrum_.tables.push_back(k < count ? Real(factor * table[stored * columns + first + k]) : 0);
      }
    }
    return start;
  }

  TableFile file_;
  Spectrum<Real>& spectrum_;
  std::size_t terms_;
};

template <class Real>
void read_clouds(const std::filesystem::path& path, Spectrum<Real>& spectrum) {
  const TableFile file(path);
  spectrum.axes.liquid_radius =
      file.axis<Real>(1e-6 * file.scalar("radliq_lwr"), 1e-6 * file.scalar("radliq_upr"), liquid_nodes);
  spectrum.axes.ice_radius =
      file.axis<Real>(0.5e-6 * file.scalar("diamice_lwr"), 0.5e-6 * file.scalar("diamice_upr"), ice_nodes);
  const auto read_phase = [&](const std::string& phase, const Shape& shape, std::size_t first, auto of_band) {
    const Numbers per_gram = file.read("ext" + phase, shape), albedo = file.read("ssa" + phase, shape),
                  asymmetry = file.read("asy" + phase, shape);
    for (Band<Real>& band : spectrum.bands) {
      for (CloudOptics<Real>& optics : band.*of_band) {
        optics = {Real(1e3 * per_gram[first]), Real(albedo[first]), Real(asymmetry[first])};
        ++first;
      }
    }
  };
  const std::size_t bands = spectrum.bands.size();
  read_phase("liq", {bands, liquid_nodes}, 0, &Band<Real>::liquid);
  read_phase("ice", {3, bands, ice_nodes}, bands * ice_nodes, &Band<Real>::ice);  // of medium roughness
}

}  // namespace

template <class Real>
Spectrum<Real> read_spectrum(const std::filesystem::path& folder, Tables tables, Light light) {
  Spectrum<Real> spectrum{};
  GasReader<Real> gases(folder / gas_file(tables, light), spectrum);
  light == Light::longwave ? gases.read_emission() : gases.read_sunlight();
  read_clouds(folder / cloud_file(light), spectrum);
  return spectrum;
}

template Spectrum<float> read_spectrum(const std::filesystem::path&, Tables, Light);
template Spectrum<double> read_spectrum(const std::filesystem::path&, Tables, Light);

}  // namespace meltemi::radiation::impl
