#include "engine/search/local_search.h"

#include <algorithm>
#include <cmath>
#include <limits>

namespace gen_tests {
namespace {

constexpr int tries_per_goal = 600;
constexpr std::size_t most_variables = 16;
constexpr int finest_decimal = 6;

Value* nth_node(Test& test, std::size_t wanted) {
  Value* found = nullptr;
  std::size_t index = 0;
  for (Value& statement : test) {
    walk(statement, [&](Value& part) { found = index++ == wanted ? &part : found; });
  }
  return found;
}

}  // namespace

struct LocalSearch::Variable {
  std::size_t node;
  int character = no_index;  // of a text; otherwise the number, or the length
  bool is_real = false;
};

LocalSearch::LocalSearch(Search& search)
    : search_(search),
      tried_at_(search.catalog.goals.size(), std::numeric_limits<double>::infinity()) {}

std::vector<LocalSearch::Variable> LocalSearch::variables_of(const Test& test) {
  std::vector<Variable> variables;
  std::vector<Variable> characters;
  std::size_t next = 0;
  for (const Value& statement : test) {
    walk(statement, [&](const Value& part) {
      const std::size_t node = next++;
      const Shape* shape = search_.catalog.shape_of(part);
      const bool is_fixed =
          shape != nullptr && (shape->kind == ShapeKind::Choice || shape->kind == ShapeKind::Row);
      if (part.pinned || is_fixed) return;
      if (part.is_number() || part.is_text() || part.is_collection()) {
        variables.push_back({node, no_index, part.kind == Kind::Float});
      }
      for (int i = 0; i < std::ssize(part.text); ++i) characters.push_back({node, i});
    });
  }
  search_.random.shuffle(variables);
  search_.random.shuffle(characters);
  variables.insert(variables.end(), characters.begin(), characters.end());
  variables.resize(std::min(variables.size(), most_variables));
  return variables;
}

bool LocalSearch::is_over() const { return tries_left_ <= 0 || distance_ == 0; }

bool LocalSearch::try_step(const Variable& variable, double step) {
  Test test = current_->test;
  Value* value = nth_node(test, variable.node);
  if (is_over() || value == nullptr) return false;
  const double length = static_cast<double>(value->length()) + step;
  if (value->is_number()) {
    const double moved = value->number() + step;
    set_number(*value, std::abs(moved) < 1e6 ? std::round(moved * 1e9) / 1e9 : moved);
  } else if (variable.character != no_index) {
    if (variable.character >= std::ssize(value->text)) return false;
    const double code = value->text[variable.character] + step;
    if (code < ' ' || code > '~') return false;
    value->text[variable.character] = static_cast<char>(code);
  } else if (value->is_text() && length >= 0 && length <= longest_text) {
    value->text.resize(static_cast<std::size_t>(length), 'a');
  } else if (value->is_collection() && length >= 0 && length <= 16) {
    const auto size = static_cast<std::size_t>(length);
    const Place place{current_->test, 0, test.back().callable()};
    while (value->length() < size) search_.values.add_element(*value, place);
    value->items.resize(size * value->stride());
  } else {
    return false;
  }
  --tries_left_;
  ++spent_;
  const Candidate result = search_.evaluate({std::move(test)})[0];
  const Reach* reach = result->trace.find(goal_);
  if (reach == nullptr || reach->distance >= distance_) return false;
  current_ = result;
  distance_ = reach->distance;
  return true;
}

// An exploratory move finds a direction; pattern moves then double the step while that helps.
bool LocalSearch::move(const Variable& variable, double step) {
  if (!try_step(variable, step) && !try_step(variable, step = -step)) return false;
  while (try_step(variable, step *= 2)) {
  }
  return true;
}

Candidate LocalSearch::improve_one() {
  const double share = search_.options.local_search_share;
  if (static_cast<double>(spent_) >= share * static_cast<double>(search_.executions())) return {};
  std::vector<int> goals = search_.archive.open_goals();
  std::erase_if(goals, [&](int goal) {
    const Candidate& nearest = search_.archive.nearest(goal);
    const double distance = nearest ? nearest->trace.find(goal)->distance : 0;
    return distance == 0 || distance >= tried_at_[goal] ||
           search_.knowledge.is_resting(nearest->test.back().callable());
  });
  if (goals.empty()) return {};
  goal_ = search_.random.pick(goals);
  const Candidate start = current_ = search_.archive.nearest(goal_);
  distance_ = current_->trace.find(goal_)->distance;
  tries_left_ = tries_per_goal;
  const std::vector<Variable> variables = variables_of(current_->test);
  for (bool improved = true; improved && !is_over();) {
    improved = false;
    for (const Variable& variable : variables) {
      for (int decimal = 0; decimal <= (variable.is_real ? finest_decimal : 0); ++decimal) {
        while (move(variable, std::pow(10, -decimal))) improved = true;
      }
    }
  }
  if (tries_left_ > 0) tried_at_[goal_] = distance_;
  return current_ == start ? nullptr : current_;
}

}  // namespace gen_tests
