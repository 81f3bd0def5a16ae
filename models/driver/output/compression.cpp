#include <algorithm>
#include <limits>
#include <map>

#include <netcdf.h>

#include <meltemi/models/driver/files/folder.hpp>
#include <meltemi/models/driver/interface/portion.hpp>
#include <meltemi/models/driver/netcdf/netcdf_file.hpp>
#include <meltemi/models/driver/output/compression.hpp>

namespace meltemi::driver::impl {
namespace {

/// Whole rows and levels of one record, as far as they fit in a piece.
std::vector<std::size_t> chunk_for(std::vector<std::size_t> shape) {
  shape.front() = 1;
  std::size_t most = piece_size;
  for (auto size = shape.rbegin(); size != shape.rend(); ++size) {
    *size = std::min(*size, most);
    most /= *size;
  }
  return shape;
}

}  // namespace

void copy_deflated(const std::filesystem::path& from, const std::filesystem::path& to, int level,
                   std::size_t records) {
  constexpr int time = 0;  // The first dimension of such a file.
  const NetcdfFile source(from, NetcdfFile::Mode::read);
  NetcdfFile copy(to, NetcdfFile::Mode::create);
  copy.copy_attributes(NetcdfFile::global, source, NetcdfFile::global);
  std::map<int, int> copied;
  for (int variable = 0; variable < source.variable_count(); ++variable) {
    std::vector<int> dimensions = source.dimensions(variable);
    const std::vector<std::size_t> shape = source.shape(variable);
    std::size_t size = source.size(variable);
    if (!dimensions.empty() && dimensions.front() == time)
      size = size / shape.front() * std::min(records, shape.front());
    for (std::size_t k = 0; k < dimensions.size(); ++k) {
      int& id = dimensions[k];
      if (!copied.contains(id))
        copied[id] =
            copy.add_dimension(source.dimension_name(id), id == time ? NetcdfFile::unlimited : shape[k]);
      id = copied[id];
    }
    copy.add_variable(source.name(variable), dimensions, source.type(variable) == NC_FLOAT);
    copy.copy_attributes(variable, source, variable);
    if (shape.size() > 1 && size > 1000 * shape.front()) copy.deflate(variable, level, chunk_for(shape));
    for (std::size_t first = 0; first < size; first += piece_size) {
      std::vector<double> piece(std::min(piece_size, size - first));
      source.read_from(variable, first, piece);
      copy.write_from(variable, first, piece);
    }
  }
  copy.close();
}

void compress_series(const std::filesystem::path& path, int level) {
  write_whole(path, [&](const std::filesystem::path& partial) {
    copy_deflated(path, partial, level, std::numeric_limits<std::size_t>::max());
  });
}

}  // namespace meltemi::driver::impl
