#pragma once

#include <algorithm>
#include <filesystem>
#include <functional>
#include <numeric>
#include <string>
#include <vector>

#include <netcdf.h>

#include <meltemi/layouts/errors.hpp>

namespace meltemi::atmosphere::impl::elevation {

using std::size_t;

/// An open file, whose failures become InputErrors that name it.
class Source {
 public:
  explicit Source(const std::filesystem::path& path) : path_(path) {
    std::error_code error;
    if (!std::filesystem::is_regular_file(path, error))
      refuse("is not there, or is not a file. Check the path.");
    // The library would take some relative paths for addresses.
    check(nc_open(std::filesystem::canonical(path, error).c_str(), NC_NOWRITE, &id_));
  }
  ~Source() { nc_close(id_); }
  Source(const Source&) = delete;
  Source& operator=(const Source&) = delete;

  [[noreturn]] void refuse(const std::string& problem) const {
    throw InputError("The elevation file " + path_.string() + " " + problem);
  }

  [[nodiscard]] int variable_count() const {
    int count = 0;
    check(nc_inq_nvars(id_, &count));
    return count;
  }

  [[nodiscard]] std::string name(int variable) const {
    char text[NC_MAX_NAME + 1] = {};
    check(nc_inq_varname(id_, variable, text));
    return text;
  }

  [[nodiscard]] nc_type type(int variable) const {
    nc_type found = NC_NAT;
    check(nc_inq_vartype(id_, variable, &found));
    return found;
  }

  [[nodiscard]] std::vector<int> dimensions(int variable) const {
    int count = 0;
    check(nc_inq_varndims(id_, variable, &count));
    std::vector<int> found(static_cast<size_t>(count));
    check(nc_inq_vardimid(id_, variable, found.data()));
    return found;
  }

  [[nodiscard]] size_t length(int dimension) const {
    size_t found = 0;
    check(nc_inq_dimlen(id_, dimension, &found));
    return found;
  }

  [[nodiscard]] size_t size(int variable) const {
    size_t product = 1;
    for (const int dimension : dimensions(variable)) product *= length(dimension);
    return product;
  }

  /// Ones if the variable is not stored in chunks.
  [[nodiscard]] std::vector<size_t> chunk_shape(int variable) const {
    std::vector<size_t> shape(dimensions(variable).size());
    int storage = NC_CONTIGUOUS;
    check(nc_inq_var_chunking(id_, variable, &storage, shape.data()));
    if (storage != NC_CHUNKED) std::ranges::fill(shape, 1);
    return shape;
  }

  /// Whether values that were never written read as the fill value.
  [[nodiscard]] bool is_prefilled(int variable) const {
    int no_fill = 0;
    check(nc_inq_var_fill(id_, variable, &no_fill, nullptr));
    return no_fill == 0;
  }

  /// Empty if the attribute is absent.
  [[nodiscard]] std::string text(int variable, const char* attribute) const {
    nc_type kind = NC_NAT;
    size_t count = 0;
    if (nc_inq_att(id_, variable, attribute, &kind, &count) != NC_NOERR) return {};
    std::string found;
    if (kind == NC_CHAR) {
      found.resize(count);
      check(nc_get_att_text(id_, variable, attribute, found.data()));
    } else if (kind == NC_STRING && count == 1) {
      char* held = nullptr;
      check(nc_get_att_string(id_, variable, attribute, &held));
      if (held != nullptr) found = held;
      nc_free_string(1, &held);
    }
    return found.substr(0, found.find('\0'));
  }

  /// Empty if the attribute is absent.
  [[nodiscard]] std::vector<double> numbers(int variable, const char* attribute) const {
    size_t count = 0;
    if (nc_inq_attlen(id_, variable, attribute, &count) != NC_NOERR) return {};
    std::vector<double> found(count);
    if (nc_get_att_double(id_, variable, attribute, found.data()) != NC_NOERR) {
      refuse("has a " + name(variable) + ":" + attribute + " that is not a number. Correct it with ncatted.");
    }
    return found;
  }

  [[nodiscard]] double number(int variable, const char* attribute, double fallback) const {
    const auto found = numbers(variable, attribute);
    return found.empty() ? fallback : found.front();
  }

  void read(int variable, const std::vector<size_t>& start, const std::vector<size_t>& shape,
            std::vector<double>& values) const {
    values.resize(std::accumulate(shape.begin(), shape.end(), size_t{1}, std::multiplies{}));
    check(nc_get_vara_double(id_, variable, start.data(), shape.data(), values.data()));
  }

  /// Past the end of a file of the classic formats, the library reads zeros without complaint.
  void refuse_if_cut_short() const {
    int format = 0;
    check(nc_inq_format(id_, &format));
    if (format == NC_FORMAT_NETCDF4 || format == NC_FORMAT_NETCDF4_CLASSIC) return;
    size_t bytes = 0;
    for (int variable = 0; variable < variable_count(); ++variable) {
      size_t width = 0;
      check(nc_inq_type(id_, type(variable), nullptr, &width));
      bytes += width * size(variable);
    }
    if (bytes > std::filesystem::file_size(path_)) refuse("is cut short. Copy or download it again.");
  }

 private:
  void check(int status) const {
    if (status == NC_NOERR) return;
    refuse(std::string("cannot be read (") + nc_strerror(status) +
           "). If it is NetCDF, copy or download it again; if not, convert it.");
  }

  std::filesystem::path path_;
  int id_ = -1;
};

}  // namespace meltemi::atmosphere::impl::elevation
