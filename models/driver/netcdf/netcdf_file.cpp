#include <algorithm>
#include <array>
#include <bit>
#include <cerrno>
#include <cstdint>
#include <fstream>
#include <functional>
#include <mutex>
#include <numeric>
#include <system_error>
#include <type_traits>
#include <utility>

#include <dlfcn.h>
#include <fmt/format.h>
#include <netcdf.h>

#include <meltemi/layouts/errors.hpp>
#include <meltemi/models/driver/netcdf/classic_header.hpp>
#include <meltemi/models/driver/netcdf/netcdf_file.hpp>

namespace meltemi::driver::impl {
namespace {

static_assert(NetcdfFile::global == NC_GLOBAL && NetcdfFile::unlimited == NC_UNLIMITED);

constinit std::mutex library_mutex;

// NetCDF stops HDF5 from printing the errors that it expects, but only on the thread that started it. HDF5 is
// NetCDF's dependency and not ours, so its function is looked up by name.
void silence_hdf5_on_this_thread() {
  thread_local bool is_silent = false;
  if (std::exchange(is_silent, true)) return;
  using SetErrorPrinter = int (*)(std::int64_t stack, void* printer, void* data);
  if (void* const found = dlsym(RTLD_DEFAULT, "H5Eset_auto2"))
    reinterpret_cast<SetErrorPrinter>(found)(0, nullptr, nullptr);
}

template <class... Parameters>
int locked(int (*function)(Parameters...), std::type_identity_t<Parameters>... arguments) {
  const std::lock_guard lock(library_mutex);
  silence_hdf5_on_this_thread();
  return function(arguments...);
}

std::string reason_for(int status) {
  const std::lock_guard lock(library_mutex);
  return nc_strerror(status);
}

std::size_t product(const std::vector<std::size_t>& sizes) {
  return std::accumulate(sizes.begin(), sizes.end(), std::size_t{1}, std::multiplies<>());
}

// NetCDF would take a relative path that looks like a URL for one.
std::string library_name(const std::filesystem::path& path) {
  return std::filesystem::weakly_canonical(std::filesystem::absolute(path)).string();
}

struct Slab {
  std::vector<std::size_t> start;
  std::vector<std::size_t> count;

  Slab(std::vector<std::size_t> shape, std::size_t first, std::size_t records)
      : start(shape.size()), count(std::move(shape)) {
    if (count.empty()) return;
    start.front() = first;
    count.front() = records;
  }
  [[nodiscard]] std::size_t size() const { return product(count); }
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

void NetcdfFile::start_library() { locked(nc_initialize); }

NetcdfFile::NetcdfFile(std::filesystem::path path, Mode mode, std::size_t record_bytes)
    : path_(std::move(path)), mode_(mode) {
  const std::string name = library_name(path_);
  if (mode != Mode::create_classic) {
    check(mode == Mode::read ? locked(nc_open, name.c_str(), NC_NOWRITE, &id_)
                             : locked(nc_create, name.c_str(), NC_NETCDF4 | NC_NOCLOBBER, &id_));
    return;
  }
  // Each flush writes a whole buffer, and each buffer costs system calls.
  std::size_t buffer_bytes = std::clamp<std::size_t>(std::bit_floor(record_bytes / 16), 4096, 1U << 20U);
  check(locked(nc__create, name.c_str(), NC_64BIT_OFFSET | NC_NOCLOBBER, 0, &buffer_bytes, &id_));
  check(locked(nc_set_fill, id_, NC_NOFILL, nullptr));
}

NetcdfFile::NetcdfFile(std::filesystem::path path, std::string title)
    : path_(std::move(path)), title_(std::move(title)), mode_(Mode::read) {
  std::error_code error;
  if (!std::filesystem::is_regular_file(path_, error))
    refuse("is not there, or is not a file. Check the path.");
  if (is_cut_short(path_)) refuse("is cut short. Copy or download it again.");
  check(locked(nc_open, library_name(path_).c_str(), NC_NOWRITE, &id_));
}

NetcdfFile::~NetcdfFile() { abandon(); }

void NetcdfFile::abandon() {
  if (id_ >= 0) locked(nc_close, std::exchange(id_, -1));
}

void NetcdfFile::close() { check(locked(nc_close, std::exchange(id_, -1))); }

void NetcdfFile::check(int status) const {
  if (status == NC_NOERR) return;
  const int cause = errno;
  const std::string reason = reason_for(status);
  if (!title_.empty())
    refuse("cannot be read (" + reason +
           "). If it is NetCDF, copy or download it again; if not, convert it.");
  if (mode_ == Mode::read)
    refuse(fmt::format("cannot be read{}: {}", status < 0 ? ", and may be damaged" : "", reason));
  // NetCDF reports a lack of space as "HDF error" or "Permission denied".
  const bool is_exhausted = cause == ENOSPC || cause == EDQUOT || cause == EFBIG || cause == EMFILE;
  throw MachineError(fmt::format("{}: cannot be written: {}", path_.string(),
                                 is_exhausted ? std::generic_category().message(cause) : reason));
}

int NetcdfFile::add_dimension(const std::string& name, std::size_t size) {
  int dimension = 0;
  check(locked(nc_def_dim, id_, name.c_str(), size, &dimension));
  return dimension;
}

int NetcdfFile::add_variable(const std::string& name, const std::vector<int>& dimensions,
                             bool single_precision) {
  int variable = 0;
  check(locked(nc_def_var, id_, name.c_str(), single_precision ? NC_FLOAT : NC_DOUBLE,
               static_cast<int>(dimensions.size()), dimensions.data(), &variable));
  return variable;
}

void NetcdfFile::set_attribute(int variable, const char* name, std::string_view text) {
  if (!text.empty()) check(locked(nc_put_att_text, id_, variable, name, text.size(), text.data()));
}

void NetcdfFile::set_fill_value(int variable, double value) {
  check(locked(nc_put_att_double, id_, variable, "_FillValue", type(variable), 1, &value));
}

void NetcdfFile::copy_attributes(int variable, const NetcdfFile& from, int its_variable) {
  int count = 0;
  from.check(locked(nc_inq_varnatts, from.id_, its_variable, &count));
  for (int k = 0; k < count; ++k) {
    std::array<char, NC_MAX_NAME + 1> attribute{};
    from.check(locked(nc_inq_attname, from.id_, its_variable, k, attribute.data()));
    check(locked(nc_copy_att, from.id_, its_variable, attribute.data(), id_, variable));
  }
}

void NetcdfFile::deflate(int variable, int level, const std::vector<std::size_t>& chunk) {
  check(locked(nc_def_var_chunking, id_, variable, NC_CHUNKED, chunk.data()));
  check(locked(nc_def_var_deflate, id_, variable, 1, 1, level));
}

void NetcdfFile::end_definitions() { check(locked(nc_enddef, id_)); }

void NetcdfFile::rename(std::filesystem::path path) {
  std::filesystem::rename(path_, path);
  path_ = std::move(path);
}

void NetcdfFile::write(int variable, std::span<const double> values) {
  if (values.size() != size(variable)) throw std::logic_error("A variable has the wrong size.");
  check(locked(nc_put_var_double, id_, variable, values.data()));
}

void NetcdfFile::write_from(int variable, std::size_t first, std::span<const double> values) {
  for_each_box(shape(variable), first, values.size(),
               [&](const auto* start, const auto* count, std::size_t done) {
                 const int status = locked(nc_put_vara_double, id_, variable, start, count, &values[done]);
                 // A state that is blowing up can overflow single precision, which is no fault of the disk.
                 if (status != NC_ERANGE) check(status);
               });
}

void NetcdfFile::write_record(int variable, std::size_t record, std::span<const double> values) {
  if (values.size() != Slab(shape(variable), record, 1).size())
    throw std::logic_error("A record does not have the size of its grid.");
  write_from(variable, record * values.size(), values);
}

void NetcdfFile::flush() { check(locked(nc_sync, id_)); }

void NetcdfFile::refuse(const std::string& problem) const {
  throw InputError((title_.empty() ? path_.string() + ":" : title_) + " " + problem);
}

int NetcdfFile::variable_count() const {
  int count = 0;
  check(locked(nc_inq_nvars, id_, &count));
  return count;
}

std::string NetcdfFile::name(int variable) const {
  std::array<char, NC_MAX_NAME + 1> text{};
  check(locked(nc_inq_varname, id_, variable, text.data()));
  return text.data();
}

std::vector<std::string> NetcdfFile::variable_names() const {
  std::vector<std::string> names(static_cast<std::size_t>(variable_count()));
  for (std::size_t i = 0; i < names.size(); ++i) names[i] = name(static_cast<int>(i));
  return names;
}

std::string NetcdfFile::attribute(int variable, const char* name) const {
  nc_type kind = NC_NAT;
  std::size_t count = 0;
  if (locked(nc_inq_att, id_, variable, name, &kind, &count) != NC_NOERR) return {};
  std::string text;
  if (kind == NC_CHAR) {
    text.resize(count);
    check(locked(nc_get_att_text, id_, variable, name, text.data()));
  } else if (kind == NC_STRING && count == 1) {
    char* held = nullptr;
    check(locked(nc_get_att_string, id_, variable, name, &held));
    if (held != nullptr) text = held;
    locked(nc_free_string, count, &held);
  }
  return text.substr(0, text.find('\0'));
}

std::vector<double> NetcdfFile::numbers(int variable, const char* attribute) const {
  std::size_t count = 0;
  if (locked(nc_inq_attlen, id_, variable, attribute, &count) != NC_NOERR) return {};
  std::vector<double> found(count);
  if (locked(nc_get_att_double, id_, variable, attribute, found.data()) != NC_NOERR)
    refuse("has a " + name(variable) + ":" + attribute + " that is not a number. Correct it with ncatted.");
  return found;
}

double NetcdfFile::number(int variable, const char* attribute, double fallback) const {
  const auto found = numbers(variable, attribute);
  return found.empty() ? fallback : found.front();
}

std::optional<double> NetcdfFile::fill_value(int variable) const {
  const auto found = numbers(variable, "_FillValue");
  return found.size() == 1 ? std::optional(found.front()) : std::nullopt;
}

bool NetcdfFile::is_prefilled(int variable) const {
  int no_fill = 0;
  check(locked(nc_inq_var_fill, id_, variable, &no_fill, nullptr));
  return no_fill == 0;
}

int NetcdfFile::type(int variable) const {
  nc_type found = NC_NAT;
  check(locked(nc_inq_vartype, id_, variable, &found));
  return found;
}

std::vector<int> NetcdfFile::dimensions(int variable) const {
  int rank = 0;
  check(locked(nc_inq_varndims, id_, variable, &rank));
  std::vector<int> found(static_cast<std::size_t>(rank));
  check(locked(nc_inq_vardimid, id_, variable, found.data()));
  return found;
}

std::string NetcdfFile::dimension_name(int dimension) const {
  std::array<char, NC_MAX_NAME + 1> text{};
  check(locked(nc_inq_dimname, id_, dimension, text.data()));
  return text.data();
}

std::vector<std::size_t> NetcdfFile::shape(int variable) const {
  const std::vector<int> ids = dimensions(variable);
  std::vector<std::size_t> sizes(ids.size());
  for (std::size_t i = 0; i < sizes.size(); ++i) check(locked(nc_inq_dimlen, id_, ids[i], &sizes[i]));
  return sizes;
}

std::size_t NetcdfFile::size(int variable) const { return product(shape(variable)); }

std::vector<std::size_t> NetcdfFile::chunk_shape(int variable) const {
  std::vector<std::size_t> sizes(dimensions(variable).size());
  int storage = NC_CONTIGUOUS;
  check(locked(nc_inq_var_chunking, id_, variable, &storage, sizes.data()));
  if (storage != NC_CHUNKED) std::ranges::fill(sizes, 1);
  return sizes;
}

void NetcdfFile::read_box(int variable, const std::vector<std::size_t>& start,
                          const std::vector<std::size_t>& count, std::vector<double>& values) const {
  values.resize(product(count));
  check(locked(nc_get_vara_double, id_, variable, start.data(), count.data(), values.data()));
}

std::vector<double> NetcdfFile::read_records(int variable, std::size_t first, std::size_t count) const {
  const Slab slab(shape(variable), first, count);
  std::vector<double> values;
  read_box(variable, slab.start, slab.count, values);
  return values;
}

std::vector<std::string> NetcdfFile::read_texts(int variable) const {
  const std::vector<std::size_t> sizes = shape(variable);
  if (sizes.size() != 2 || type(variable) != NC_CHAR)
    refuse("has no list of names in " + name(variable) + ".");
  std::string all(product(sizes), ' ');
  check(locked(nc_get_var_text, id_, variable, all.data()));
  std::vector<std::string> rows;
  for (std::size_t first = 0; first < all.size(); first += sizes[1])
    rows.push_back(
        all.substr(first, std::min(sizes[1], all.find_first_of(std::string_view(" \0", 2), first) - first)));
  return rows;
}

void NetcdfFile::read_from(int variable, std::size_t first, std::span<double> values) const {
  for_each_box(shape(variable), first, values.size(),
               [&](const auto* start, const auto* count, std::size_t done) {
                 check(locked(nc_get_vara_double, id_, variable, start, count, &values[done]));
               });
}

bool NetcdfFile::is_classic() const {
  int format = 0;
  check(locked(nc_inq_format, id_, &format));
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
