#pragma once

#include <filesystem>
#include <iosfwd>
#include <string>
#include <string_view>

namespace meltemi::driver::impl {

/// What a run tells its user.
class Log {
 public:
  /// On a terminal, each progress line replaces the one before.
  explicit Log(std::ostream& out, bool is_terminal = false) : out_(out), is_terminal_(is_terminal) {}
  ~Log() { erase_progress(); }
  Log(const Log&) = delete;
  Log& operator=(const Log&) = delete;

  void line(std::string_view text);
  void notice(std::string_view text);
  void progress(std::string_view text);
  /// Copies all lines, earlier ones too, to a file.
  void copy_to(const std::filesystem::path& path);
  /// For a line that the user is shown in another way.
  void copy_only(std::string_view text);
  [[nodiscard]] bool is_terminal() const { return is_terminal_; }

 private:
  void erase_progress();

  std::ostream& out_;
  bool is_terminal_;
  bool shows_progress_ = false;
  std::string earlier_lines_;
  std::filesystem::path copy_;
};

}  // namespace meltemi::driver::impl
