#include <ostream>

#include <meltemi/models/driver/files/log.hpp>
#include <meltemi/models/driver/text/text_file.hpp>

namespace meltemi::driver::impl {

void Log::line(std::string_view text) {
  const std::string whole = std::string(text) + (text.ends_with('\n') ? "" : "\n");
  erase_progress();
  out_ << whole << std::flush;
  if (copy_.empty()) {
    earlier_lines_ += whole;
  } else {
    write_text_file(copy_, whole, true);
  }
}

void Log::notice(std::string_view text) { line("Note: " + std::string(text)); }

void Log::progress(std::string_view text) {
  erase_progress();
  out_ << text << (is_terminal_ ? "" : "\n") << std::flush;
  shows_progress_ = is_terminal_;
  if (!is_terminal_) copy_only(text);
}

void Log::copy_only(std::string_view text) {
  if (!copy_.empty()) write_text_file(copy_, std::string(text) + "\n", true);
}

void Log::copy_to(const std::filesystem::path& path) {
  write_text_file(path, earlier_lines_);
  copy_ = path;
}

void Log::erase_progress() {
  if (shows_progress_) out_ << "\r\033[K" << std::flush;
  shows_progress_ = false;
}

}  // namespace meltemi::driver::impl
