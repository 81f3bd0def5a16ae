#pragma once

#include <meltemi/models/driver/fields/any_field.hpp>

namespace meltemi::driver::impl {

/// A field, and what brings it up to date. Several variables may share the field.
struct FieldSource {
  std::shared_ptr<const OutputField> latest;
  std::function<void()> refresh;
};

/// Its reduction accumulates on the device, at the model's own nodes. Without a remap, values stay there.
std::unique_ptr<Probe> field_probe(FieldSource source, Reduction reduction, OutputGrid grid,
                                   OutputField::AnyRemap remap);

std::unique_ptr<Probe> number_probe(std::function<double()> compute, Reduction reduction);

}  // namespace meltemi::driver::impl
