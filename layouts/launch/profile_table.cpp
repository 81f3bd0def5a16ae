#include <algorithm>
#include <iomanip>
#include <sstream>

#include <meltemi/layouts/launch/profile_table.hpp>

namespace meltemi {

std::string profile_table(std::vector<KernelProfile> kernels, double copy_bandwidth) {
  std::ranges::sort(kernels, std::greater{}, &KernelProfile::seconds);
  double total = 0;
  for (const KernelProfile& kernel : kernels) total += kernel.seconds;

  std::ostringstream text;
  text << std::fixed << std::setprecision(1) << "A copy moves " << copy_bandwidth / 1e9
       << " GB/s. Bytes count each input and output once; times include a wait for each launch.\n"
       << std::left << std::setw(36) << "kernel" << std::right
       << "  launches  us/launch    time     GB/s  of copy\n";
  for (const KernelProfile& kernel : kernels) {
    const double bandwidth = kernel.bytes / kernel.seconds;
    text << std::left << std::setw(36) << kernel.name << std::right << std::setw(10) << kernel.launches
         << std::setw(11) << 1e6 * kernel.seconds / static_cast<double>(kernel.launches) << std::setw(7)
         << 100 * kernel.seconds / total << '%' << std::setw(9) << bandwidth / 1e9 << std::setw(8)
         << 100 * bandwidth / copy_bandwidth << "%\n";
  }
  return text.str();
}

}  // namespace meltemi
