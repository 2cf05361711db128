#pragma once

#include "patina/report/survey.h"

namespace patina {

/// Why a survey can't be charted; empty if it can.
std::string chart_fault(const Survey& survey);

}  // namespace patina
