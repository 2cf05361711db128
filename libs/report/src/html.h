#pragma once

#include "patina/picture/image.h"
#include "survey_tables.h"

// The pieces of a page. An argument called `text` is escaped, and one called `markup` is not.
namespace patina {

std::string html_page(const std::string& title_text, const std::string& body_markup);

/// `tag` may have attributes after its name.
std::string html_around(const std::string& tag, const std::string& markup);
std::string html_text(const std::string& tag, std::string_view text);
/// Nothing if there are no items.
std::string html_list(const std::string& tag, const std::vector<std::string>& texts);
std::string html_table(const WordTable& table);

/// An sRGB picture as a JPEG file, over white.
std::string page_jpeg(const Image& picture, const std::map<std::string, std::string>& notes = {});
std::string html_figure(std::string_view jpeg, const std::string& caption_text);

/// With only the last name of each path that is in it.
std::string without_folders(const std::string& text);

}  // namespace patina
