#pragma once

#include <string>
#include <tuple>
#include <utility>
#include <vector>

#include "engine/writing/tables.h"

namespace gen_tests {

// A report, as Markdown and as one HTML file with no script. All text that it is given stays text.
class Document {
 public:
  // A number, the code, a shade (`hit`, `miss`, `part` or none), its strength up to 1, and notes.
  using SourceLine = std::tuple<int, std::string, std::string, double, std::vector<std::string>>;

  explicit Document(const std::string& title);

  void heading(const std::string& text, int level);
  void paragraph(const std::string& text);
  void code(const std::string& text);
  // The first row is the header.
  void table(const Rows& rows);
  // What comes between these two is folded away.
  void open_fold(const std::string& summary);
  void close_fold();
  // Markdown links to `file`. HTML holds the SVG itself.
  void figure(const std::string& caption, const std::string& file, const std::string& svg);

  // These two are for HTML only.
  void listing(const std::vector<SourceLine>& lines);
  // A percentage that rises in steps over `seconds`.
  void progress_chart(const std::vector<std::pair<double, double>>& points, double seconds);

  std::string html() const;
  const std::string& markdown() const { return markdown_; }

 private:
  std::string title_;
  std::string html_;
  std::string markdown_;
};

}  // namespace gen_tests
