#pragma once

#include <meltemi/models/driver/config/key_rows.hpp>

// What the schemes of vertical mixing share.
namespace meltemi::atmosphere::impl {

inline driver::Key implicit_diffusion_key() {
  using namespace driver::impl::key_rows;
  return built("implicit_diffusion", "true", "B", flag, "Step that mixing implicitly");
}

}  // namespace meltemi::atmosphere::impl
