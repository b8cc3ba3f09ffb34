#include "engine/model/fact.h"

#include <algorithm>

namespace gen_tests {

Code Fact::claim() const {
  switch (relation) {
    case Relation::Equals:
      return Code::binary(subject, expected.is_singleton() ? "is" : "==", expected);
    case Relation::EqualsSorted:
      return Code::binary(Code::name("sorted").call({subject}), "==", expected);
    case Relation::Is:
      return Code::binary(subject, "is", expected);
    default:
      return expected.fill({subject});
  }
}

std::optional<Fact> Fact::without_order() const {
  std::vector<Code> items = expected.parts();
  const bool is_sequence = expected.kind() == Syntax::List || expected.kind() == Syntax::Tuple;
  const auto is_text = [](const Code& item) { return item.kind() == Syntax::Str; };
  if (relation != Relation::Equals || !is_sequence || items.size() < 2 ||
      !std::ranges::all_of(items, is_text)) {
    return std::nullopt;
  }
  std::ranges::sort(items);
  return Fact{kind, subject, Relation::EqualsSorted, Code::of(Syntax::List, std::move(items))};
}

bool Fact::follows_from(const Fact& seen) const {
  if (seen.subject != subject) return false;
  if (relation == Relation::EqualsSorted && seen.relation == Relation::Equals) {
    const std::optional<Fact> weaker = seen.without_order();
    return weaker && follows_from(*weaker);
  }
  return seen.relation == relation && same_value(seen.expected, expected);
}

}  // namespace gen_tests
