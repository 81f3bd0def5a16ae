#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <string_view>

#include <meltemi/models/driver/output/folder.hpp>
#include <meltemi/models/driver/time/duration.hpp>

namespace meltemi::driver::impl {

/// day<D>.<S>.nc, for D whole days and S seconds.
std::string checkpoint_name(Duration time);

/// In seconds; nothing if the name is not a checkpoint's.
std::optional<double> time_of_checkpoint(std::string_view name);

/// The latest checkpoint of the most recent run that wrote one.
std::optional<std::filesystem::path> newest_checkpoint(const FolderChoice& choice);

}  // namespace meltemi::driver::impl
