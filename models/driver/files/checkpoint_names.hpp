#pragma once

#include <optional>
#include <string>
#include <string_view>

#include <meltemi/models/driver/time/duration.hpp>

namespace meltemi::driver::impl {

/// day<D>.<S>.nc, for D whole days and S seconds.
std::string checkpoint_name(Duration time);

/// In seconds; nothing if the name is not a checkpoint's.
std::optional<double> time_of_checkpoint(std::string_view name);

}  // namespace meltemi::driver::impl
