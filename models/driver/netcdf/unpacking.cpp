#include <array>
#include <cmath>

#include <netcdf.h>

#include <meltemi/models/driver/netcdf/unpacking.hpp>
#include <meltemi/models/driver/text/strings.hpp>

namespace meltemi::driver::impl {
namespace {

struct Storage {
  nc_type type;
  double default_fill;
  int bits = 0;  ///< Of an integer.
  bool is_signed = true;
};

constexpr auto storages = std::to_array<Storage>({{NC_BYTE, NC_FILL_BYTE, 8},
                                                  {NC_SHORT, NC_FILL_SHORT, 16},
                                                  {NC_INT, NC_FILL_INT, 32},
                                                  {NC_INT64, static_cast<double>(NC_FILL_INT64), 64},
                                                  {NC_UBYTE, NC_FILL_UBYTE, 8, false},
                                                  {NC_USHORT, NC_FILL_USHORT, 16, false},
                                                  {NC_UINT, NC_FILL_UINT, 32, false},
                                                  {NC_UINT64, static_cast<double>(NC_FILL_UINT64), 64, false},
                                                  {NC_FLOAT, NC_FILL_FLOAT},
                                                  {NC_DOUBLE, NC_FILL_DOUBLE}});

}  // namespace

Unpacking::Unpacking(const NetcdfFile& file, int variable)
    : scale_(file.number(variable, "scale_factor", 1)),
      offset_(file.number(variable, "add_offset", 0)),
      missing_(file.numbers(variable, "missing_value")) {
  const auto storage = std::ranges::find(storages, file.type(variable), &Storage::type);
  if (storage == storages.end()) file.refuse("has no numbers in " + file.name(variable) + ".");
  const bool is_integer = storage->bits > 0;
  const double count = std::ldexp(1, storage->bits);
  if (is_integer && storage->is_signed && lower_case(file.attribute(variable, "_Unsigned")) == "true")
    wrap_ = count;
  const auto as_stored = [&](double number) -> double {
    // Files often describe single-precision data with double-precision attributes.
    if (storage->type == NC_FLOAT) return static_cast<float>(number);
    return number < 0 ? number + wrap_ : number;
  };

  if (const auto fill = file.numbers(variable, "_FillValue"); !fill.empty()) {
    missing_.push_back(fill.front());
  } else if (wrap_ == 0 && (storage->bits != 8 || file.is_prefilled(variable))) {
    missing_.push_back(storage->default_fill);
  }
  std::ranges::transform(missing_, missing_.begin(), as_stored);

  std::array<std::optional<double>, 2> bounds;
  if (const auto range = file.numbers(variable, "valid_range"); range.size() == 2) {
    bounds = {range[0], range[1]};
  } else {
    if (const auto least = file.numbers(variable, "valid_min"); !least.empty()) bounds[0] = least.front();
    if (const auto most = file.numbers(variable, "valid_max"); !most.empty()) bounds[1] = most.front();
  }
  // Bounds apply before unpacking, but some archives give ones that no stored number could equal.
  bounds_are_unpacked_ =
      is_integer && std::ranges::any_of(bounds, [&](const auto& bound) {
        return bound && (*bound != std::round(*bound) || *bound < (storage->is_signed ? -count / 2 : 0) ||
                         *bound >= (storage->is_signed && wrap_ == 0 ? count / 2 : count));
      });
  if (bounds[0]) least_ = bounds_are_unpacked_ ? *bounds[0] : as_stored(*bounds[0]);
  if (bounds[1]) most_ = bounds_are_unpacked_ ? *bounds[1] : as_stored(*bounds[1]);
}

}  // namespace meltemi::driver::impl
