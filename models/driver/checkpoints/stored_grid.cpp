#include <meltemi/models/driver/checkpoints/checkpoint_file.hpp>
#include <meltemi/models/driver/checkpoints/stored_grid.hpp>

namespace meltemi::driver::impl {
namespace {

std::optional<std::vector<double>> stored_heights(const Checkpoint& checkpoint, const char* label,
                                                  const Portion& own) {
  if (checkpoint.size_of(label) != own.layer) return {};
  std::vector<double> heights(own.count);
  Saved item = Saved::numbers(label, heights);
  item.portion = own;
  item.shape.front().size = own.layer;
  checkpoint.restore(item);
  return heights;
}

}  // namespace

std::optional<std::vector<double>> stored_faces(const std::filesystem::path& checkpoint,
                                                const Communicator& ranks, std::size_t count) {
  return stored_heights(Checkpoint(checkpoint, ranks), faces_label, {count, 0, count});
}

std::optional<std::vector<double>> stored_ground(const std::filesystem::path& checkpoint,
                                                 const Communicator& ranks, const Portion& own) {
  return stored_heights(Checkpoint(checkpoint, ranks), ground_label, own);
}

}  // namespace meltemi::driver::impl
