#include "patina/recipe/choice.h"

#include "choice_fit.h"
#include "patina/core/text.h"

namespace patina {
namespace {

/// The weight that a recipe needs, and the leads over its nearest rival that make it likely and sure.
constexpr double least_evidence = 2;
constexpr double likely_lead = 1.5;
constexpr double sure_lead = 3;

/// What a word counts for in the material's name, the texture's and the object's, which may be that of a whole asset.
constexpr std::array name_weights{1.0, 0.9, 0.8};

/// What a word for a thing counts for when another follows it, as in "bench vice".
constexpr double modifier_weight = 0.25;

/// What the object's word for a thing counts for when the material has a word of its own, as a truck's glass has.
constexpr double whole_weight = 0.5;

/// A row that fits a part.
struct Fit {
  const Choice* choice;
  Mention mention;
  std::vector<std::string> reasons;
  bool is_modifier = false;
  bool is_of_whole = false;  ///< it says what the object is, where the material says what this part of it is
};

std::vector<Fit> fitting_rows(std::span<const Choice> table, const PartInfo& part, PartShare share) {
  std::vector<Fit> fits;
  std::array<int, name_weights.size()> last_things{};
  for (const Choice& choice : table) {
    const std::optional<Mention> mention = find_mention(choice, part);
    if (!mention) continue;
    if (!choice.called.empty()) last_things[mention->name] = std::max(last_things[mention->name], mention->word);
    std::optional<std::vector<std::string>> reasons = fitting_look(choice, part, share);
    if (!reasons) continue;
    if (!mention->reason.empty()) reasons->insert(reasons->begin(), mention->reason);
    fits.push_back({&choice, *mention, std::move(*reasons)});
  }
  for (Fit& fit : fits)
    fit.is_modifier = !fit.choice->called.empty() && fit.mention.word < last_things[fit.mention.name];
  const bool material_speaks =
      std::ranges::any_of(fits, [](const Fit& fit) { return !fit.mention.reason.empty() && fit.mention.name == 0; });
  for (Fit& fit : fits) fit.is_of_whole = material_speaks && !fit.choice->called.empty() && fit.mention.name == 2;
  return fits;
}

/// The recipes that weighted rows have spoken of so far.
class Ballot {
 public:
  void add(const Fit& fit) {
    const double weight = fit.choice->weight.value_or(0) * name_weights[fit.mention.name] *
                          (fit.is_modifier   ? modifier_weight
                           : fit.is_of_whole ? whole_weight
                                             : 1);
    for (const SourceText& recipe : fit.choice->recipes) {
      auto own = std::ranges::find(candidates_, recipe.text, [](const Candidate& known) { return known.recipe.text; });
      if (own == candidates_.end()) own = candidates_.insert(own, {recipe});
      own->weight += weight;
      if (weight >= 1)
        own->reasons.emplace(weight, fit.mention.reason.empty() ? join(fit.reasons, " and ") : fit.mention.reason);
    }
  }

  /// Of two with one weight, that which was spoken of first.
  std::optional<Verdict> winner() {
    std::ranges::stable_sort(candidates_, std::greater(), &Candidate::weight);
    if (candidates_.empty() || candidates_[0].weight < least_evidence) return std::nullopt;
    const Candidate& best = candidates_[0];
    const double rival = candidates_.size() > 1 ? std::max(candidates_[1].weight, 0.0) : 0;
    const double lead = best.weight - rival;
    std::vector<std::string> reasons;
    for (const auto& [weight, reason] : best.reasons) {
      if (reasons.size() < 3 && std::ranges::count(reasons, reason) == 0) reasons.push_back(reason);
    }
    const char* sureness = lead >= sure_lead ? "sure" : lead >= likely_lead ? "likely" : "unsure";
    const std::string other = lead < sure_lead && rival >= 1 ? "; or else " + candidates_[1].recipe.text : "";
    return Verdict{best.recipe, fmt::format("{} ({}{})", join(reasons, ", "), sureness, other)};
  }

 private:
  struct Candidate {
    SourceText recipe;
    double weight = 0;
    std::multimap<double, std::string, std::greater<>> reasons{};
  };
  std::vector<Candidate> candidates_;
};

/// Among neighbouring rows with words of one kind, the earlier name counts, and in it the last word for a thing.
Verdict first_among_rivals(std::span<const Fit> fits) {
  const auto kind_of = [](const Choice& choice) { return std::pair(choice.words.empty(), choice.called.empty()); };
  const auto rank_of = [](const Fit& fit) {
    return std::pair(fit.mention.name, fit.choice->called.empty() ? 0 : -fit.mention.word);
  };
  const Fit* best = fits.data();
  const auto is_rival = [&](const Choice& choice) {
    return !choice.weight && !choice.recipes.empty() && kind_of(choice) == kind_of(*fits[0].choice);
  };
  for (const Fit& fit : fits) {
    if (!std::all_of(fits[0].choice, fit.choice + 1, is_rival)) break;
    if (rank_of(fit) < rank_of(*best)) best = &fit;
  }
  return {best->choice->recipes[0],
          best->reasons.empty() ? "nothing says what it is made of (unsure)" : join(best->reasons, ", ")};
}

}  // namespace

bool has_both_shares(const PartInfo& part) {
  // Nails are a very small share of a crate.
  return part.look && part.look->metal.share > 0.001F && part.look->other.share > 0.02F;
}

std::optional<Verdict> choose(std::span<const Choice> table, const PartInfo& part, PartShare share) {
  const std::vector<Fit> fits = fitting_rows(table, part, share);
  const auto decisive =
      std::ranges::find_if(fits, [](const Fit& fit) { return !fit.choice->weight && !fit.choice->recipes.empty(); });
  Ballot ballot;
  std::for_each(fits.begin(), decisive, [&](const Fit& fit) { ballot.add(fit); });
  std::optional<Verdict> verdict = ballot.winner();
  if (!verdict && decisive != fits.end()) verdict = first_among_rivals({decisive, fits.end()});
  if (!verdict) return std::nullopt;
  for (const Fit& fit : fits) {
    if (!fit.is_modifier) verdict->settings.insert(fit.choice->settings.begin(), fit.choice->settings.end());
  }
  return verdict;
}

}  // namespace patina
