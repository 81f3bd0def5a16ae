#include <meltemi/layouts/errors.hpp>
#include <meltemi/models/atmosphere/data/quantities.hpp>
#include <meltemi/models/atmosphere/data/surface_files.hpp>
#include <meltemi/models/driver/config/key_rows.hpp>

namespace meltemi::atmosphere::impl {
namespace {

Quantity quantity_of(SurfaceData which) {
  const SurfaceQuantities known;
  return std::array{known.sea_temperature, known.sea_ice, known.land_mask,
                    known.ocean_heating}[static_cast<int>(which)];
}

}  // namespace

std::string key_of(SurfaceData which) { return std::string(quantity_of(which).name) + "_file"; }

std::optional<SurfaceSource> surface_source(const driver::Config& config, SurfaceData which) {
  if (config.text(key_of(which)).empty()) return std::nullopt;
  const DataSource found = DataFiles(config, key_of(which), "surface_variables", SurfaceQuantities::names)
                               .require(quantity_of(which));
  if (found.constant) throw InputError("surface_variables takes names and units, and no values.");
  const std::string& cyclic = config.text("cyclic_surface");
  return SurfaceSource{
      {.file = found.file,
       .variable = found.variable,
       .sampling = which == SurfaceData::land_mask ? driver::Sampling::nearest : driver::Sampling::bilinear,
       .start_date = config.text("start_date"),
       .cyclic = found.records > 1 && (cyclic == "auto" ? found.records == 12 : cyclic == "true"),
       .fills_gaps = true},
      found.unit};
}

void check_surface_file(driver::Config& config, SurfaceData which) {
  checking(config, key_of(which), [&] {
    const auto found = surface_source(config, which);
    if (!found) return;
    const driver::impl::LonLatVariable variable(found->source, survey_places());
    for (const char* end : {"t_start", "t_end"})
      static_cast<void>(variable.bracket(driver::seconds(config.duration(end))));
  });
}

std::vector<driver::Key> surface_file_keys() {
  using namespace driver::impl::key_rows;
  // clang-format off
  return {
    built("surface_variables", "~", "", anything, "The names or units of the variables in the files of the surface, where they are not found"),
    built("cyclic_surface", "auto", "", partly_built("auto true false", "", "yes=true no=false"), "Whether their records repeat each year; with `auto`, those of a file that has 12"),
  };
  // clang-format on
}

}  // namespace meltemi::atmosphere::impl
