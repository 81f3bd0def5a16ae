#pragma once

namespace meltemi::impl {

/// GCC's OpenMP threads spin for milliseconds as they wait, on cores that the awaited thread may need. It
/// reads that setting as the program is loaded, so this starts the program again with a shorter one, unless
/// the user has set it or bound the threads. Call it first in main().
void restart_with_short_spins(char** argv);

}  // namespace meltemi::impl
