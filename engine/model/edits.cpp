#include "engine/model/edits.h"

namespace gen_tests {
namespace {

template <class Visit>
void for_references(Value& statement, const Visit& visit) {
  walk(statement, [&](Value& part) {
    if (part.kind == Kind::Ref) visit(part);
  });
}

void reattach(Value& value, const Test& head, std::size_t head_size, const Test& source,
              std::size_t from, int depth) {
  if (value.kind == Kind::Ref) {
    if (value.statement() >= from) {
      value.integer += static_cast<std::int64_t>(head_size) - static_cast<std::int64_t>(from);
      return;
    }
    const Value& origin = source[value.statement()];
    for (std::size_t i = head_size; i-- > 0;) {
      if (origin.type != no_index && head[i].type == origin.type) {
        value.integer = static_cast<std::int64_t>(i);
        return;
      }
    }
    constexpr int deepest_copy = 4;
    value.assign_contents(depth < deepest_copy ? origin : Value::of(Kind::None));
    value.fit = depth < deepest_copy ? std::max(value.fit, origin.fit) : Fit::Odd;
    ++depth;
  }
  for (Value& item : value.items) reattach(item, head, head_size, source, from, depth);
}

}  // namespace

void insert_statement(Test& test, std::size_t position, Value statement) {
  for (std::size_t i = position; i < test.size(); ++i) {
    for_references(test[i],
                   [&](Value& ref) { ref.integer += ref.statement() >= position ? 1 : 0; });
  }
  test.insert(test.begin() + static_cast<std::ptrdiff_t>(position), std::move(statement));
}

void remove_statement(Test& test, std::size_t position) {
  std::int64_t substitute = no_index;
  if (const Value& removed = test[position]; !removed.items.empty()) {
    const Value& receiver = removed.items[0];
    if (receiver.kind == Kind::Ref && test[receiver.statement()].type == removed.type) {
      substitute = receiver.integer;
    }
  }
  // Forwards, because removing a user may hand its own users over to this statement.
  for (std::size_t i = position + 1; i < test.size() && substitute == no_index;) {
    bool is_orphan = false;
    for_references(test[i], [&](const Value& ref) { is_orphan |= ref.statement() == position; });
    if (is_orphan) {
      remove_statement(test, i);
    } else {
      ++i;
    }
  }
  test.erase(test.begin() + static_cast<std::ptrdiff_t>(position));
  for (std::size_t i = position; i < test.size(); ++i) {
    for_references(test[i], [&](Value& ref) {
      if (ref.statement() >= position) {
        ref.integer = ref.statement() == position ? substitute : ref.integer - 1;
      }
    });
  }
}

void append_tail(Test& test, const Test& source, std::size_t from) {
  const std::size_t head_size = test.size();
  for (std::size_t i = from; i < source.size(); ++i) {
    Value statement = source[i];
    reattach(statement, test, head_size, source, from, 0);
    test.push_back(std::move(statement));
  }
}

}  // namespace gen_tests
