#include <algorithm>
#include <array>
#include <bit>
#include <cerrno>
#include <fstream>
#include <functional>
#include <numeric>
#include <system_error>
#include <utility>

#include <fmt/format.h>
#include <netcdf.h>

#include <meltemi/layouts/errors.hpp>
#include <meltemi/models/driver/output/netcdf_file.hpp>

namespace meltemi::driver::impl {
namespace {

static_assert(NetcdfFile::global == NC_GLOBAL && NetcdfFile::unlimited == NC_UNLIMITED);

struct Slab {
  std::vector<std::size_t> start;
  std::vector<std::size_t> count;

  Slab(std::vector<std::size_t> shape, std::size_t first, std::size_t records)
      : start(shape.size()), count(std::move(shape)) {
    if (count.empty()) return;
    start.front() = first;
    count.front() = records;
  }
  [[nodiscard]] std::size_t size() const {
    return std::accumulate(count.begin(), count.end(), std::size_t{1}, std::multiplies<>());
  }
};

// Calls visit(start, count, done) for the few boxes that make up a run of values. The first dimension may
// grow.
template <class Visit>
void for_each_box(const std::vector<std::size_t>& shape, std::size_t first, std::size_t size,
                  const Visit& visit) {
  for (std::size_t done = 0; done < size;) {
    Slab box(std::vector<std::size_t>(shape.size(), 1), 0, 1);
    std::size_t rest = first + done;
    bool grows = true;
    for (std::size_t axis = shape.size(); axis-- > 0;) {
      box.start[axis] = axis > 0 ? rest % shape[axis] : rest;
      if (grows) box.count[axis] = (size - done) / box.size();
      if (axis == 0) break;
      rest /= shape[axis];
      box.count[axis] = std::min(box.count[axis], shape[axis] - box.start[axis]);
      grows = grows && box.count[axis] == shape[axis];
    }
    visit(box.start.data(), box.count.data(), done);
    done += box.size();
  }
}

}  // namespace

void NetcdfFile::start_library() { nc_initialize(); }

NetcdfFile::NetcdfFile(std::filesystem::path path, Mode mode, std::size_t record_bytes)
    : path_(std::move(path)), mode_(mode) {
  // NetCDF would take a relative path that looks like a URL for one.
  const std::string name = std::filesystem::weakly_canonical(std::filesystem::absolute(path_)).string();
  if (mode != Mode::create_classic) {
    check(mode == Mode::read ? nc_open(name.c_str(), NC_NOWRITE, &id_)
                             : nc_create(name.c_str(), NC_NETCDF4 | NC_NOCLOBBER, &id_));
    return;
  }
  // Each flush writes a whole buffer, and each buffer costs system calls.
  std::size_t buffer_bytes = std::clamp<std::size_t>(std::bit_floor(record_bytes / 16), 4096, 1U << 20U);
  check(nc__create(name.c_str(), NC_64BIT_OFFSET | NC_NOCLOBBER, 0, &buffer_bytes, &id_));
  check(nc_set_fill(id_, NC_NOFILL, nullptr));
}

NetcdfFile::~NetcdfFile() { abandon(); }

void NetcdfFile::abandon() {
  if (id_ >= 0) nc_close(std::exchange(id_, -1));
}

void NetcdfFile::close() { check(nc_close(std::exchange(id_, -1))); }

void NetcdfFile::check(int status) const {
  if (status == NC_NOERR) return;
  const int cause = errno;
  if (mode_ == Mode::read)
    throw InputError(fmt::format("{}: cannot be read{}: {}", path_.string(),
                                 status < 0 ? ", and may be damaged" : "", nc_strerror(status)));
  // NetCDF reports a lack of space as "HDF error" or "Permission denied".
  const bool is_exhausted = cause == ENOSPC || cause == EDQUOT || cause == EFBIG || cause == EMFILE;
  throw MachineError(
      fmt::format("{}: cannot be written: {}", path_.string(),
                  is_exhausted ? std::generic_category().message(cause) : nc_strerror(status)));
}

int NetcdfFile::add_dimension(const std::string& name, std::size_t size) {
  int dimension = 0;
  check(nc_def_dim(id_, name.c_str(), size, &dimension));
  return dimension;
}

int NetcdfFile::add_variable(const std::string& name, const std::vector<int>& dimensions,
                             bool single_precision) {
  int variable = 0;
  check(nc_def_var(id_, name.c_str(), single_precision ? NC_FLOAT : NC_DOUBLE,
                   static_cast<int>(dimensions.size()), dimensions.data(), &variable));
  return variable;
}

void NetcdfFile::set_attribute(int variable, const char* name, std::string_view text) {
  if (!text.empty()) check(nc_put_att_text(id_, variable, name, text.size(), text.data()));
}

void NetcdfFile::set_fill_value(int variable, double value) {
  nc_type type = NC_NAT;
  check(nc_inq_vartype(id_, variable, &type));
  check(nc_put_att_double(id_, variable, "_FillValue", type, 1, &value));
}

void NetcdfFile::end_definitions() { check(nc_enddef(id_)); }

void NetcdfFile::rename(std::filesystem::path path) {
  std::filesystem::rename(path_, path);
  path_ = std::move(path);
}

void NetcdfFile::check_size(int variable, std::size_t size) const {
  const auto sizes = shape(variable);
  if (size != Slab(sizes, 0, sizes.empty() ? 0 : sizes[0]).size())
    throw std::logic_error("A variable has the wrong size.");
}

void NetcdfFile::write(int variable, std::span<const double> values) {
  check_size(variable, values.size());
  check(nc_put_var_double(id_, variable, values.data()));
}

void NetcdfFile::write_from(int variable, std::size_t first, std::span<const double> values) {
  for_each_box(shape(variable), first, values.size(),
               [&](const auto* start, const auto* count, std::size_t done) {
                 const int status = nc_put_vara_double(id_, variable, start, count, &values[done]);
                 // A state that is blowing up can overflow single precision, which is no fault of the disk.
                 if (status != NC_ERANGE) check(status);
               });
}

void NetcdfFile::write_record(int variable, std::size_t record, std::span<const double> values) {
  if (values.size() != Slab(shape(variable), record, 1).size())
    throw std::logic_error("A record does not have the size of its grid.");
  write_from(variable, record * values.size(), values);
}

void NetcdfFile::flush() { check(nc_sync(id_)); }

std::vector<std::string> NetcdfFile::variable_names() const {
  int count = 0;
  check(nc_inq_nvars(id_, &count));
  std::vector<std::string> names;
  for (int variable = 0; variable < count; ++variable) {
    std::string name(NC_MAX_NAME + 1, '\0');
    check(nc_inq_varname(id_, variable, name.data()));
    names.push_back(name.substr(0, name.find('\0')));
  }
  return names;
}

std::string NetcdfFile::attribute(int variable, const char* name) const {
  nc_type type = NC_NAT;
  std::size_t size = 0;
  if (nc_inq_att(id_, variable, name, &type, &size) != NC_NOERR || type != NC_CHAR) return {};
  std::string text(size, '\0');
  check(nc_get_att_text(id_, variable, name, text.data()));
  return text;
}

std::optional<double> NetcdfFile::fill_value(int variable) const {
  std::size_t size = 0;
  if (nc_inq_attlen(id_, variable, "_FillValue", &size) != NC_NOERR || size != 1) return std::nullopt;
  double value = 0;
  check(nc_get_att_double(id_, variable, "_FillValue", &value));
  return value;
}

std::vector<std::size_t> NetcdfFile::shape(int variable) const {
  int rank = 0;
  check(nc_inq_varndims(id_, variable, &rank));
  std::vector<int> dimensions(static_cast<std::size_t>(rank));
  check(nc_inq_vardimid(id_, variable, dimensions.data()));
  std::vector<std::size_t> sizes(dimensions.size());
  for (std::size_t i = 0; i < sizes.size(); ++i) check(nc_inq_dimlen(id_, dimensions[i], &sizes[i]));
  return sizes;
}

std::vector<double> NetcdfFile::read_records(int variable, std::size_t first, std::size_t count) const {
  const Slab slab(shape(variable), first, count);
  std::vector<double> values(slab.size());
  check(nc_get_vara_double(id_, variable, slab.start.data(), slab.count.data(), values.data()));
  return values;
}

void NetcdfFile::read_from(int variable, std::size_t first, std::span<double> values) const {
  for_each_box(shape(variable), first, values.size(),
               [&](const auto* start, const auto* count, std::size_t done) {
                 check(nc_get_vara_double(id_, variable, start, count, &values[done]));
               });
}

bool NetcdfFile::is_classic() const {
  int format = 0;
  check(nc_inq_format(id_, &format));
  return format == NC_FORMAT_64BIT_OFFSET;
}

// The library cannot shorten a file. The format puts the count after the first 4 bytes, big end first.
void keep_first_records(const std::filesystem::path& path, std::size_t count) {
  std::fstream file(path, std::ios::in | std::ios::out | std::ios::binary);
  file.seekp(4);
  for (int shift = 24; shift >= 0; shift -= 8) file.put(static_cast<char>(count >> shift));
  file.close();
  if (!file)
    throw MachineError(path.string() + ": cannot be written: " + std::generic_category().message(errno));
}

}  // namespace meltemi::driver::impl
