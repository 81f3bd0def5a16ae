#include <algorithm>
#include <map>
#include <sstream>

#include <fmt/format.h>
#include <yaml-cpp/emitter.h>
#include <yaml-cpp/eventhandler.h>
#include <yaml-cpp/exceptions.h>
#include <yaml-cpp/null.h>
#include <yaml-cpp/parser.h>

#include <meltemi/layouts/errors.hpp>
#include <meltemi/models/driver/config/value.hpp>
#include <meltemi/models/driver/text/strings.hpp>
#include <meltemi/models/driver/text/text_file.hpp>

namespace meltemi::driver::impl {
namespace {

using Kind = Value::Kind;

constexpr std::size_t deepest_nesting = 32;
constexpr std::size_t most_values = 20'000;
constexpr std::size_t most_bytes = std::size_t{4} << 20U;
constexpr int most_documents = 8;

// Builds from parser events, as YAML::Node neither bounds aliases nor keeps the lines of keys.
class TreeBuilder final : public YAML::EventHandler {
 public:
  explicit TreeBuilder(std::string source) : source_(std::move(source)) {}
  Value take() { return std::move(root_); }

  void OnDocumentStart(const YAML::Mark& mark) override {
    anchors_.clear();
    if (++documents_ > most_documents) fail(at(mark), "this is not one YAML document");
  }
  void OnDocumentEnd() override {}
  void OnNull(const YAML::Mark& mark, YAML::anchor_t anchor) override {
    add(create(Kind::null, mark, {}), anchor);
  }
  void OnScalar(const YAML::Mark& mark, const std::string& /*tag*/, YAML::anchor_t anchor,
                const std::string& text) override {
    if (!is_utf8(text)) fail(at(mark), "is not UTF-8 or UTF-16 text; save it as UTF-8");
    add(create(Kind::scalar, mark, text), anchor);
  }
  void OnAlias(const YAML::Mark& mark, YAML::anchor_t anchor) override {
    const auto found = anchors_.find(anchor);
    if (found == anchors_.end()) fail(at(mark), "an alias refers to a value that contains it");
    count_copy(found->second, open_.size(), at(mark));
    add(found->second, YAML::NullAnchor);
  }
  void OnSequenceStart(const YAML::Mark& mark, const std::string& /*tag*/, YAML::anchor_t anchor,
                       YAML::EmitterStyle::value /*style*/) override {
    open_.push_back({create(Kind::list, mark, {}), anchor});
  }
  void OnMapStart(const YAML::Mark& mark, const std::string& /*tag*/, YAML::anchor_t anchor,
                  YAML::EmitterStyle::value /*style*/) override {
    open_.push_back({create(Kind::mapping, mark, {}), anchor});
  }
  void OnSequenceEnd() override { close(); }
  void OnMapEnd() override {
    pair_up(open_.back().value);
    close();
  }

 private:
  struct Open {
    Value value;
    YAML::anchor_t anchor;
  };

  [[nodiscard]] Origin at(const YAML::Mark& mark) const { return {source_, mark.line + 1}; }
  [[noreturn]] static void fail(const Origin& origin, const std::string& why) {
    throw InputError(to_string(origin) + ": " + why);
  }

  void count(const Value& value, std::size_t depth, const Origin& origin) {
    bytes_ += value.text.size() + value.name.size();
    if (depth > deepest_nesting) fail(origin, fmt::format("nested more than {} deep", deepest_nesting));
    if (++values_ > most_values || bytes_ > most_bytes) {
      fail(origin, fmt::format("more than {} values or 4 MiB, with aliases expanded", most_values));
    }
  }
  void count_copy(const Value& value, std::size_t depth, const Origin& origin) {
    count(value, depth, origin);
    for (const Value& item : value.items) count_copy(item, depth + 1, origin);
  }
  Value create(Kind kind, const YAML::Mark& mark, const std::string& text) {
    Value value{kind, text, {}, {}, at(mark)};
    count(value, open_.size(), value.origin);
    return value;
  }
  void add(Value value, YAML::anchor_t anchor) {
    if (anchor != YAML::NullAnchor) anchors_[anchor] = value;
    if (!open_.empty()) {
      open_.back().value.items.push_back(std::move(value));
    } else if (value.kind != Kind::null) {
      if (root_.kind != Kind::null) fail(value.origin, "a second YAML document; put it in a file of its own");
      root_ = std::move(value);
    }
  }
  void close() {
    Open last = std::move(open_.back());
    open_.pop_back();
    add(std::move(last.value), last.anchor);
  }

  // Turns alternating keys and values into named items, and applies the merge key "<<".
  static void pair_up(Value& mapping) {
    std::vector<Value> flat;
    flat.swap(mapping.items);
    std::vector<Value> merged;
    for (std::size_t i = 0; i + 1 < flat.size(); i += 2) {
      const Value& key = flat[i];
      Value& value = flat[i + 1];
      if (key.kind != Kind::scalar) fail(key.origin, "a key must be a plain name");
      if (key.text == "<<") {
        for (const Value& other : value.as_list()) {
          if (other.kind != Kind::mapping) fail(key.origin, "<< merges mappings only");
          merged.insert(merged.end(), other.items.begin(), other.items.end());
        }
      } else {
        value.name = key.text;
        value.origin = key.origin;
        mapping.items.push_back(std::move(value));
      }
    }
    for (Value& item : merged) {
      if (mapping.find(item.name) == nullptr) mapping.items.push_back(std::move(item));
    }
  }

  std::string source_;
  Value root_;
  std::vector<Open> open_;
  std::map<YAML::anchor_t, Value> anchors_;
  std::size_t values_ = 0;
  std::size_t bytes_ = 0;
  int documents_ = 0;
};

void emit(YAML::Emitter& out, const Value& value) {
  if (value.kind == Kind::null) {
    out << YAML::Null;
  } else if (value.kind == Kind::scalar) {
    out << value.text;
  } else {
    const bool is_mapping = value.kind == Kind::mapping;
    out << YAML::Flow << (is_mapping ? YAML::BeginMap : YAML::BeginSeq);
    for (const Value& item : value.items) {
      if (is_mapping) out << item.name;
      emit(out, item);
    }
    out << (is_mapping ? YAML::EndMap : YAML::EndSeq);
  }
}

}  // namespace

std::string to_string(const Origin& origin) {
  return origin.line > 0 ? fmt::format("{}:{}", origin.source, origin.line) : origin.source;
}

const Value* Value::find(std::string_view key) const {
  const auto found = std::ranges::find(items, key, &Value::name);
  return kind == Kind::mapping && found != items.end() ? &*found : nullptr;
}

std::vector<Value> Value::as_list() const {
  if (kind == Kind::list || kind == Kind::null) return items;
  return {*this};
}

Value parse_yaml(std::string_view text, const std::string& source) {
  std::istringstream stream{std::string(text)};
  TreeBuilder builder(source);
  try {
    YAML::Parser parser(stream);
    while (parser.HandleNextDocument(builder)) {
    }
  } catch (const YAML::Exception& error) {
    const char* hint = text.find("\n\t") != std::string_view::npos ? "; indent with spaces, not tabs" : "";
    if (text.find("```") != std::string_view::npos) hint = "; remove the Markdown fences (```)";
    if (has_zero_byte(text)) hint = "; the file is binary or UTF-16";
    throw InputError(fmt::format("{}: not valid YAML: {}{}", to_string(Origin{source, error.mark.line + 1}),
                                 excerpt(error.msg), hint));
  }
  return builder.take();
}

std::string to_yaml(const Value& value) {
  YAML::Emitter out;
  emit(out, value);
  return out.c_str();
}

std::string in_quotes(const std::string& text) {
  YAML::Emitter out;
  out << YAML::DoubleQuoted << text;
  return out.c_str();
}

// The emitter writes U+FFFD for what it cannot decode.
bool is_utf8(const std::string& text) { return in_quotes(text).find("\xEF\xBF\xBD") == std::string::npos; }

}  // namespace meltemi::driver::impl
