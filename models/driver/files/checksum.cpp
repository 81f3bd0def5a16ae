#include <algorithm>
#include <bit>
#include <cstring>
#include <fstream>
#include <vector>

#include <fmt/format.h>

#include <meltemi/models/driver/files/checksum.hpp>
#include <meltemi/models/driver/text/text_file.hpp>

namespace meltemi::driver::impl {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view seal_start = "\nmeltemi seal: ";
constexpr std::size_t seal_size = seal_start.size() + 17;

std::string seal_of(const fs::path& path, std::uintmax_t bytes) {
  static_assert(std::endian::native == std::endian::little,
                "The format reads a file as little-endian words.");
  std::ifstream file(path, std::ios::binary);
  Checksum sum;
  while (bytes > 0) {
    const std::size_t count = std::min<std::uintmax_t>(bytes, 1U << 16U);
    std::vector<std::uint64_t> words((count + 7) / 8);
    file.read(reinterpret_cast<char*>(words.data()), static_cast<std::streamsize>(count));
    for (const std::uint64_t word : words) sum.add_word(word);
    bytes -= count;
  }
  return fmt::format("{}{}\n", seal_start, sum.text());
}

// From version 2 on, the first block of an HDF5 file says where the file ends.
bool contradicts_own_size(const fs::path& path) {
  std::string start(36, '\0');
  std::ifstream(path, std::ios::binary).read(start.data(), std::ssize(start));
  std::uint64_t size = 0;
  std::memcpy(&size, &start[28], sizeof(size));
  return start.starts_with("\x89HDF") && start[8] >= 2 && size != fs::file_size(path);
}

}  // namespace

void Checksum::add_text(std::string_view text) {
  for (const char letter : text) add_word(static_cast<unsigned char>(letter));
  add_word(0);
}

std::string Checksum::text() const { return fmt::format("{:016x}", value_); }

void seal(const fs::path& path) { write_text_file(path, seal_of(path, fs::file_size(path)), true); }

bool has_broken_seal(const fs::path& path) {
  std::ifstream file(path, std::ios::binary);
  std::string end(seal_size, '\0');
  file.seekg(-std::ssize(end), std::ios::end).read(end.data(), std::ssize(end));
  if (!end.starts_with(seal_start)) return contradicts_own_size(path);
  return end != seal_of(path, fs::file_size(path) - seal_size);
}

}  // namespace meltemi::driver::impl
