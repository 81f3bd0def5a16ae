#pragma once

#include <cstdint>
#include <filesystem>
#include <string>
#include <string_view>

namespace meltemi::driver::impl {

/// Of a sequence of words. A change to any single word changes it.
class Checksum {
 public:
  void add_word(std::uint64_t word) {
    value_ = (value_ ^ word) * 0x9E3779B97F4A7C15;
    value_ ^= value_ >> 32U;
  }
  /// Each byte as a word, and then a zero.
  void add_text(std::string_view text);
  /// 16 hexadecimal digits.
  [[nodiscard]] std::string text() const;

 private:
  std::uint64_t value_ = 1;
};

/// Ends a file with a line that holds the checksum of all before it. Throws MachineError.
void seal(const std::filesystem::path& path);

/// Whether a file ends with such a line, and does not match it; or is an HDF5 file that has lost more or
/// less than that line.
bool has_broken_seal(const std::filesystem::path& path);

}  // namespace meltemi::driver::impl
