#pragma once

#include <meltemi/models/driver/config/key_rows.hpp>

namespace meltemi::atmosphere::impl {

/// The key that chooses among the schemes of radiation, and what stands in for them.
inline constexpr driver::Key radiation_key = driver::impl::key_rows::built(
    "rad", "~", "B", driver::impl::key_rows::partly_built("~", "TRMM_LBA ISDAC"), "Radiation scheme");

}  // namespace meltemi::atmosphere::impl
