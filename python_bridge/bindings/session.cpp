// One module's way through search, finishing and writing, as the main process drives it.
#include <pybind11/stl.h>

#include <deque>

#include "algorithms/islands.h"
#include "engine/finishing/finisher.h"
#include "engine/writing/literal.h"
#include "engine/writing/test_file.h"
#include "python_bridge/bindings/bindings.h"
#include "python_bridge/pool/process_executor.h"

namespace py = pybind11;
using namespace py::literals;

namespace gen_tests {
namespace {

class Session {
 public:
  Session(const Catalog& catalog, const Options& options, const Channels& channels, int zygote)
      : catalog_(catalog), options_(options), budget_(options) {
    for (std::size_t i = 0; i < channels.size(); ++i) {
      executors_.push_back(&owned_.emplace_back(catalog, channels[i], zygote));
    }
  }

  void search() {
    harvest_ = search_islands(catalog_, options_, executors_, budget_);
    search_seconds_ = budget_.seconds();
  }
  void finish(double seconds) {
    suite_ = gen_tests::finish(catalog_, harvest_, *executors_[0], seconds);
  }
  void interrupt() { budget_.interrupt(); }

  py::tuple status() const {
    return py::make_tuple(budget_.covered(), budget_.executions(), budget_.seconds(),
                          budget_.limit_seconds());
  }

  py::tuple write(const FileContext& context, bool findings) const {
    const TestFile file = (findings ? write_findings : write_tests)(catalog_, suite_, context);
    return py::make_tuple(file.text, file.rows, file.fact_at_line);
  }
  void reject(const std::vector<std::pair<std::size_t, int>>& failures) { suite_.reject(failures); }
  void reject_finding(std::size_t index) { suite_.findings.at(index).reproducer.is_dropped = true; }

  py::dict summary() const {
    py::list timeline;
    for (const Milestone& point : budget_.timeline()) {
      timeline.append(py::dict("seconds"_a = point.seconds, "executions"_a = point.executions,
                               "goals_covered"_a = point.covered));
    }
    int tests = 0;
    int odd = 0;
    for (const Case& test : suite_.cases) {
      tests += test.is_dropped ? 0 : 1;
      odd += !test.is_dropped && test.is_odd ? 1 : 0;
    }
    py::list findings;
    for (const Finding& finding : suite_.findings) {
      if (finding.reproducer.is_dropped) continue;
      findings.append(py::dict("function"_a = finding.function, "kind"_a = finding.kind,
                               "line"_a = finding.line));
    }
    return py::dict("executions"_a = budget_.executions(), "search_seconds"_a = search_seconds_,
                    "stop_reason"_a = harvest_.reason, "clock_fired"_a = budget_.clock_fired(),
                    "tests"_a = tests, "odd_tests"_a = odd, "goals_covered"_a = budget_.covered(),
                    "findings"_a = findings, "mutants"_a = mutants(), "misses"_a = misses(),
                    "timeline"_a = timeline, "blocked_executions"_a = budget_.blocked());
  }

 private:
  py::dict mutants() const {
    std::vector<bool> is_killed(catalog_.mutants.size());
    for (const Case& test : suite_.cases) {
      for (const int mutant : test.kills) is_killed[mutant] = is_killed[mutant] || !test.is_dropped;
    }
    py::list survivors;
    for (std::size_t i = 0; i < is_killed.size(); ++i) {
      if (is_killed[i]) continue;
      const Mutant& mutant = catalog_.mutants[i];
      const bool is_reached = std::ranges::any_of(suite_.cases, [&](const Case& test) {
        return !test.is_dropped && test.trace.hits(mutant.goal);
      });
      const char* reason = harvest_.was_tried[i] ? "not seen" : "not tried";
      if (std::ranges::count(suite_.inert_mutants, static_cast<int>(i)) > 0)
        reason = "no state changed";
      if (!is_reached) reason = "not reached";
      survivors.append(
          py::dict("line"_a = mutant.line, "change"_a = mutant.change, "reason"_a = reason));
    }
    return py::dict("total"_a = is_killed.size(), "killed"_a = is_killed.size() - survivors.size(),
                    "survivors"_a = survivors);
  }

  py::list misses() const {
    py::list all;
    for (const auto& [index, nearest] : harvest_.near_misses) {
      const Goal& goal = catalog_.goals[index];
      if (goal.kind == GoalKind::Boundary) continue;
      py::dict miss("line"_a = goal.line, "condition"_a = goal.condition, "closest"_a = py::none(),
                    "error"_a = py::none(),
                    "was_called"_a = index != goal.entry || nearest != nullptr);
      if (nearest && nearest->trace.hits(index)) {
        const Trace& trace = nearest->trace;
        miss["error"] = trace.outcome == Outcome::Forbidden ? "blocked"
                        : trace.error.empty()               ? "hang or crash"
                                                            : trace.error;
      }
      for (const Hint& hint : nearest ? nearest->trace.hints : std::vector<Hint>()) {
        if (hint.goal == index && hint.kind == HintKind::Replace &&
            hint.seen.kind != Kind::Omitted) {
          miss["closest"] = literal(hint.seen) + " against " + literal(hint.wanted);
        }
      }
      all.append(miss);
    }
    return all;
  }

  const Catalog& catalog_;
  const Options& options_;
  Budget budget_;
  std::deque<ProcessExecutor> owned_;
  std::vector<Executor*> executors_;
  Harvest harvest_;
  Suite suite_;
  double search_seconds_ = 0;
};

}  // namespace

void bind_session(py::module_& module) {
  using Names = std::set<std::string>;
  py::class_<FileContext>(module, "FileContext")
      .def(py::init<std::string, Names, Names, Names, std::vector<std::string>, Names>(),
           "module"_a, "standard_modules"_a, "reserved_names"_a, "project_packages"_a,
           "path_setup"_a, "fixture_lines"_a);
  py::class_<Session>(module, "Session")
      .def(py::init<const Catalog&, const Options&, const Channels&, int>(), py::keep_alive<1, 2>(),
           py::keep_alive<1, 3>(), py::keep_alive<1, 4>())
      .def("search", &Session::search, py::call_guard<py::gil_scoped_release>())
      .def("finish", &Session::finish, py::call_guard<py::gil_scoped_release>())
      .def("interrupt", &Session::interrupt)
      .def("status", &Session::status)
      .def("write", &Session::write)
      .def("reject", &Session::reject)
      .def("reject_finding", &Session::reject_finding)
      .def("summary", &Session::summary);
}

}  // namespace gen_tests
