#pragma once

namespace meltemi {

/// Bytes read plus bytes written in a second by a copy too large for any cache: the yardstick for kernels.
double measure_copy_bandwidth();

}  // namespace meltemi
