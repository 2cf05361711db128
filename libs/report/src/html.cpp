#include "html.h"

#include "patina/core/markup.h"
#include "patina/core/version.h"

namespace patina {
namespace {

constexpr const char* page_style = R"(
body { font: 15px/1.45 system-ui, sans-serif; color: #1c1c1c; background: #fff; max-width: 62rem; margin: 0 auto;
  padding: 1rem 1rem 3rem; overflow-wrap: break-word; print-color-adjust: exact }
h1 { font-size: 1.7rem; margin-bottom: 0.3rem }
h2 { font-size: 1.2rem; margin: 2rem 0 0.6rem; border-bottom: 1px solid #bbb }
h3 { font-size: 1rem; margin: 1rem 0 0.4rem }
h2, h3 { break-after: avoid }
figure, tr, li, svg, article, .whole { break-inside: avoid }
.scrolls { overflow-x: auto }
table { border-collapse: collapse; width: 100%; font-size: 0.87rem; font-variant-numeric: tabular-nums }
th, td { padding: 0.2rem 0.5rem; text-align: right; vertical-align: top; border-bottom: 1px solid #e2e2e2 }
th { vertical-align: bottom; border-color: #777 }
td { white-space: nowrap }
.name { text-align: left }
.long { text-align: left; white-space: normal; min-width: 9em; overflow-wrap: anywhere }
.note, figcaption, footer { font-size: 0.83rem; color: #555 }
.note { margin: 0.4rem 0 0 }
footer { margin-top: 2rem }
.across, .cards { display: grid; gap: 0.6rem }
.across { grid-auto-flow: column; grid-auto-columns: minmax(0, 1fr); margin-bottom: 0.5rem }
.cards { grid-template-columns: repeat(auto-fill, minmax(min(19rem, 100%), 1fr)); gap: 1.2rem }
.cards > * { min-width: 0 }
figure { margin: 0 }
img, svg { display: block; width: 100%; height: auto }
.across img { max-height: 24rem; object-fit: contain }
svg { min-width: 40rem }
ul { margin: 0.4rem 0; padding-left: 1.2rem }
.warnings, .guesses { padding: 0.3rem 0.5rem 0.3rem 1.5rem; border-left: 4px solid #b3261e; background: #fdeceb }
.guesses { border-color: #b07800; background: #fff5dc }
.scale { height: 0.8rem; border: 1px solid #999 }
.ticks { display: flex; justify-content: space-between }
@page { margin: 16mm }
@media print { html { font-size: 13px } body { font-size: 1rem; padding: 0 } .scrolls { overflow: visible }
  svg { min-width: 0 } }
)";

}  // namespace

std::string html_page(const std::string& title_text, const std::string& body_markup) {
  return fmt::format(
      "<!doctype html>\n<html lang=\"en\">\n<meta charset=\"utf-8\">\n"
      "<meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">\n{}<style>{}</style>\n{}{}{}</html>\n",
      html_text("title", title_text), page_style, html_text("h1", title_text), body_markup,
      html_text("footer", fmt::format("Simulated with Patina {}.", version())));
}

std::string html_around(const std::string& tag, const std::string& markup) {
  return fmt::format("<{}>{}</{}>\n", tag, markup, tag.substr(0, tag.find(' ')));
}

std::string html_text(const std::string& tag, std::string_view text) {
  return html_around(tag, markup_text(text));
}

std::string html_list(const std::string& tag, const std::vector<std::string>& texts) {
  std::string items;
  for (const std::string& text : texts) items += html_text("li", text);
  return items.empty() ? "" : html_around(tag, items);
}

std::string html_table(const WordTable& table) {
  const auto row_of = [&](std::size_t row, const std::string& tag) {
    std::string cells;
    for (std::size_t i = 0; i < table.rows[row].size(); ++i) {
      constexpr std::size_t longest_unbroken = 18;
      const std::string& text = table.rows[row][i];
      const char* kind = text.size() > longest_unbroken ? " class=long" : " class=name";
      cells += html_text(i < table.name_columns ? tag + kind : tag, text);
    }
    return html_around("tr", cells);
  };
  std::string body;
  for (std::size_t row = 1; row < table.rows.size(); ++row) body += row_of(row, "td");
  std::string markup = html_text("h2", table.title) +
                       html_around("div class=scrolls", html_around("table", html_around("thead", row_of(0, "th")) +
                                                                                 html_around("tbody", body)));
  for (const std::string& note : table.notes) markup += html_text("p class=note", note);
  return markup;
}

std::string html_figure(std::string_view jpeg, const std::string& caption_text) {
  return html_around("figure", fmt::format(R"(<img alt="{}" src="data:image/jpeg;base64,{}">)",
                                           markup_text(caption_text), base64(jpeg)) +
                                   html_text("figcaption", caption_text));
}

}  // namespace patina
