#pragma once

#include <filesystem>
#include <optional>
#include <vector>

#include <meltemi/models/driver/interface/portion.hpp>

// For a model whose ground comes from a file: a run continues on the ground that it had. Every rank must call
// these. They throw InputError.
namespace meltemi::driver::impl {

inline constexpr const char* faces_label = "grid faces";
inline constexpr const char* ground_label = "grid ground";

/// The heights of a checkpoint's faces; none if it has another count than `count`.
std::optional<std::vector<double>> stored_faces(const std::filesystem::path& checkpoint,
                                                const Communicator& ranks, std::size_t count);

/// Likewise, this rank's heights of its terrain.
std::optional<std::vector<double>> stored_ground(const std::filesystem::path& checkpoint,
                                                 const Communicator& ranks, const Portion& own);

}  // namespace meltemi::driver::impl
