#include "engine/options/outline.h"

#include <yaml-cpp/eventhandler.h>
#include <yaml-cpp/yaml.h>

#include <sstream>
#include <utility>

#include "engine/model/utf8.h"
#include "engine/options/options.h"

namespace gen_tests {
namespace {

constexpr int deepest = 10;

// yaml-cpp gives single bytes for some escapes, and quotes half a character in its messages.
std::string as_utf8(std::string text) {
  repair_utf8(text);
  return text;
}

// Aliases can make a small document endless, so `room` counts the values down.
Outline convert(const YAML::Node& node, int depth, int& room) {
  Outline outline{.line = node.Mark().line + 1};
  if (depth > deepest || --room < 0) {
    throw OptionError("line " + std::to_string(outline.line) +
                      ": the limit is 10 levels and 200,000 values");
  }
  if (node.IsScalar()) outline.text = as_utf8(node.Scalar());
  if (node.IsScalar() || node.IsNull()) return outline;
  outline.kind = node.IsMap() ? Outline::Kind::Table : Outline::Kind::List;
  for (const auto& entry : node) {
    Outline& member = outline.members.emplace_back(
        convert(node.IsMap() ? entry.second : YAML::Node(entry), depth + 1, room));
    if (!node.IsMap()) continue;
    member.key = as_utf8(entry.first.Scalar());
    member.line = entry.first.Mark().line + 1;
  }
  return outline;
}

// At a stray comma, yaml-cpp finds empty documents without end.
class ProgressCheck : public YAML::EventHandler {
 public:
  void OnDocumentStart(const YAML::Mark& mark) override {
    if (std::exchange(position_, mark.pos) == mark.pos) {
      throw YAML::ParserException(mark, "unexpected character");
    }
  }
  void OnDocumentEnd() override {}
  void OnNull(const YAML::Mark&, YAML::anchor_t) override {}
  void OnAlias(const YAML::Mark&, YAML::anchor_t) override {}
  void OnScalar(const YAML::Mark&, const std::string&, YAML::anchor_t,
                const std::string&) override {}
  void OnSequenceStart(const YAML::Mark&, const std::string&, YAML::anchor_t,
                       YAML::EmitterStyle::value) override {}
  void OnSequenceEnd() override {}
  void OnMapStart(const YAML::Mark&, const std::string&, YAML::anchor_t,
                  YAML::EmitterStyle::value) override {}
  void OnMapEnd() override {}

 private:
  int position_ = -1;
};

std::vector<YAML::Node> load_all(const std::string& text) {
  std::istringstream stream(text);
  YAML::Parser parser(stream);
  for (ProgressCheck check; parser.HandleNextDocument(check);) {
  }
  return YAML::LoadAll(text);
}

}  // namespace

Outline read_outline(const std::string& document) {
  if (document.find('\0') != std::string::npos) {
    throw OptionError("this is not plain text; save it as UTF-8");
  }
  try {
    std::vector<YAML::Node> parts = load_all(document);
    std::erase_if(parts, [](const YAML::Node& part) { return part.IsNull(); });
    if (parts.size() > 1) {
      throw OptionError(
          "line " + std::to_string(parts[1].Mark().line + 1) +
          ": a second document starts here; check the indentation, and remove any '---'");
    }
    int room = 200'000;
    return parts.empty() ? Outline() : convert(parts[0], 0, room);
  } catch (const YAML::Exception& error) {
    throw OptionError("not valid YAML at line " + std::to_string(error.mark.line + 1) + ": " +
                      as_utf8(error.msg));
  }
}

}  // namespace gen_tests
