#include "engine/formats/yaml_events.hpp"

#include <yaml.h>

#include <memory>

#include "engine/formats/readings.hpp"

namespace kinescope::formats {
namespace {

const char* text_of(const yaml_char_t* text) { return reinterpret_cast<const char*>(text); }

/// Passes events on, and repeats those of an anchor for its aliases: PyYAML writes one for a list
/// that several points share.
class Relay {
 public:
  explicit Relay(const YamlListener& listener) : listener_(listener) {}

  void take(const yaml_event_t& event, size_t line) {
    line_ = line;
    const auto& data = event.data;
    switch (event.type) {
      case YAML_SCALAR_EVENT:
        note_anchor(data.scalar.anchor);
        return pass(YamlEvent::scalar, {text_of(data.scalar.value), data.scalar.length});
      case YAML_SEQUENCE_START_EVENT:
        note_anchor(data.sequence_start.anchor);
        return pass(YamlEvent::list);
      case YAML_MAPPING_START_EVENT:
        note_anchor(data.mapping_start.anchor);
        return pass(YamlEvent::map);
      case YAML_SEQUENCE_END_EVENT:
      case YAML_MAPPING_END_EVENT:
        return pass(YamlEvent::end);
      case YAML_ALIAS_EVENT:
        return repeat(text_of(data.alias.anchor));
      default:
        return;
    }
  }

 private:
  struct Anchor {
    std::string name;
    size_t depth = 0;
    std::vector<std::pair<YamlEvent, std::string>> events{};
  };

  void note_anchor(const yaml_char_t* name) {
    if (name != nullptr) open_.push_back({text_of(name), depth_});
  }

  void repeat(const std::string& name) {
    const auto found = anchors_.find(name);
    if (found == anchors_.end()) throw Error("no anchor &{} comes before its alias", name);
    for (const auto& [type, text] : found->second.events) pass(type, text);
  }

  void pass(YamlEvent type, std::string_view text = {}) {
    listener_(type, text, line_);
    if (type == YamlEvent::map || type == YamlEvent::list) ++depth_;
    if (type == YamlEvent::end) --depth_;
    constexpr size_t most_events = 100'000;  // Aliases of aliases could otherwise fill memory.
    for (Anchor& anchor : open_) {
      anchor.events.emplace_back(type, text);
      if (anchor.events.size() > most_events)
        throw Error("the anchor &{} covers too much. Write it without one", anchor.name);
    }
    if (open_.empty() || open_.back().depth < depth_) return;
    anchors_[open_.back().name] = open_.back();
    open_.pop_back();
  }

  const YamlListener& listener_;
  size_t line_ = 0;
  size_t depth_ = 0;
  std::vector<Anchor> open_;
  std::map<std::string, Anchor> anchors_;
};

}  // namespace

void feed_yaml(const std::filesystem::path& path, const TextBlock& block,
               const YamlListener& listener) {
  yaml_parser_t parser;
  if (yaml_parser_initialize(&parser) == 0) throw std::bad_alloc();
  const std::unique_ptr<yaml_parser_t, decltype(&yaml_parser_delete)> owner(&parser,
                                                                            yaml_parser_delete);
  yaml_parser_set_input_string(&parser, reinterpret_cast<const yaml_char_t*>(block.text.data()),
                               block.text.size());
  Relay relay(listener);
  size_t line = 0;
  try {
    for (yaml_event_t event{}; parser.state != YAML_PARSE_END_STATE;) {
      if (yaml_parser_parse(&parser, &event) == 0) {
        line = parser.error == YAML_READER_ERROR
                   ? count_line_ends(block.text.substr(0, parser.problem_offset))
                   : parser.problem_mark.line;
        throw Error("it is not YAML: {}", parser.problem != nullptr ? parser.problem : "no memory");
      }
      const std::unique_ptr<yaml_event_t, decltype(&yaml_event_delete)> held(&event,
                                                                             yaml_event_delete);
      line = event.start_mark.line;
      relay.take(event, block.line + line);
    }
  } catch (const TooLong&) {
    throw;
  } catch (const Error& error) {
    throw Error("{}, line {}: {}.", path.string(), block.line + line, error.what());
  }
}

}  // namespace kinescope::formats
