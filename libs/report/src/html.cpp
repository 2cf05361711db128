#include "html.h"

#include "patina/core/markup.h"
#include "patina/core/version.h"
#include "patina/picture/lossy_encoders.h"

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

std::string page_jpeg(const Image& picture, const std::map<std::string, std::string>& notes) {
  constexpr int quality = 88;
  std::vector<float> values;
  for (int y = 0; y < picture.height; ++y) {
    for (int x = 0; x < picture.width; ++x) {
      const V4f pixel = picture.rgba(x, y);
      for (int c = 0; c < 3; ++c) values.push_back(mix(1.0F, pixel[c], pixel.w));
    }
  }
  const std::unique_ptr<RowEncoder> encoder = jpeg_encoder({picture.width, picture.height, 3}, quality, notes);
  encoder->add_rows(values);
  return encoder->finish();
}

std::string html_figure(std::string_view jpeg, const std::string& caption_text) {
  return html_around("figure", fmt::format(R"(<img alt="{}" src="data:image/jpeg;base64,{}">)",
                                           markup_text(caption_text), base64(jpeg)) +
                                   html_text("figcaption", caption_text));
}

namespace {

/// A folder's name may have a comma or an apostrophe. So a path ends at the quote that opened it, at a colon, or at a
/// comma or a semicolon that follows a file's extension.
std::size_t end_of_path(const std::string& text, std::size_t start, std::size_t slash) {
  const bool is_quoted = start > 0 && (text[start - 1] == '\'' || text[start - 1] == '"');
  const std::size_t limit =
      std::min({text.find(": ", slash), is_quoted ? text.rfind(text[start - 1]) : text.size(), text.size()});
  for (std::size_t stop = slash; (stop = text.find_first_of(",;'\"", stop + 1)) < limit;) {
    if (text[text.find_last_of("./\\ ", stop)] == '.') return stop;
  }
  return limit > slash ? limit : text.size();
}

}  // namespace

std::string without_folders(const std::string& text) {
  std::string plain = text;
  const auto is_slash = [&](std::size_t at) { return plain[at] == '/' || plain[at] == '\\'; };
  const auto is_within_word = [&](std::size_t at) { return at + 1 < plain.size() && plain[at + 1] != ' '; };
  // A folder's name may have spaces, so a path runs from its first word with a slash to its last before a stop.
  for (std::size_t at = 0; at < plain.size(); ++at) {
    if (!is_slash(at) || !is_within_word(at)) continue;
    const std::size_t start = plain.find_last_of(" '\"(=", at) + 1;
    const std::size_t end = end_of_path(plain, start, at);
    const std::size_t last = plain.find_last_of("/\\", end - 1);
    // A unit such as mg/m², or a fraction, neither starts as a path does nor ends as a file's name.
    const bool starts_path = start == at || plain[start] == '.' || plain[start] == '~' || plain[at - 1] == ':';
    const std::size_t point = plain.find('.', last);
    if (!starts_path && !(point < end - 1 && std::isalpha(static_cast<unsigned char>(plain[point + 1])) != 0)) continue;
    plain.erase(start, last + 1 - start);
    at = start;
  }
  return plain;
}

}  // namespace patina
