#include <algorithm>
#include <bit>
#include <fstream>
#include <vector>

#include <fmt/core.h>

#include <meltemi/models/driver/checkpoints/checksum.hpp>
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
  // Either half shows that there was a seal, should the damage have hit the other.
  const bool was_sealed =
      end.find("\nmeltemi") != std::string::npos || end.find(" seal: ") != std::string::npos;
  return was_sealed && end != seal_of(path, fs::file_size(path) - seal_size);
}

}  // namespace meltemi::driver::impl
