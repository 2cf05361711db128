#pragma once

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
std::string html_figure(std::string_view jpeg, const std::string& caption_text);

}  // namespace patina
