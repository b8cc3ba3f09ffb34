#include "engine/writing/document.h"

#include <algorithm>
#include <cctype>
#include <cmath>
#include <string_view>

namespace gen_tests {
namespace {

constexpr std::string_view style = R"(
:root { color-scheme: light dark; --line: #8884; }
body { font: 15px/1.5 system-ui, sans-serif; max-width: 72rem; margin: 2rem auto; padding: 0 1rem; }
h2 { border-bottom: 1px solid var(--line); margin-top: 2.5rem; }
table { border-collapse: collapse; margin: .8rem 0; }
th, td { padding: .2rem .8rem; text-align: left; border-bottom: 1px solid var(--line); overflow-wrap: anywhere; }
.number { text-align: right; font-variant-numeric: tabular-nums; white-space: nowrap; }
summary { cursor: pointer; }
details { margin: .3rem 0; }
pre, .source { font: 13px/1.45 ui-monospace, monospace; overflow-x: auto; }
pre { background: #8881; padding: .6rem; }
.source { border: 1px solid var(--line); margin: .6rem 0; }
.source > * { margin: 0; }
.source > div, .source summary { white-space: pre; display: block; }
.source b { display: inline-block; width: 4em; padding-right: 1em; text-align: right; font-weight: normal; opacity: .6; }
.source summary b { text-decoration: underline dotted; }
.source ul { margin: .2rem 0 .4rem 5em; font-family: system-ui, sans-serif; }
.hit { background: rgb(40 170 80 / calc(var(--heat, 50) * .5%)); }
.part { background: rgb(235 180 20 / 30%); }
.miss { background: rgb(225 50 50 / 25%); }
img { max-width: 100%; background: white; }
svg text { fill: currentColor; font-size: 12px; }
)";

std::string in_html(std::string_view text) {
  std::string safe;
  for (const char c : text) {
    const bool is_special = c == '<' || c == '>' || c == '&' || c == '"';
    safe += is_special ? "&#" + std::to_string(c) + ";" : std::string(1, c);
  }
  return safe;
}

std::string in_markdown(std::string_view text) {
  const auto is_word = [&](std::size_t i) {
    return i < text.size() && std::isalnum(static_cast<unsigned char>(text[i])) != 0;
  };
  std::string safe;
  for (std::size_t i = 0; i < text.size(); ++i) {
    const char c = text[i];
    const bool is_inside_word = c == '_' && is_word(i - 1) && is_word(i + 1);
    if (std::string_view("\\`*_[]<>|&#~$").find(c) != std::string_view::npos && !is_inside_word)
      safe += '\\';
    safe += c == '\n' || c == '\r' ? ' ' : c;
    if (c == '@') safe += "&#8203;";  // or it would notify whoever has that name
  }
  return safe;
}

std::string element(const std::string& tag, std::string_view text,
                    const std::string& attributes = "") {
  return "<" + tag + attributes + ">" + in_html(text) + "</" + tag + ">";
}

std::string whole(double number) { return std::to_string(std::lround(number)); }

}  // namespace

Document::Document(const std::string& title) : title_(title) { heading(title, 1); }

void Document::heading(const std::string& text, int level) {
  html_ += element("h" + std::to_string(level), text) + "\n";
  markdown_ += std::string(level, '#') + " " + in_markdown(text) + "\n\n";
}

void Document::paragraph(const std::string& text) {
  html_ += element("p", text) + "\n";
  markdown_ += in_markdown(text) + "\n\n";
}

void Document::code(const std::string& text) {
  std::string fence = "```";
  while (text.find(fence) != std::string::npos) fence += '`';
  html_ += element("pre", text) + "\n";
  markdown_ += fence + "\n" + text + "\n" + fence + "\n\n";
}

void Document::table(const Rows& rows) {
  if (rows.size() < 2) return;
  const std::vector<bool> is_numeric = numeric_columns(rows);
  html_ += "<table>\n";
  for (const auto& row : rows) {
    const bool is_header = &row == &rows.front();
    html_ += "<tr>";
    for (std::size_t i = 0; i < row.size(); ++i) {
      html_ += element(is_header ? "th" : "td", row[i], is_numeric[i] ? " class=number" : "");
      markdown_ += "| " + in_markdown(row[i]) + " ";
    }
    html_ += "\n";
    markdown_ += "|\n";
    for (std::size_t i = 0; is_header && i < row.size(); ++i)
      markdown_ += is_numeric[i] ? "|--:" : "|---";
    if (is_header) markdown_ += "|\n";
  }
  html_ += "</table>\n";
  markdown_ += "\n";
}

void Document::open_fold(const std::string& summary) {
  std::string line = "<details>" + element("summary", summary);
  std::ranges::replace(line, '\n', ' ');
  html_ += line + "\n";
  markdown_ += line + "\n\n";
}

void Document::close_fold() {
  html_ += "</details>\n";
  markdown_ += "</details>\n\n";
}

void Document::figure(const std::string& caption, const std::string& file, const std::string& svg) {
  // As an image, an SVG can run no script, and its ids cannot clash with another's.
  html_ += "<p><img alt=\"" + in_html(caption) + "\" src=\"data:image/svg+xml,";
  for (const char c : svg) {
    html_ += c == '%' ? "%25" : c == '#' ? "%23" : c == '\n' ? " " : in_html({&c, 1});
  }
  html_ += "\"></p>\n";
  markdown_ += "![" + in_markdown(caption) + "](" + file + ")\n\n";
}

void Document::listing(const std::vector<SourceLine>& lines) {
  html_ += "<div class=source>\n";
  for (const auto& [number, text, shade, strength, notes] : lines) {
    const std::string look =
        " class=\"" + in_html(shade) + "\" style=--heat:" + whole(100 * strength);
    const std::string line = element("b", std::to_string(number)) + in_html(text);
    if (notes.empty()) {
      html_ += "<div" + look + ">" + line + "</div>\n";
      continue;
    }
    html_ += "<details><summary" + look + ">" + line + "</summary><ul>";
    for (const std::string& note : notes) html_ += element("li", note);
    html_ += "</ul></details>\n";
  }
  html_ += "</div>\n";
}

void Document::progress_chart(const std::vector<std::pair<double, double>>& points,
                              double seconds) {
  if (points.empty() || seconds <= 0) return;
  std::string path = "M40 110";
  for (const auto& [time, percent] : points) {
    path += "H" + whole(40 + 400 * std::min(time / seconds, 1.0)) + "V" + whole(110 - percent);
  }
  const std::string tenths = whole(10 * seconds + 0.5);
  const std::string end =
      (tenths.size() > 1 ? tenths.substr(0, tenths.size() - 1) : "0") + "." + tenths.back();
  html_ += R"(<svg width=460 height=130 role=img aria-label="goals covered over time" fill=none>)"
           R"(<path d="M40 10V110H440" stroke=gray /><path stroke=seagreen stroke-width=2 d=")" +
           path + R"(H440"/><text y=14>100%</text><text x=14 y=112>0%</text>)" +
           "<text x=40 y=126>goals covered over time</text><text x=440 y=126 text-anchor=end>" +
           end + " s</text></svg>\n";
}

std::string Document::html() const {
  return "<!doctype html>\n<html lang=en>\n<meta charset=utf-8>\n"
         "<meta name=viewport content=\"width=device-width\">\n"
         "<meta http-equiv=Content-Security-Policy "
         "content=\"default-src 'none'; style-src 'unsafe-inline'; img-src data:\">\n" +
         element("title", title_) + "\n<style>" + std::string(style) + "</style>\n" + html_;
}

}  // namespace gen_tests
