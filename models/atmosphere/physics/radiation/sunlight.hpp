#pragma once

#include <meltemi/models/atmosphere/process/setup.hpp>

namespace meltemi::atmosphere::impl {

/// Over the time until radiation is next found.
template <class Number>
struct Sun {
  Number irradiance;  ///< Normal to the beam; less for the share of that time that is night.
  Number cos_zenith;  ///< Above zero.
  Number direct_albedo, diffuse_albedo;
};

/// Adds the keys, parameters and fields of the sun and the albedo to a scheme of radiation, and checks them.
void add_sunlight(Process& process);

/// Gives the function that finds the sun for the next `span` seconds.
template <class Grid>
std::function<SurfaceField<Sun<typename Grid::Real>, Grid>(const Air<Grid>&)> set_up_sunlight(
    Setup<Grid>& setup, double span);

}  // namespace meltemi::atmosphere::impl
