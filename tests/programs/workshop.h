#pragma once

#include <gmock/gmock.h>

#include <nlohmann/json.hpp>

#include "support/scratch.h"
#include "support/shapes.h"

namespace patina::test {

/// Flags that make the stages take moments.
inline const std::string small_bake = " --resolution 48 --rays 16 --streak-width 1% --curvature-radius 2%";
inline const std::string small_picture = " --size 40x32 --samples 2";

/// A scratch folder with ball.obj: a Ball that floats above a Floor.
class Workshop : public Scratch {
 public:
  Workshop() { write("ball.obj", to_obj(combined({sphere({0, 1, 0}, 0.5F, 16, "Ball"), floor(2)}))); }

  /// Makes surface.exr and aged.exr.
  void bake_and_grow() const {
    must("patina preprocess ball.obj -o surface.exr" + small_bake +
         "\npatina grow surface.exr -o aged.exr --recipe copper");
  }

  nlohmann::json inspect(const std::string& map) const {
    return nlohmann::json::parse(must("patina inspect --json " + map));
  }

  /// Expects the command to end with `status` and one line of error that has `cause` in it, and to write nothing.
  void expect_refusal(const std::string& command, int status, const std::string& cause) const {
    SCOPED_TRACE(command);
    const std::string listing = "find . -type f -exec cksum {} + | sort";
    const std::string before = must(listing);
    const Outcome outcome = run(command + " --quiet");
    EXPECT_EQ(outcome.status, status);
    EXPECT_THAT(outcome.err, testing::HasSubstr(cause));
    EXPECT_EQ(std::ranges::count(outcome.err, '\n'), 1) << outcome.err;
    EXPECT_EQ(must(listing), before);
  }
};

}  // namespace patina::test
