#include <meltemi/layouts/storage/buffer.hpp>
#include <meltemi/models/radiation/column_kernel.hpp>

namespace meltemi::radiation {
namespace {

using impl::Light;

template <class Real>
class UploadedSpectrum {
 public:
  explicit UploadedSpectrum(const impl::Spectrum<Real>& spectrum)
      : gases(spectrum.gases), axes(spectrum.axes) {
    std::vector<impl::Group> groups;
    for (int b = 0; b < std::ssize(spectrum.bands); ++b) {
      const impl::Band<Real>& band = spectrum.bands[b];
      for (int term = 0; term < band.terms; term += impl::Sheet<Real>::width)
        groups.push_back({b, band.first_term + term});
    }
    view = {upload(spectrum.bands),  upload(spectrum.minors),
            upload(spectrum.tables), upload(spectrum.solar_shares),
            upload(groups),          static_cast<int>(groups.size()),
            spectrum.terms};
  }

  std::vector<std::string> gases;
  impl::Axes<Real> axes;
  impl::SpectrumView<Real> view{};

 private:
  template <class T>
  const T* upload(const std::vector<T>& table) {
    if (table.empty()) return nullptr;
    return static_cast<const T*>(
        memory_.emplace_back(meltemi::impl::upload<T>("radiation tables", table)).get());
  }

  std::vector<std::shared_ptr<const void>> memory_;
};

template <class Real>
impl::Profiles<Real> profiles_for(const UploadedSpectrum<Real>& spectrum, int cells,
                                  const impl::Arrays<Real>& arrays,
                                  const std::map<std::string, std::function<impl::Amount<Real>()>>& gases,
                                  const Options& options) {
  constexpr double square_centimetres = 1e4;
  impl::Profiles<Real> profiles{arrays.layers,
                                arrays.faces,
                                {},
                                spectrum.axes,
                                cells,
                                impl::layers_above(options.above),
                                options.with_clouds,
                                Real(square_centimetres * options.gravity * options.dry_molar_mass),
                                Real(square_centimetres * options.gravity * options.water_molar_mass)};
  profiles.gases[0].factor = 1;
  for (const auto& [name, amount] : gases) {
    const auto found = std::find(spectrum.gases.begin() + 1, spectrum.gases.end(), name);
    if (found == spectrum.gases.end()) {
      std::string message = "RRTMGP has no gas '" + name + "'. Its gases are:";
      for (const std::string& known : spectrum.gases) message += known.empty() ? "" : " " + known;
      throw InputError(message + ".");
    }
    profiles.gases[found - spectrum.gases.begin()] = amount();
  }
  return profiles;
}

}  // namespace

template <class Real>
struct Rrtmgp<Real>::OnDevice {
  UploadedSpectrum<Real> longwave, shortwave;
};

template <class Real>
Rrtmgp<Real>::Rrtmgp(Tables tables, const std::filesystem::path& folder) {
  const auto read = [tables, found = find_tables(tables, folder)](Light light) {
    return UploadedSpectrum<Real>(impl::read_spectrum<Real>(found, tables, light));
  };
  tables_ = std::make_shared<const OnDevice>(OnDevice{read(Light::longwave), read(Light::shortwave)});
}

template <class Real>
void Rrtmgp<Real>::launch(const Context& context, const Extents& extents, const impl::Arrays<Real>& arrays,
                          const std::map<std::string, std::function<impl::Amount<Real>()>>& gases,
                          const Options& options) const {
  const auto run = [&](const char* name, const auto& kernel) {
    meltemi::impl::for_each_column_team<Real>(context, name, extents, kernel.scratch_bytes(), kernel);
  };
  const std::uint32_t seed = impl::scrambled(options.seed);
  run("longwave radiation", impl::ColumnKernel<Real, Light::longwave>{
                                tables_->longwave.view,
                                profiles_for(tables_->longwave, extents.levels, arrays, gases, options),
                                arrays.boundaries,
                                arrays.longwave_up,
                                arrays.longwave_down,
                                {},
                                arrays.absorbed,
                                seed});
  run("shortwave radiation",
      impl::ColumnKernel<Real, Light::shortwave>{
          tables_->shortwave.view, profiles_for(tables_->shortwave, extents.levels, arrays, gases, options),
          arrays.boundaries, arrays.shortwave_up, arrays.shortwave_down, arrays.shortwave_direct,
          arrays.absorbed, seed});
}

template class Rrtmgp<float>;
template class Rrtmgp<double>;

}  // namespace meltemi::radiation
