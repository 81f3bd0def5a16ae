#pragma once

#include <meltemi/operators/spectral/spectral.hpp>

// The horizontal Laplacian of a vector is grad_div - curl_curl, both in covariant components.
namespace meltemi::atmosphere::impl {

MELTEMI_INLINE auto grad_div(const auto& u) { return weak_grad(div(u)); }

MELTEMI_INLINE auto curl_curl(const auto& u) { return covariant(weak_curl(curl(u))); }

}  // namespace meltemi::atmosphere::impl
