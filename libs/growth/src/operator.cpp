#include "operator.h"

namespace patina {

// Each operator is a file in operators/ that defines make_NAME, and a line here.
#define PATINA_OPERATORS(ROW)                                                                 \
  ROW(coat, "puts a layer on top")                                                            \
  ROW(thicken, "thickens a layer steadily, buried or not")                                    \
  ROW(accrue, "lets a layer come and go, until the two balance")                              \
  ROW(deposit, "drops particles at random")                                                   \
  ROW(spread, "grows patches from seeds, around blocked sites")                               \
  ROW(relax, "smooths a layer over a radius, and keeps its volume")                           \
  ROW(erode, "removes a depth from the top, through as many layers as it takes")              \
  ROW(recede, "wears the base or a coat back, by a power of the time")                        \
  ROW(strip, "takes off the layers of some materials, or all")                                \
  ROW(polish, "removes all above a level, and smooths the finish")                            \
  ROW(fill, "adds a layer up to a level")                                                     \
  ROW(offset, "leaves a coat only where a ball can't reach")                                  \
  ROW(convert, "turns one layer into another")                                                \
  ROW(layout, "builds the faces of pieces, such as bricks, boards or sheets")                 \
  ROW(reinforce, "puts a mesh of bars in the base, which show where enough of it is lost")    \
  ROW(weaken, "lets the base shatter, go slack or buckle")                                    \
  ROW(marks, "starts spots, pits, blisters, chips, scratches or drips, which grow and merge") \
  ROW(wash, "lets the rain take a layer, and carry it down")                                  \
  ROW(settle, "leaves what the water carries as a layer, near its source first")              \
  ROW(corrode, "turns the base into its corrosion products, as the years in the climate do")

#define PATINA_DECLARE_OPERATOR(name, help) std::unique_ptr<Operator> make_##name();
PATINA_OPERATORS(PATINA_DECLARE_OPERATOR)

const std::vector<OperatorKind>& operator_kinds() {
#define PATINA_OPERATOR_KIND(name, help) {#name, help, make_##name},
  static const std::vector<OperatorKind> kinds{PATINA_OPERATORS(PATINA_OPERATOR_KIND)};
  return kinds;
}

}  // namespace patina
