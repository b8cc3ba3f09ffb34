#include "engine/options/outline.h"

#include <yaml-cpp/yaml.h>

#include "engine/options/options.h"

namespace gen_tests {
namespace {

constexpr int deepest = 10;

// Aliases can make a small document endless, so `room` counts the values down.
Outline convert(const YAML::Node& node, int depth, int& room) {
  Outline outline{.line = node.Mark().line + 1};
  if (depth > deepest || --room < 0) {
    throw OptionError("line " + std::to_string(outline.line) +
                      ": the limit is 10 levels and 200,000 values");
  }
  if (node.IsScalar()) outline.text = node.Scalar();
  if (node.IsScalar() || node.IsNull()) return outline;
  outline.kind = node.IsMap() ? Outline::Kind::Table : Outline::Kind::List;
  for (const auto& entry : node) {
    Outline& member = outline.members.emplace_back(
        convert(node.IsMap() ? entry.second : YAML::Node(entry), depth + 1, room));
    if (!node.IsMap()) continue;
    member.key = entry.first.Scalar();
    member.line = entry.first.Mark().line + 1;
  }
  return outline;
}

}  // namespace

Outline read_outline(const std::string& document) {
  try {
    std::vector<YAML::Node> parts = YAML::LoadAll(document);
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
                      error.msg);
  }
}

}  // namespace gen_tests
