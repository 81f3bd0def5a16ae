#include <algorithm>
#include <array>
#include <cstdint>
#include <fstream>
#include <vector>

#include <meltemi/models/driver/netcdf/classic_header.hpp>

namespace meltemi::driver::impl {
namespace {

using Count = std::uint64_t;

Count padded(Count bytes) { return (bytes + 3) / 4 * 4; }

/// Reads the items of a header in turn. Past the end of the file, they are 0.
struct Header {
  std::ifstream file;
  Count version = 0;

  Count number(int bytes) {
    Count value = 0;
    while (bytes-- > 0) value = value << 8U | static_cast<unsigned char>(file.get());
    return file ? value : 0;
  }
  Count count() { return number(version == 5 ? 8 : 4); }
  Count offset() { return number(version == 1 ? 4 : 8); }
  Count list_length() {
    number(4);
    return count();
  }
  Count width_of_type() {
    constexpr std::array<Count, 12> widths = {0, 1, 1, 2, 4, 4, 8, 1, 2, 4, 8, 8};
    const Count type = number(4);
    return type < widths.size() ? widths[type] : 0;
  }
  void skip_values(Count width) { file.ignore(static_cast<std::streamsize>(padded(count() * width))); }
  void skip_name() { skip_values(1); }
  void skip_attributes() {
    for (Count left = list_length(); left > 0 && file; --left) {
      skip_name();
      skip_values(width_of_type());
    }
  }
};

}  // namespace

bool is_cut_short(const std::filesystem::path& path) {
  constexpr Count letters_cdf = 0x434446;
  Header header{std::ifstream(path, std::ios::binary)};
  if (header.number(3) != letters_cdf) return false;
  header.version = header.number(1);
  if (header.version != 1 && header.version != 2 && header.version != 5) return false;
  const Count records = header.count();
  std::vector<Count> lengths;
  for (Count left = header.list_length(); left > 0 && header.file; --left) {
    header.skip_name();
    lengths.push_back(header.count());
  }
  header.skip_attributes();

  Count end = 0, end_of_first_record = 0, record_bytes = 0;
  for (Count left = header.list_length(); left > 0 && header.file; --left) {
    header.skip_name();
    Count values = 1;
    bool has_records = false;
    for (Count rank = header.count(); rank > 0 && header.file; --rank) {
      const Count dimension = header.count();
      const Count length = dimension < lengths.size() ? lengths[dimension] : 1;
      has_records = has_records || length == 0;
      values *= std::max<Count>(length, 1);
    }
    header.skip_attributes();
    const Count bytes = values * header.width_of_type();
    header.count();  // The size again, but capped for large variables.
    Count& furthest = has_records ? end_of_first_record : end;
    furthest = std::max(furthest, header.offset() + bytes);
    // Records are padded unless they hold only one variable.
    if (has_records) record_bytes = record_bytes == 0 ? bytes : padded(record_bytes) + padded(bytes);
  }
  if (records > 0) end = std::max(end, end_of_first_record + (records - 1) * record_bytes);
  return !header.file || end > std::filesystem::file_size(path);
}

}  // namespace meltemi::driver::impl
